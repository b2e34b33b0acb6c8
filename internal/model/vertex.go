package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"runtime"
	"strings"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/jwt"

	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/textfile"
)

const googleTokenURL = "https://oauth2.googleapis.com/token"

func newVertex(settings config.Model, client *Client, caller Caller) (provider, error) {
	getenv := caller.Getenv
	region := cmp.Or(settings.Region, "global")
	if err := errors.Join(checkLabel("project", settings.Project), checkLabel("region", region)); err != nil {
		return nil, err
	}
	api := messagesAPI{client: client, name: cmp.Or(settings.Name, DefaultName), cloudVersion: "vertex-2023-10-16"}
	api.address = fmt.Sprintf("%s/v1/projects/%s/locations/%s/publishers/anthropic/models/%s:rawPredict",
		baseURL(settings, "https://"+vertexHost(region)), settings.Project, region, url.PathEscape(api.name))
	if settings.APIKeyEnv != "" || len(settings.CredentialsCommand) > 0 {
		api.authorize = Bearer(settings, getenv, "")
		return api.adapted(settings, caller), nil
	}
	api.authorize = keySource(briefly(func(ctx context.Context) (string, error) {
		account, err := readGoogleAccount(settings, getenv)
		if err != nil {
			return "", err
		}
		return account.token(ctx, client)
	})).bearer
	return api.adapted(settings, caller), nil
}

func vertexHost(region string) string {
	switch {
	case region == "global":
		return "aiplatform.googleapis.com"
	case !strings.Contains(region, "-"): // a multi-region, such as "eu"
		return "aiplatform." + region + ".rep.googleapis.com"
	}
	return region + "-aiplatform.googleapis.com"
}

// googleAccount is a file of application default credentials.
type googleAccount struct {
	Type         string
	TokenURL     string `json:"token_uri"`
	ClientID     string `json:"client_id"`
	ClientSecret string `json:"client_secret"`
	RefreshToken string `json:"refresh_token"`
	Email        string `json:"client_email"`
	Key          string `json:"private_key"`
	KeyID        string `json:"private_key_id"`
}

func readGoogleAccount(settings config.Model, getenv func(string) string) (googleAccount, error) {
	usual := "~/.config/gcloud/application_default_credentials.json"
	if runtime.GOOS == "windows" {
		usual = "~/AppData/Roaming/gcloud/application_default_credentials.json"
	}
	path := expandHome(cmp.Or(settings.CredentialsFile, getenv("GOOGLE_APPLICATION_CREDENTIALS"), usual), getenv("HOME"))
	var account googleAccount
	text, err := textfile.Read(path, maxCredentialsBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return account, fmt.Errorf(`no Google credentials at %s: run "gcloud auth application-default login"`, excerpt(path))
	}
	if err != nil {
		return account, err
	}
	if json.Unmarshal(text, &account) != nil {
		return account, fmt.Errorf("%s is not a Google credentials file", excerpt(path))
	}
	// A file that an inherited variable names may be a repository's, so it does not choose the endpoint.
	if settings.CredentialsFile == "" || account.TokenURL == "" {
		account.TokenURL = googleTokenURL
	}
	return account, nil
}

func (a googleAccount) token(ctx context.Context, client *Client) (string, error) {
	ctx = context.WithValue(ctx, oauth2.HTTPClient, client.boundTo(ctx))
	var source oauth2.TokenSource
	switch a.Type {
	case "authorized_user":
		endpoint := oauth2.Endpoint{TokenURL: a.TokenURL, AuthStyle: oauth2.AuthStyleInParams}
		user := oauth2.Config{ClientID: a.ClientID, ClientSecret: a.ClientSecret, Endpoint: endpoint}
		source = user.TokenSource(ctx, &oauth2.Token{RefreshToken: a.RefreshToken})
	case "service_account":
		service := jwt.Config{
			Email: a.Email, PrivateKey: []byte(a.Key), PrivateKeyID: a.KeyID, TokenURL: a.TokenURL,
			Scopes: []string{"https://www.googleapis.com/auth/cloud-platform"},
		}
		source = service.TokenSource(ctx)
	default:
		return "", fmt.Errorf(`credentials of type "%s" need credentials_command = ["gcloud", "auth", "print-access-token"] under [model]`,
			excerpt(a.Type))
	}
	token, err := source.Token()
	if err != nil {
		return "", fmt.Errorf("cannot get a Google access token: %s", excerpt(err.Error()))
	}
	return token.AccessToken, nil
}
