package model

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/gardefou/gardefou/internal/config"
)

// apiKey finds a key or a token. usual names the provider's own variable, or is empty if a key is optional.
func apiKey(_ context.Context, settings config.Model, getenv func(string) string, usual string) (string, error) {
	name := settings.APIKeyEnv
	if name == "" {
		name = usual
	}
	if name == "" {
		return "", nil
	}
	key := strings.TrimSpace(getenv(name))
	if key == "" {
		return "", fmt.Errorf("%s is not set: export it where the agent starts, or change api_key_env under [model]", excerpt(name))
	}
	return key, nil
}

// Bearer sends the key that settings name, or the one in the usual variable, as a bearer token. With neither
// named it sends none.
func Bearer(settings config.Model, getenv func(string) string, usual string) Authorize {
	return func(request *http.Request, _ []byte) error {
		key, err := apiKey(request.Context(), settings, getenv, usual)
		if key != "" {
			request.Header.Set("Authorization", "Bearer "+key)
		}
		return err
	}
}
