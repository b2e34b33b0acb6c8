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
			words := planWords{done: "uninstalled", planned: "would uninstall", unchanged: "not installed"}
			if len(names) == 0 {
				names, words.none = hostNames[installable](), "The hook is not installed for any agent in these settings. "+
					"Give the --project, --shared or --managed that you gave to install."
			}
			chosen, err := installablesNamed(names)
			if err != nil {
				return err
			}
			return a.carryOut(chosen, flags, words, installable.Uninstall)
		},
	}
	flags.addTo(command)
	return command
}
