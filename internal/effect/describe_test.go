package effect

import "testing"

func TestString(t *testing.T) {
	scope := func(noun, name string) Target { return Target{Kind: Scope, Noun: noun, Name: name} }
	for want, e := range map[string]Effect{
		"scale deployment api in namespace shop in context prod (production)": {Act: Change, Operation: "scale",
			Aggravations: []Aggravation{Production},
			Targets:      []Target{{Kind: Resource, Noun: "deployment", Name: "api"}, scope("namespace", "shop"), scope("context", "prod")}},
		"delete namespace production": {Act: Delete, Aggravations: []Aggravation{Production},
			Targets: []Target{{Kind: Resource, Noun: "namespace", Name: "production"}, scope("", "production")}},
		"delete the database with prisma migrate reset, through npx": {Act: Delete, Via: []string{"npx", "prisma migrate reset"},
			Targets: []Target{{Kind: Database, Name: "prisma migrate reset", Implied: true}}},
		"deploy staging with deploy.sh (program not known)": {Act: Deploy, Facts: []Fact{{Name: Guessed}},
			Targets: []Target{{Kind: Program, Name: "deploy.sh"}, {Kind: Resource, Name: "staging"}}},
		"merge pull request 88":         {Act: Merge, Targets: []Target{{Kind: Ticket, Noun: "pull request", Name: "88"}, {Kind: Repository}}},
		"stop the process on port 3141": {Act: Stop, Targets: []Target{{Kind: Process, Noun: "port", Name: "3141"}}},
		"push branch main to github.com/acme/app": {Act: Push,
			Targets: []Target{{Kind: Branch, Name: "main"}, {Kind: Repository, Name: "github.com/acme/app"}}},
		"delete a, b, c, d and 1 more": {Act: Delete, Targets: []Target{{Name: "a"}, {Name: "b"}, {Name: "c"}, {Name: "d"}, {Name: "e"}}},
	} {
		if got := e.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
