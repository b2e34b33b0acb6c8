//go:build unix

package workspace_test

import (
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/workspace"
)

const kubeconfig = `apiVersion: v1
clusters:
- cluster: {server: "https://api.prod.example.com:6443"}
  name: blue
contexts:
- context: {cluster: blue, namespace: shop, user: ada}
  name: eu
current-context: eu
`

func TestSelected(t *testing.T) {
	home := realTemp(t)
	dir := home + "/my.app"
	for name, text := range map[string]string{
		".kube/config":                              strings.ReplaceAll(kubeconfig, "\n", "\r\n"),
		"my.app/first":                              "current-context: kind-dev\n",
		"my.app/.terraform/environment":             "staging",
		"my.app/data/environment":                   "qa\n",
		"my.app/Pulumi.yaml":                        "name: shop\nruntime: go\n",
		".config/gcloud/active_config":              "work",
		".config/gcloud/configurations/config_work": "[core]\naccount = ada@example.com\nproject = acme-prod\n",
		".azure/azureProfile.json": "\uFEFF" +
			`{"subscriptions": [{"name": "Dev", "isDefault": false}, {"name": "Live", "isDefault": true}]}`,
		".docker/config.json":                     `{"currentContext": "box"}`,
		"my.app/firebase.json":                    "{}",
		"my.app/.firebaserc":                      `{"projects": {"default": "acme-1", "production": "acme-2"}}`,
		".config/configstore/firebase-tools.json": `{"activeProjects": {"` + dir + `": "acme-2"}}`,
		"my.app/.vercel/project.json":             `{"projectId": "prj_1", "projectName": "site"}`,
		"my.app/fly.toml":                         "app = 'api-prod'\n[build]\n",
		"my.app/.git/config":                      "[remote \"live\"]\nurl = https://git.heroku.com/acme-web.git\n",
		".railway/config.json":                    `{"projects": {"` + dir + `": {"environmentName": "production"}}}`,
		"my.app/supabase/.temp/project-ref":       "abcdef",

		fmt.Sprintf(".pulumi/workspaces/shop-%x-workspace.json", sha1.Sum([]byte(dir+"/Pulumi.yaml"))): `{"stack": "acme/shop/prod"}`,
		fmt.Sprintf(".docker/contexts/meta/%x/meta.json", sha256.Sum256([]byte("box"))): `{"Endpoints":
			{"docker": {"Host": "ssh://ada@box.lan"}}}`,
	} {
		write(t, home+"/"+name, text)
	}
	for _, c := range []struct{ platform, under, variable, want string }{
		{"kubernetes", "", "", "eu [blue api.prod.example.com] shop []"},
		{"kubernetes", "", "KUBECONFIG=first:" + home + "/.kube/config", "kind-dev []"},
		{"kubernetes", "", "KUBECONFIG=fly.toml", ""},
		{"terraform", "", "", "staging []"},
		{"terraform", "", "TF_DATA_DIR=data", "qa []"},
		{"terraform", "/src", "", ""},
		{"pulumi", "/src", "", "acme/shop/prod []"},
		{"aws", "", "", ""},
		{"gcloud", "", "", "work [] acme-prod []"},
		{"azure", "", "", "Live []"},
		{"docker", "", "", "box [box.lan]"},
		{"firebase", "/src", "", "acme-2 [production]"},
		{"firebase", "/src", "XDG_CONFIG_HOME=none", "acme-1 []"},
		{"vercel", "/src", "", "site []"},
		{"fly", "", "", "api-prod []"},
		{"heroku", "/src", "", "acme-web []"},
		{"railway", "/src", "", "production []"},
		{"supabase", "/src", "", "abcdef []"},
	} {
		w := workspace.New(t.Context(), workspace.Options{Project: dir, Home: home})
		variable, value, _ := strings.Cut(c.variable, "=")
		lookup := workspace.Lookup{Dir: dir + c.under, Getenv: func(name string) string { return map[string]string{variable: value}[name] }}
		var got []string
		for _, s := range workspace.Selectors(c.platform) {
			name := w.Selected(s, lookup)
			if name != "" {
				got = append(got, fmt.Sprint(name, " ", w.StandsFor(s, lookup, name)))
			}
			lookup.Outer = name
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
