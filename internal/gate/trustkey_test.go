package gate

import (
	"testing"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/analyze"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/policy"
	"github.com/gardefou/gardefou/internal/workspace"
)

// The keys are those that the first release stored for the first command of each row.
func TestTrustFromTheFirstReleaseCoversWhatItDidAndNoMore(t *testing.T) {
	for key, commands := range map[string][]string{
		"delete resource:terraform destroy":     {"terraform destroy -auto-approve", "pulumi destroy", "terraform destroy -var env=production"},
		"deploy production resource:vercel":     {"vercel deploy --prod", "netlify deploy --prod"},
		"delete resource:docker image prune":    {"docker image prune -af", "docker volume prune -f"},
		"change close repository: ticket:101":   {"gh issue close 101", "gh issue close 102", "gh issue lock 101"},
		"change push resource:supabase db push": {"npx supabase db push", "supabase db reset --linked"},
		"stop resource:deploy/a":                {"kubectl rollout restart deploy/a", "kubectl rollout restart deploy/a deploy/b"},
		"delete resource:kubectl delete":        {"", "kubectl delete pod web", "kubectl delete pods --all"},
		"unknown program:frobnicate":            {"frobnicate", "frobnicate everything"},
		"delete resource:a by:":                 {"kubectl delete pod a", "kubectl delete pod a -n shop"},
	} {
		for i, command := range commands {
			if command == "" {
				continue
			}
			s := analyze.Surroundings{Workspace: workspace.New(t.Context(), workspace.Options{Project: t.TempDir(), Home: t.TempDir()})}
			concerns, trusted := 0, 0
			for _, e := range analyze.Action(s, action.Action{Kind: action.Shell, Command: command}).Effects {
				if policy.Match(e, nil) != nil {
					if concerns++; trusts([]history.Note{{Kind: history.TrustedEffect, Name: key}}, e) {
						trusted++
					}
				}
			}
			if concerns == 0 || (trusted == concerns) != (i == 0) {
				t.Errorf("%q covers %d of the %d concerns of %q", key, trusted, concerns, command)
			}
		}
	}
}
