package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/gardefou/gardefou/internal/gate"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/protocol"
	"github.com/gardefou/gardefou/internal/host/relay"
	"github.com/gardefou/gardefou/internal/server"
	"github.com/gardefou/gardefou/internal/store"
	"github.com/gardefou/gardefou/internal/textfile"
	"github.com/gardefou/gardefou/internal/wiring"
)

const (
	tokenVariable = "GARDEFOU_TOKEN"
	maxTokenFile  = 4096
	// softMemoryLimit keeps garbage from doubling what the admitted events take.
	softMemoryLimit = 200 << 20
	// healthKey is only ever locked and read, never saved.
	healthKey = store.ProjectPrefix + "health"
)

type serveFlags struct {
	address, tokenFile string
	roots              []string
	concurrency        int
}

func (a *app) serveCommand() *cobra.Command {
	var flags serveFlags
	command := &cobra.Command{
		Use:   "serve",
		Short: "Answer your own agents over HTTP",
		Long: `Serve the JSON protocol until interrupted. Callers send the bearer token that is
in ` + tokenVariable + ` or --token-file. With neither, the server makes one and prints
it, and will only listen on loopback.

The server reads nothing outside the folders given by --root. Facts about other
files are unknown, which is never taken as safe.`,
		Example: "  gardefou serve --root ~/work\n  gardefou serve --listen :7433 --token-file token --database postgres://db/gardefou",
		Args:    cobra.NoArgs,
		RunE:    func(command *cobra.Command, _ []string) error { return a.serve(command.Context(), flags) },
	}
	command.Flags().StringVar(&flags.address, "listen", server.DefaultAddress, "the `address` to listen on")
	command.Flags().StringVar(&flags.tokenFile, "token-file", "", "read the token from this `file`")
	command.Flags().StringArrayVar(&flags.roots, "root", nil, "a `folder` that holds callers' projects; may be repeated")
	command.Flags().IntVar(&flags.concurrency, "concurrency", server.DefaultConcurrency, "handle at most `N` events at once")
	return a.withDatabase(command)
}

func (a *app) serve(ctx context.Context, flags serveFlags) error {
	if flags.concurrency < 1 {
		return misuse("--concurrency %d: use 1 or more", flags.concurrency)
	}
	base := a.gateOptions("")
	if base.Fault != nil {
		return base.Fault
	}
	roots, err := realFolders(flags.roots)
	if err != nil {
		return err
	}
	base.Confined, base.Roots, base.State = true, roots, a.paths().State()
	given, err := a.token(flags.tokenFile)
	if err != nil {
		return err
	}
	health := func(ctx context.Context) error {
		return base.Store.Update(ctx, healthKey, func(*store.Run) error { return nil })
	}
	if err := health(ctx); err != nil {
		return err
	}
	listener, token, err := server.Listen(flags.address, given)
	if err != nil {
		return err
	}

	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	a.errs.Printf("gardefou: listening on http://%s\n", listener.Addr().String())
	if given == "" {
		a.errs.Printf("gardefou: until it stops, callers need %s=%s\n", tokenVariable, token)
	}
	if len(roots) == 0 {
		a.errs.Printf("gardefou: with no --root, nothing is known of callers' files, and less counts as routine\n")
	}
	if a.getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(softMemoryLimit * max(int64(flags.concurrency)/server.DefaultConcurrency, 1))
	}
	go a.keepPruned(ctx, base)
	options := server.Options{Token: token, Concurrency: flags.concurrency, Health: health, Answer: a.answerer(base)}
	return server.New(options).Serve(ctx, listener)
}

// answerer reads the configuration for each event, as the hook does, but keeps one model and its connections.
func (a *app) answerer(base gate.Options) func(context.Context, host.Event, error) host.Answer {
	return func(ctx context.Context, event host.Event, fault error) host.Answer {
		options := wiring.Configure(ctx, base, a.paths(), event.Session.Project)
		options.Paused, options.Resident = a.paused(), true
		if fault != nil {
			return relay.Refuse(ctx, gate.New(options), protocol.Host{}.Profile(), event, fault)
		}
		return relay.Answer(ctx, gate.New(options), protocol.Host{}.Profile(), event)
	}
}

func (a *app) keepPruned(ctx context.Context, base gate.Options) {
	for ctx.Err() == nil {
		if err := wiring.Prune(ctx, wiring.Configure(ctx, base, a.paths(), "")); err != nil && ctx.Err() == nil {
			a.complain(fmt.Errorf("removing old runs and records: %w", err))
		}
		select {
		case <-ctx.Done():
		case <-time.After(time.Hour):
		}
	}
}

func (a *app) token(file string) (string, error) {
	source, text := tokenVariable, a.getenv(tokenVariable)
	if file != "" {
		data, err := textfile.Read(file, maxTokenFile)
		if err != nil {
			return "", fmt.Errorf("--token-file: %w", err)
		}
		source, text = file, string(data)
	}
	token := strings.TrimSpace(text)
	if token == "" && file != "" || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", fmt.Errorf("%s must hold one word of ASCII, such as the output of 'openssl rand -hex 32'", source)
	}
	return token, nil
}

// realFolders returns each folder's absolute path, and its real one too if links lead to it.
func realFolders(folders []string) (paths []string, err error) {
	for _, folder := range folders {
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			return nil, misuse("--root %q is not a folder", folder)
		}
		absolute, err := filepath.Abs(folder)
		if err != nil {
			return nil, err
		}
		real, err := filepath.EvalSymlinks(absolute)
		if err != nil {
			return nil, err
		}
		paths = append(paths, absolute, real)
	}
	return slices.Compact(paths), nil
}
