package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/gardefou/gardefou/internal/consent"
	"github.com/gardefou/gardefou/internal/gate"
	"github.com/gardefou/gardefou/internal/server/ui"
	"github.com/gardefou/gardefou/internal/store"
	"github.com/gardefou/gardefou/internal/undo"
)

// usualPort lets a bookmark outlast a restart.
const usualPort = 4273

func (a *app) uiCommand() *cobra.Command {
	var port uint16
	var asJSON bool
	command := &cobra.Command{
		Use:   "ui",
		Short: "Show decisions, limits and what can be undone in a browser",
		Long: `Serve a read-only page about the log on this machine's loopback address, until
interrupted. The address that it prints holds a token, which changes each time.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return a.servePage(command.Context(), a.store(), port, asJSON)
		},
	}
	command.Flags().Uint16Var(&port, "port", 0, fmt.Sprintf("listen on this `port` (default: %d, or else any free one)", usualPort))
	command.Flags().BoolVar(&asJSON, "json", false, "print the address as JSON")
	return a.withDatabase(command)
}

func (a *app) servePage(ctx context.Context, s store.Store, port uint16, asJSON bool) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", cmp.Or(port, usualPort)))
	if err != nil && port == 0 {
		listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return fmt.Errorf("%w: choose another --port, or leave it out", err)
	}
	defer listener.Close()

	page := ui.New(s, machine{a})
	go func() { _ = page.Load(ctx) }() // the page itself reports a log that cannot be read
	address := "http://" + listener.Addr().String() + page.Path()
	if asJSON {
		if err := a.out.JSON(map[string]string{"url": address}); err != nil {
			return err
		}
	} else {
		a.out.Printf("%s\n", address)
		a.errs.Printf("Open that address in a browser. Ctrl-C stops the page.\n")
	}

	server := &http.Server{Handler: page, ReadHeaderTimeout: 10 * time.Second}
	context.AfterFunc(ctx, func() { server.Close() })
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// machine implements ui.Machine with what the commands of the same names use.
type machine struct{ app *app }

func (m machine) Paused() bool { return m.app.paused() }

func (m machine) CanTrust(record store.Record) bool {
	_, err := gate.New(m.app.configured(record.Project)).TrustEntry(record)
	return err == nil
}

func (m machine) Limits(ctx context.Context, run store.State) ([]consent.Limit, error) {
	return m.app.limitsOf(ctx, run.Project, run, true)
}

func (m machine) Losses(ctx context.Context, project string) ([]undo.Loss, error) {
	return m.app.copies(project).List(ctx)
}
