package rules_test

import "testing"

func TestRulesAsPeopleSaveThem(t *testing.T) {
	spellings := []string{"données privées", "donne\u0301es prive\u0301es", "données\u00a0privées", "données\u200b privées"}
	for _, written := range spellings {
		for _, name := range spellings {
			if rule, file := "Read("+written+"/**)", reading(name+"/a"); !denied(t, rule, file) || allowed(t, rule, file) != loose {
				t.Errorf("%+q does not cover %+q", rule, name)
			}
			if rule := "Bash(acme " + written + " *)"; !denied(t, rule, shell("acme "+name+" now")) {
				t.Errorf("%+q does not deny %+q", rule, name)
			}
		}
	}
	for _, c := range []struct{ rule, command, want string }{
		{"Bash(acme\u00a0status)", "acme status", exact},
		{"Bash(acme status)", "acme\u00a0status", no}, // which is another program
		{"Bash(python\u00a0*)", "python a.py", no},    // which is too broad
	} {
		if got := allowed(t, c.rule, shell(c.command)); got != c.want {
			t.Errorf("allow %+q on %+q: %s", c.rule, c.command, got)
		}
	}
}
