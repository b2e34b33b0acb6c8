package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gardefou/gardefou/internal/cli/term"
	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/policy"
)

// policyRule is a named rule as the configuration leaves it.
type policyRule struct {
	policy.Rule
	Fixed bool `json:"fixed"` // it cannot be switched off
	Off   bool `json:"off"`
}

func (a *app) policyCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "policy",
		Short: "List what the gate stops, and why",
		Long: `List the named rules in the order in which they are tried, with their reasons.
Your own words lift any but a hard limit. To switch one off for good, put its
name in policy.off in the configuration.`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			project, err := a.project()
			if err != nil {
				return err
			}
			options := a.configured(project)
			var listed []policyRule
			for _, rule := range policy.Rules() {
				listed = append(listed, policyRule{rule, rule.Fixed(), !rule.Fixed() && slices.Contains(options.Config.Policy.Off, rule.Name)})
			}
			listed = append(listed, policyRule{Rule: policy.Prohibition, Fixed: true})
			if asJSON {
				return errors.Join(a.out.JSON(listed), options.Fault)
			}
			a.printPolicy(listed, options.Config)
			return options.Fault
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

func (a *app) printPolicy(listed []policyRule, settings config.Config) {
	off := 0
	for _, rule := range listed {
		standing := term.Plain.Of("")
		switch {
		case rule.Off:
			standing = term.Yellow.Of(" switched off")
			off++
		case rule.Hard:
			standing = term.Red.Of(" hard limit")
		case rule.Fixed:
			standing = term.Dim.Of(" always on")
		}
		a.out.Printf("%s (%s)%s\n", term.Bold.Of(rule.Name), rule.Criterion, standing)
		a.out.Paragraph(2, rule.Reason)
		if rule.Safer != "" {
			a.out.Paragraph(2, "Safer: "+rule.Safer+".")
		}
	}
	a.out.Printf("\n%s in force, %d switched off.\n", term.Count(len(listed)-off, "rule"), off)
	if trusted := slices.Concat(settings.Trust.Hosts, settings.Trust.Remotes, settings.Trust.Folders); len(trusted) > 0 {
		a.out.Paragraph(0, "Trusted besides the project and its remotes: "+strings.Join(trusted, ", "))
	}
	if settings.Policy.AskInstead {
		a.out.Paragraph(0, "What review would deny is asked about instead (policy.ask_instead).")
	}
	if settings.Mode == config.Shadow {
		a.out.Paragraph(0, "Shadow mode is on: verdicts are logged, and none is enforced.")
	}
}
