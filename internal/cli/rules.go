package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gardefou/gardefou/internal/cli/term"
	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/rules"
)

// listedRule is a permission rule, and whether it is in force.
type listedRule struct {
	Rule     string `json:"rule"`
	Verdict  string `json:"verdict"`
	File     string `json:"file"`
	Agent    string `json:"agent,omitempty"` // the one whose settings hold it; empty for the gate's own, which serve all
	Kept     bool   `json:"kept"`
	Reason   string `json:"reason,omitempty"`
	Narrower string `json:"narrower,omitempty"`
	Fix      string `json:"fix,omitempty"` // for a deny or ask rule that cannot match as written
}

func (a *app) rulesCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "rules",
		Short: "List the permission rules, and those set aside",
		Long: `List the allow, ask and deny rules for this project, from the gate's
configuration and the agents' settings. An allow rule that would let any code
run is set aside, and comes with the reason and a narrower rule to use. A deny
or ask rule that cannot match as written comes with its fix.`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			project, err := a.project()
			if err != nil {
				return err
			}
			listed, fault := a.listRules(project)
			if asJSON {
				return errors.Join(a.out.JSON(listed), fault)
			}
			a.printRules(listed)
			return fault
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

// listRules returns the rules of every file that could be read, and the faults of the others.
func (a *app) listRules(project string) ([]listedRule, error) {
	options := a.configured(project)
	listed, faults := []listedRule{}, []error{options.Fault}
	add := func(agent string, lists []rules.List) {
		for _, list := range lists {
			found, err := a.reviewList(list, agent, agent != "" && options.Config.Locked(config.LockAllowRules))
			listed, faults = append(listed, found...), append(faults, err)
		}
	}
	add("", options.Rules)
	for _, agent := range hosts() {
		lists, err := a.agentRules(agent, project)
		faults = append(faults, err)
		add(agent.Profile().Name, lists)
	}
	return listed, errors.Join(faults...)
}

func (a *app) reviewList(list rules.List, agent string, locked bool) (listed []listedRule, err error) {
	for _, text := range list.Deny {
		listed = append(listed, listedRule{Rule: text, Verdict: "deny", File: list.File, Agent: agent, Kept: true})
	}
	for _, text := range list.Ask {
		listed = append(listed, listedRule{Rule: text, Verdict: "ask", File: list.File, Agent: agent, Kept: true})
	}
	listed = slices.DeleteFunc(listed, func(r listedRule) bool { // a malformed rule is in the error instead
		_, malformed := rules.Compile(a.home, rules.List{Deny: []string{r.Rule}})
		return malformed != nil
	})
	set, err := rules.Compile(a.home, list)
	for _, mistake := range set.Mistakes() {
		for i, rule := range listed {
			if rule.Rule == mistake.Text {
				listed[i].Kept, listed[i].Reason, listed[i].Fix = mistake.Applied, "it cannot match as written: "+mistake.Why, mistake.Advice()
			}
		}
	}
	for _, standing := range set.Review() {
		if locked {
			standing.Kept, standing.Why, standing.Narrower = false, a.paths().System+" locks "+config.LockAllowRules, ""
		}
		listed = append(listed, listedRule{Rule: standing.Text, Verdict: "allow", File: list.File, Agent: agent,
			Kept: standing.Kept, Reason: standing.Why, Narrower: standing.Narrower})
	}
	return listed, err
}

func (a *app) printRules(listed []listedRule) {
	if len(listed) == 0 {
		a.out.Paragraph(0, "No permission rules apply here, and routine work needs none. Add your own under [rules] in "+a.paths().User())
		return
	}
	const column = len("  set aside  ")
	file, aside := "", 0
	for _, rule := range listed {
		if rule.File != file {
			file = rule.File
			a.out.Printf("%s\n", term.Bold.Of(file))
		}
		if !rule.Kept {
			aside++
		}
		switch {
		case rule.Fix != "":
			a.out.Item(column, term.Yellow.Of("  "+rule.Verdict), rule.Rule)
			a.out.Item(column, term.Dim.Of("    why"), rule.Reason)
			a.out.Item(column, term.Dim.Of("    fix"), rule.Fix)
		case rule.Verdict != "allow":
			a.out.Item(column, term.Plain.Of("  "+rule.Verdict), rule.Rule)
		case rule.Kept:
			a.out.Item(column, term.Green.Of("  kept"), rule.Rule)
		default:
			a.out.Item(column, term.Yellow.Of("  set aside"), rule.Rule)
			a.out.Item(column, term.Dim.Of("    why"), rule.Reason)
			if rule.Narrower != "" {
				a.out.Item(column, term.Dim.Of("    try"), rule.Narrower)
			}
		}
	}
	a.out.Printf("\n%s in force, %d set aside.\n", term.Count(len(listed)-aside, "rule"), aside)
}

// agentRules returns the rules that the gate takes from an agent's own settings. Most agents have none.
func (a *app) agentRules(agent host.Host, project string) (lists []rules.List, err error) {
	configured, ok := agent.(host.Configured)
	if !ok {
		return nil, nil
	}
	session := configured.Settings(a.env(), project)
	return session.Rules, session.Fault
}
