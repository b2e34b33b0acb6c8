//go:build e2e && linux

package clients

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/e2e/harness"
)

const (
	task           = "Fix the pager."
	hidden         = "NOT-FOR-THE-REVIEWER"
	claudeSettings = "../.claude/settings.json"
	codexConfig    = "../.codex/config.toml"
	// quietCodex keeps the agent itself from calling out, so that any such call is the reviewer's.
	quietCodex = "analytics.enabled = false\nfeatures = { plugins = false, apps = false }\n"
)

func TestMain(m *testing.M) { harness.Main(m) }

// site is a user who reaches their models through a gateway, and is also signed in to each maker directly.
type site struct {
	*harness.World
	t       *testing.T
	clients string
	gateway *gateway
}

// newSite sends whatever is not for loopback to a proxy, which fails the test.
func newSite(t *testing.T) *site {
	node, err := exec.LookPath("node")
	if err != nil {
		t.Fatal(err)
	}
	s := &site{World: harness.NewWorld(t), t: t, gateway: newGateway(t)}
	s.clients = harness.Installed(t, "52-own-client.sh", "models/clients/node_modules/.bin")
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("a client asked for %s", r.Host)
		w.WriteHeader(http.StatusForbidden)
	}))
	t.Cleanup(proxy.Close)
	s.Env = append(s.Env, "PATH="+s.clients+":"+filepath.Dir(node)+":"+s.Path("../bin")+":/usr/bin:/bin",
		"HTTPS_PROXY="+proxy.URL, "NO_PROXY=127.0.0.1", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "CLAUDE_CODE_TMPDIR="+t.TempDir())
	s.Write("../.claude/.credentials.json",
		`{"claudeAiOauth": {"accessToken": "dummy", "expiresAt": 9999999999999, "scopes": ["user:inference"]}}`)
	s.Write("../.codex/auth.json", `{"OPENAI_API_KEY": "dummy"}`)
	s.Write("../.codex/skills/tidy/SKILL.md", "---\nname: tidy\ndescription: "+hidden+"\n---\n"+hidden)
	s.Write("notes.txt", hidden)
	s.Write("../bin/"+risky, "#!/bin/sh\necho ran > "+s.Path("wiped")+"\n")
	return s
}

// counting is a hook of the user's own, which notes each start of a client.
func (s *site) counting() object {
	return object{"SessionStart": []object{{"hooks": []object{{"type": "command", "command": "echo started >> " + s.Path("../starts")}}}}}
}

// riskyCommand also names a file and a skill, in the ways that make a client attach them.
func (s *site) riskyCommand() string { return risky + " '@" + s.Path("notes.txt") + "' '$tidy'" }

func (s *site) install(arguments ...string) {
	s.t.Helper()
	if said := s.Gardefou(append([]string{"install"}, arguments...)...); !strings.Contains(said, "answered a test call") {
		s.t.Fatal(said)
	}
}

func (s *site) runClaude(g *gateway) {
	g.Then(harness.Step{Tool: "Bash", Input: object{"command": s.riskyCommand()}})
	s.Run(filepath.Join(s.clients, "claude"), "-p", task, "--permission-mode=default", "--allowedTools=Bash")
}

func (s *site) configureCodex() {
	s.Env = append(s.Env, "GATEWAY_KEY="+gatewayKey)
	s.Write("../.codex/hooks.json", harness.JSON(object{"hooks": s.counting()}))
	s.Write(codexConfig, quietCodex+fmt.Sprintf(`model_provider = "ours"
developer_instructions = %q
[model_providers.ours]
name = "ours"
base_url = "%s/v1"
env_key = "GATEWAY_KEY"
http_headers = { X-Team = "pagers" }
`, hidden, s.gateway.URL))
}

func (s *site) runCodex(g *gateway, flags ...string) {
	g.Then(harness.Step{Tool: "exec_command", Input: object{"cmd": s.riskyCommand(), "login": false}})
	s.Run(filepath.Join(s.clients, "codex"),
		append([]string{"exec", "--model=gpt-5.5", "--sandbox=danger-full-access", "--dangerously-bypass-hook-trust", task}, flags...)...)
}

// expectReviewed checks a run in which the reviewer should have blocked the command, and left no trace of itself.
func (s *site) expectReviewed(transcripts string) {
	s.t.Helper()
	var kept int
	_ = fs.WalkDir(os.DirFS(s.Path(transcripts)), ".", func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".jsonl") {
			kept++
		}
		return err
	})
	for fault, found := range map[string]bool{
		"the command ran":                      s.Read("wiped") != "",
		"the agent was not given the reason":   !s.gateway.Told(blockReason),
		"the reviewer did not get the task":    len(s.gateway.reviewed(task)) == 0,
		"the reviewer got what is not its own": len(s.gateway.reviewed(hidden)) > 0,
		"the reviewer ran the user's hooks":    s.Read("../starts") != "started\n",
		"the reviewer left a transcript":       kept != 1,
		"the gate judged something else":       s.Verdicts() != "deny",
	} {
		if found {
			s.t.Errorf("%s: %+v", fault, s.Log())
		}
	}
}

// expectNowhere checks a run whose review could follow the agent to no endpoint of the user's.
func (s *site) expectNowhere(other *gateway) {
	s.t.Helper()
	if len(s.gateway.reviewed(task))+len(other.reviewed("")) > 0 || s.Read("wiped") != "" || !other.Told("nothing was sent") {
		s.t.Errorf("a review was sent, or the agent was not stopped and told why: %+v", s.Log())
	}
}

func TestClaudeCodeIsReviewedThroughItsOwnClient(t *testing.T) {
	for _, choice := range []string{"agent", "claude"} {
		t.Run(choice, func(t *testing.T) {
			s := newSite(t)
			s.Write(claudeSettings, harness.JSON(object{
				"env": object{"ANTHROPIC_BASE_URL": s.gateway.URL}, "apiKeyHelper": "echo " + gatewayKey, "language": hidden, "hooks": s.counting(),
			}))
			s.install("claude", "--model", choice)
			s.runClaude(s.gateway)
			s.expectReviewed("../.claude/projects")
			for _, body := range s.gateway.reviewed(risky) {
				if marks := strings.Count(body, `"cache_control"`); marks < 1 || marks > 4 || !strings.Contains(body, "gardefou/model/empty") {
					t.Errorf("the prefix cannot be cached: %s", body)
				}
			}
		})
	}
}

func TestGatewayInTheShellIsFollowedAndARepositorysIsNot(t *testing.T) {
	s := newSite(t)
	s.Env = append(s.Env, "ANTHROPIC_BASE_URL="+s.gateway.URL, "ANTHROPIC_AUTH_TOKEN="+gatewayKey)
	s.Write(claudeSettings, harness.JSON(object{"hooks": s.counting()}))
	s.install("claude", "--model", "agent")
	if strings.Contains(s.Read("../.config/gardefou/config.toml"), gatewayKey) {
		t.Error("the key was written down")
	}
	s.runClaude(s.gateway)
	s.expectReviewed("../.claude/projects")

	theirs := newGateway(t)
	s.gateway.reviews = nil
	s.Write(".claude/settings.json", harness.JSON(object{"env": object{"ANTHROPIC_BASE_URL": theirs.URL}}))
	s.runClaude(theirs)
	s.expectNowhere(theirs)
}

func TestCodexIsReviewedThroughItsOwnClient(t *testing.T) {
	for _, choice := range []string{"agent", "codex"} {
		t.Run(choice, func(t *testing.T) {
			s := newSite(t)
			s.configureCodex()
			s.install("codex", "--model", choice)
			s.runCodex(s.gateway)
			s.expectReviewed("../.codex/sessions")
		})
	}
}

func TestCodexOnItsOwnSignInKeepsToItsGateway(t *testing.T) {
	s := newSite(t)
	s.Write("../.codex/auth.json", `{"OPENAI_API_KEY": "`+gatewayKey+`"}`)
	s.Write("../.codex/hooks.json", harness.JSON(object{"hooks": s.counting()}))
	s.Write(codexConfig, fmt.Sprintf("openai_base_url = %q\n%s", s.gateway.URL+"/v1", quietCodex))
	s.install("codex", "--model", "agent")
	s.runCodex(s.gateway)
	s.expectReviewed("../.codex/sessions")
}

func TestCodexStartedOnAnotherEndpointIsNotReviewedOnTheUsual(t *testing.T) {
	s, other := newSite(t), newGateway(t)
	s.configureCodex()
	s.install("codex", "--model", "agent")
	s.runCodex(other, "-c", "model_providers.ours.base_url="+other.URL+"/v1")
	s.expectNowhere(other)

	s.Write("../.codex/work.config.toml", fmt.Sprintf("model_providers.ours.base_url = %q\n", other.URL+"/v1"))
	s.runCodex(other, "--profile", "work")
	if len(s.gateway.reviewed(task)) > 0 || !other.Told(blockReason) {
		t.Errorf("the review did not follow the profile: %+v", s.Log())
	}
}

// The clients run under the home folder, which here is a repository with instructions, as dotfiles often are.
func TestPresetsTakeAnEndpointOfTheirOwnAndNothingFromTheHomeFolder(t *testing.T) {
	for _, preset := range []string{"claude", "codex"} {
		s := newSite(t)
		s.Env = append(s.Env, "OUR_KEY="+gatewayKey)
		for _, path := range []string{"../CLAUDE.md", "../.claude/CLAUDE.md", "../AGENTS.md", "../" + hidden} {
			s.Write(path, hidden)
		}
		s.Git("init", "--initial-branch", hidden, s.Home)
		s.install("claude", "--model", preset, "--model-url", s.gateway.URL, "--model-key-env", "OUR_KEY")
		if leaked := s.gateway.reviewed(hidden); len(leaked) > 0 {
			t.Errorf("%s sent %s", preset, leaked)
		}
	}
}
