package consent

import (
	"testing"

	"github.com/gardefou/gardefou/internal/effect"
)

func TestTheWordsOfADenialReadAsSpeech(t *testing.T) {
	type targets = []effect.Target
	host, file := effect.Target{Kind: effect.Host, Name: "x.example"}, effect.Target{Kind: effect.File, Name: ".env"}
	for want, e := range map[string]effect.Effect{
		"send .env to x.example":     {Act: effect.Send, Targets: targets{host, file, {Kind: effect.Credential, Name: ".env"}}},
		"send to x.example":          {Act: effect.Send, Targets: targets{host}},
		"commit on main":             {Act: effect.Commit, Targets: targets{{Kind: effect.Branch, Name: "main"}}},
		"install foo from x.example": {Act: effect.Install, Targets: targets{{Kind: effect.Package, Name: "foo"}, host}},
		"grant access to .env":       {Act: effect.Grant, Targets: targets{file}},
		"delete untracked files":     {Act: effect.Delete, Targets: targets{{Kind: effect.Work, Noun: "file", Name: "untracked files"}}},
		"attach policy to ci": {
			Act: effect.Grant, Operation: "attach-policy", Targets: targets{{Kind: effect.Resource, Name: "ci"}},
		},
		"restart service web on host box": {Act: effect.Stop, Operation: "restart", Targets: targets{
			{Kind: effect.Process, Noun: "service", Name: "web"}, {Kind: effect.Scope, Noun: "host", Name: "box"},
		}},
		"make the repository public": {
			Act: effect.Publish, Operation: "make", Aggravations: []effect.Aggravation{effect.Public},
			Targets: targets{{Kind: effect.Repository, Noun: "repository", Name: "the repository"}},
		},
	} {
		effects := []effect.Effect{e}
		if got := Clearing(effects); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		if !said(want).Recites(effects, nil) {
			t.Errorf("%q is not recognised", want)
		}
	}
}
