package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gardefou/gardefou/internal/config"
)

// lookup reads a variable, as os.Getenv does.
type lookup = func(name string) string

// keySource yields an API key or a token. An empty one means that none is needed.
type keySource func(context.Context) (string, error)

// newKeySource reads what credentials_command prints, the variable that api_key_env names, or the provider's
// usual variable, whichever is configured first.
func newKeySource(settings config.Model, getenv func(string) string, usual string) keySource {
	if len(settings.CredentialsCommand) > 0 {
		return briefly(func(ctx context.Context) (string, error) {
			key, err := printed(ctx, settings.CredentialsCommand, settings, getenv)
			if err == nil && key == "" {
				err = errors.New("credentials_command printed nothing")
			}
			return key, err
		})
	}
	name := cmp.Or(settings.APIKeyEnv, usual)
	return func(context.Context) (string, error) {
		if name == "" {
			return "", nil
		}
		key := strings.TrimSpace(getenv(name))
		if key == "" {
			return "", fmt.Errorf("%s is not set: export it where the agent starts, or set api_key_env or credentials_command under [model]",
				excerpt(name))
		}
		return key, nil
	}
}

func (source keySource) bearer(request *http.Request, _ []byte) error {
	key, err := source(request.Context())
	if key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
	}
	return err
}

// Bearer sends the key that settings name, or the one in the usual variable, as a bearer token. With neither
// named it sends none.
func Bearer(settings config.Model, getenv func(string) string, usual string) Authorize {
	return newKeySource(settings, getenv, usual).bearer
}

// briefly keeps a fetched credential for a minute: long enough for both stages, and too short for a server
// to go on using one that has expired.
func briefly[T any](fetch func(context.Context) (T, error)) func(context.Context) (T, error) {
	var (
		lock  sync.Mutex
		kept  T
		until time.Time
	)
	return func(ctx context.Context) (T, error) {
		lock.Lock()
		defer lock.Unlock()
		if time.Now().Before(until) {
			return kept, nil
		}
		fetched, err := fetch(ctx)
		if err == nil {
			kept, until = fetched, time.Now().Add(time.Minute)
		}
		return fetched, err
	}
}

// printed runs a program that prints credentials.
func printed(ctx context.Context, command []string, settings config.Model, getenv func(string) string) (string, error) {
	output, err := program{command: command, env: childEnv(settings, getenv)}.run(ctx)
	return strings.TrimSpace(output), err
}

// expandHome reads a leading "~/" in a configured path.
func expandHome(path, home string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return filepath.Join(home, rest)
	}
	return path
}

// checkLabel keeps a region or a project, which may come from the environment, from changing the address
// that it becomes a part of.
func checkLabel(setting, value string) error {
	if value == "" {
		return fmt.Errorf("this provider needs a %s", setting)
	}
	if strings.Trim(value, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" {
		return fmt.Errorf("%s \"%s\" may hold only lower-case letters, digits and hyphens", setting, excerpt(value))
	}
	return nil
}
