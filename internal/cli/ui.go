package cli

import (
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

	"github.com/gardefou/gardefou/internal/server/ui"
	"github.com/gardefou/gardefou/internal/store"
)

func (a *app) uiCommand() *cobra.Command {
	var port uint16
	var asJSON bool
	command := &cobra.Command{
		Use:   "ui",
		Short: "Show runs and decisions in a browser",
		Long: `Serve a read-only page about the log on this machine's loopback address, until
interrupted. The address that it prints holds a token, which changes each time.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return a.servePage(command.Context(), a.store(), port, asJSON)
		},
	}
	command.Flags().Uint16Var(&port, "port", 0, "listen on this `port` (default: any free one)")
	command.Flags().BoolVar(&asJSON, "json", false, "print the address as JSON")
	return a.withDatabase(command)
}

func (a *app) servePage(ctx context.Context, s store.Store, port uint16, asJSON bool) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		return fmt.Errorf("%w: choose another --port, or leave it out", err)
	}
	defer listener.Close()

	page := ui.New(s)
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
