package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	xterm "golang.org/x/term"

	"github.com/gardefou/gardefou/internal/cli/term"
	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/trust"
	"github.com/gardefou/gardefou/internal/wiring"
)

// trustProject accepts the policy files of the current folder and of those above it in its repository. What is stored
// is the digest of the very text that was shown.
func (a *app) trustProject(ctx context.Context, flags trustFlags) error {
	folder, err := os.Getwd()
	if err != nil {
		return err
	}
	loaded, err := wiring.Load(ctx, a.baseOptions(), a.paths(), folder)
	if err != nil {
		return err
	}
	if len(loaded.Proposals) == 0 {
		a.errs.Printf("There is nothing to accept: no %s here loosens anything that is not in force already.\n", a.paths().Project(""))
		for _, ignored := range slices.Concat(loaded.Ignored, loaded.Notices) {
			a.errs.Paragraph(0, ignored)
		}
	}
	list := a.trustList(ctx)
	for _, proposal := range loaded.Proposals {
		entry, err := wiring.Acceptance(list, loaded, proposal)
		if err != nil {
			return err
		}
		if err := a.confirmProposal(proposal, flags); err != nil {
			return err
		}
		if entry, err = list.Give(ctx, entry); err != nil {
			return err
		}
		heading := func(e trust.Entry) string {
			return "Until the file changes, in force in " + e.Project + " and its worktrees"
		}
		if err := a.printTrust([]trust.Entry{entry}, flags.asJSON, heading); err != nil {
			return err
		}
	}
	return nil
}

// confirmProposal shows the file and then, last of all so that comments cannot scroll it away, what it would loosen.
func (a *app) confirmProposal(proposal config.Proposal, flags trustFlags) error {
	out := a.out
	if flags.asJSON {
		out = a.errs
	}
	out.Printf("%s:\n\n", term.Bold.Of(proposal.Path))
	for line := range strings.Lines(proposal.Text) {
		out.Printf("  %s\n", strings.TrimRight(line, "\r\n"))
	}
	out.Printf("\n")
	if flags.yes {
		return out.Err()
	}
	out.Printf("Accepting it adds:\n")
	for _, setting := range proposal.Settings {
		out.Item(2, term.Plain.Of("-"), setting)
	}
	if keyboard, ok := a.stdin.(*os.File); !ok || !xterm.IsTerminal(int(keyboard.Fd())) {
		return errors.New("nothing was accepted, since there is no terminal to ask in: if you accept the above, add --yes")
	}
	a.errs.Printf("Accept? [y/N] ")
	answer, _ := bufio.NewReader(a.stdin).ReadString('\n') // no answer is a no
	if !slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer))) {
		return fmt.Errorf("%s was not accepted", proposal.Path)
	}
	return out.Err()
}
