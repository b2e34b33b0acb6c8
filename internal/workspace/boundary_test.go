package workspace_test

import (
	"testing"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/workspace"
)

var boundary = workspace.Boundary{
	Remotes: []string{"git.example/acme/shop", "git.example/tools/*"}, Hosts: []string{"*.corp.example"}, Production: []string{"blue.*"},
}

func TestHostOfAnAddress(t *testing.T) {
	for address, want := range map[string]effect.Place{
		"http://LOCALHOST:3000/a": effect.Local, "127.0.0.1:80": effect.Local, "http://[::1]:80/": effect.Local,
		"https://user:pass@ci.corp.example./a": effect.Trusted, "deploy@ci.corp.example:/srv": effect.Trusted,
		"": effect.Outside, "http://localhost.other.example": effect.Outside, "http://localhost@other.example": effect.Outside,
		"http://other.example/@localhost": effect.Outside, "http://other.example#@localhost": effect.Outside,
		`http://localhost:80\@other.example`: effect.Outside, `http://other.example\@ci.corp.example`: effect.Outside,
		"other.example/?u=http://localhost": effect.Outside, "https://notcorp.example": effect.Outside,
	} {
		if got := boundary.Host(workspace.ParseAddress(address).Host); got != want {
			t.Errorf("%s: got %q, want %q", address, got, want)
		}
	}
}

func TestRepoOfAnAddress(t *testing.T) {
	for url, trusted := range map[string]bool{
		"https://git.example/Acme/shop.git": true, "git@git.example:acme/shop": true, "ssh://git@git.example:22/acme/shop/": true,
		"acme/shop": true, "git@git.example:tools/lint.git": true, "https://git.corp.example/any/thing": true,
		"": false, "https://git.example/acme/shop2": false, "https://git.example/other/shop": false,
		"https://other.example/acme/shop": false, "https://git.example/tools/../other/x": false, "../shop": false,
	} {
		if got := boundary.Repo(workspace.RepoName(url)); (got == effect.Trusted) != trusted {
			t.Errorf("%s: got %q", url, got)
		}
	}
}

func TestIsProduction(t *testing.T) {
	for name, want := range map[string]bool{
		"db.prod.example": true, "shop_PRODUCTION": true, "prd2": true, "postgres://blue.example/db": true,
		"": false, "products": false, "non-prod": false, "preprod": false, "staging": false,
	} {
		if boundary.IsProduction(name) != want {
			t.Errorf("%q: want %v", name, want)
		}
	}
}
