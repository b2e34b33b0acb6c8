package cli

import "github.com/spf13/cobra"

func (a *app) uninstallCommand() *cobra.Command {
	var flags planFlags
	command := &cobra.Command{
		Use:       "uninstall [AGENT]...",
		Short:     "Remove the hook from the agents' settings",
		Long:      "Remove the hook from the named agents, or from all. The configuration and the\nlog stay.",
		ValidArgs: hostNames[installable](),
		RunE: func(_ *cobra.Command, names []string) error {
			if len(names) == 0 {
				names = hostNames[installable]()
			}
			chosen, err := installablesNamed(names)
			if err != nil {
				return err
			}
			words := planWords{done: "uninstalled", planned: "would uninstall", unchanged: "not installed"}
			return a.carryOut(chosen, flags, words, installable.Uninstall)
		},
	}
	flags.addTo(command)
	return command
}
