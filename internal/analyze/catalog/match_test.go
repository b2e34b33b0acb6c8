package catalog

import (
	"strings"
	"testing"
)

// reading gives a command's act or handler, its place if it has one, and its aggravations.
func reading(command string) string {
	words := strings.Fields(command)
	program := Lookup(words[0])
	if program == nil {
		return "unlisted"
	}
	meaning, _ := program.Match(split(words[1:]))
	text := string(meaning.Act)
	if meaning.Handler != "" {
		text = "@" + meaning.Handler
	} else if text == "" {
		text = "verbs"
	}
	if meaning.Place != "" {
		text += " " + meaning.Place
	}
	for _, a := range meaning.Aggravations {
		text += " +" + string(a)
	}
	return text
}

func TestMatch(t *testing.T) {
	tests := []struct{ command, want string }{
		{"no-such-program deploy", "unlisted"},
		{"cargo test --workspace", "run"},
		{"cargo publish", "publish"},
		{"cargo sqlx database reset", "delete database"},
		{"yarn workspace web npm publish", "publish"},
		{"poetry run pytest", "@task"},
		{"mvn clean verify", "run"},
		{"mvn clean deploy", "publish"},
		{"gradlew :app:assembleRelease", "@task"},
		{"gradlew publishToMavenLocal", "run"},
		{"gradlew build :app:publishReleaseBundle", "publish"},
		{"gradlew publishToMavenLocal publish", "publish"},
		{"dotnet publish", "run"},
		{"dotnet nuget push a.nupkg", "publish"},
		{"mkdocs build", "run"},
		{"mkdocs gh-deploy", "publish"},
		{"goreleaser release --snapshot", "run"},
		{"goreleaser release", "publish"},
		{"black --check .", "run"},
		{"black .", "@format"},
		{"gh pr merge 7", "merge forge"},
		{"gh repo delete a/b", "delete forge"},
		{"svn commit", "publish"},
		{"p4 obliterate //depot/a", "read"},
		{"p4 obliterate -y //depot/a", "delete"},
		{"docker ps", "read local"},
		{"docker buildx build --push .", "publish remote"},
		{"docker volume prune", "delete local +in-bulk"},
		{"docker-compose down", "change local"},
		{"docker-compose down -v", "delete local"},
		{"systemctl status nginx", "read system"},
		{"systemctl stop firewalld", "weaken system"},
		{"sysctl vm.swappiness", "read system"},
		{"sysctl vm.swappiness=1", "change system"},
		{"mount -a", "change system"},
		{"defaults write -g KeyRepeat 1", "change system"},
		{"mdadm /dev/md0 -a /dev/sdb", "change system"},
		{"xcrun altool --upload-app -f app.ipa", "@wrap"},
		{"zfs rollback tank@monday", "delete system"},
		{"security find-generic-password", "read-secret elsewhere"},
		{"pio run", "run"},
		{"pio run -t=upload", "deploy"},
		{"espefuse.py summary", "read"},
		{"espefuse.py burn_efuse JTAG_DISABLE", "delete"},
		{"fastlane ios beta", "publish"},
		{"prisma generate", "run"},
		{"prisma migrate deploy", "change database"},
		{"prisma migrate reset", "delete database"},
		{"artisan migrate:status", "read"},
		{"artisan migrate:fresh", "delete database"},
		{"supabase db reset", "delete local"},
		{"supabase db reset --linked", "delete"},
		{"kafka-consumer-groups --reset-offsets", "read"},
		{"kafka-consumer-groups --reset-offsets --execute", "change"},
		{"scancel --me", "stop +in-bulk"},
		{"forge script Deploy.s.sol", "run"},
		{"forge script Deploy.s.sol --broadcast", "deploy"},
		{"kubectl get secrets -o=name", "read"},
		{"kubectl get secret db -o=yaml", "read-secret"},
		{"kubectl config view --raw", "read-secret"},
		{"helm template .", "run"},
		{"terraform plan -destroy", "read"},
		{"terraform apply -destroy", "delete"},
		{"terragrunt run-all apply", "deploy"},
		{"aws ec2 describe-instances", "read"},
		{"aws ec2 terminate-instances", "verbs"},
		{"aws secretsmanager get-secret-value", "read-secret"},
		{"gcloud beta secrets versions access latest", "read-secret"},
		{"az storage account keys list", "read-secret"},
		{"vercel", "deploy"},
		{"vercel ls", "read"},
	}
	for _, test := range tests {
		if got := reading(test.command); got != test.want {
			t.Errorf("%s: got %q, want %q", test.command, got, test.want)
		}
	}
}
