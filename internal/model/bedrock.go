package model

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/aws/smithy-go/aws-http-auth/credentials"
	"github.com/aws/smithy-go/aws-http-auth/sigv4"

	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/textfile"
)

const (
	bedrockToken        = "AWS_BEARER_TOKEN_BEDROCK"
	maxCredentialsBytes = 1 << 20
)

func newBedrock(settings config.Model, client *Client, caller Caller) (provider, error) {
	getenv := caller.Getenv
	region := cmp.Or(settings.Region, getenv("AWS_REGION"), getenv("AWS_DEFAULT_REGION"))
	if err := checkLabel("region", region); err != nil {
		return nil, err
	}
	name := cmp.Or(settings.Name, DefaultName)
	if strings.HasPrefix(name, "claude-") {
		name = inferenceProfile(region) + ".anthropic." + bedrockID(name)
	}
	api := messagesAPI{client: client, name: name, cloudVersion: "bedrock-2023-05-31"}
	api.address = baseURL(settings, "https://bedrock-runtime."+region+".amazonaws.com") + "/model/" + url.QueryEscape(name) + "/invoke"
	keysChosen := settings.Profile != "" || settings.CredentialsFile != "" || len(settings.CredentialsCommand) > 0
	if !keysChosen && (settings.APIKeyEnv != "" || getenv(bedrockToken) != "") {
		api.authorize = Bearer(settings, getenv, bedrockToken)
		return api.adapted(settings, caller), nil
	}
	keys := briefly(func(ctx context.Context) (credentials.Credentials, error) {
		if !keysChosen && getenv("AWS_ACCESS_KEY_ID") != "" {
			return awsKeys(func(name string) string { return getenv(strings.ToUpper(name)) }), nil
		}
		return profileKeys(ctx, settings, getenv)
	})
	api.authorize = func(request *http.Request, body []byte) error {
		found, err := keys(request.Context())
		if err != nil {
			return err
		}
		digest := sha256.Sum256(body)
		return sigv4.New().SignRequest(&sigv4.SignRequestInput{
			Request: request, PayloadHash: digest[:], Credentials: found, Service: "bedrock", Region: region,
		})
	}
	return api.adapted(settings, caller), nil
}

// inferenceProfile keeps requests within the region's geography where Bedrock has a profile for it.
func inferenceProfile(region string) string {
	switch region {
	case "ap-northeast-1", "ap-northeast-3":
		return "jp"
	case "ap-southeast-2", "ap-southeast-4":
		return "au"
	}
	for _, geography := range [...]string{"us-gov", "us", "eu"} {
		if strings.HasPrefix(region, geography+"-") {
			return geography
		}
	}
	return "global"
}

// bedrockID adds the date and the version that Bedrock's ids had up to Opus 4.6. Later ids are the plain name.
func bedrockID(name string) string {
	name = dated(name)
	switch _, err := time.Parse("20060102", name[strings.LastIndexByte(name, '-')+1:]); {
	case err == nil:
		return name + "-v1:0"
	case name == "claude-opus-4-6":
		return name + "-v1"
	}
	return name
}

// dated appends the date of release to the names of the last models whose ids had one.
func dated(name string) string {
	for _, model := range [...][2]string{
		{"claude-sonnet-4", "20250514"}, {"claude-opus-4-1", "20250805"},
		{"claude-sonnet-4-5", "20250929"}, {"claude-haiku-4-5", "20251001"}, {"claude-opus-4-5", "20251101"},
	} {
		if name == model[0] {
			return name + "-" + model[1]
		}
	}
	return name
}

func awsKeys(value func(name string) string) credentials.Credentials {
	return credentials.Credentials{
		AccessKeyID: value("aws_access_key_id"), SecretAccessKey: value("aws_secret_access_key"), SessionToken: value("aws_session_token"),
	}
}

// profileKeys reads a profile's fixed keys, and leaves single sign-on and roles to the AWS CLI.
func profileKeys(ctx context.Context, settings config.Model, getenv func(string) string) (credentials.Credentials, error) {
	if len(settings.CredentialsCommand) > 0 {
		return exportedKeys(ctx, settings.CredentialsCommand, settings, getenv)
	}
	profile := cmp.Or(settings.Profile, getenv("AWS_PROFILE"), "default")
	path := expandHome(cmp.Or(settings.CredentialsFile, "~/.aws/credentials"), getenv("HOME"))
	text, err := textfile.Read(path, maxCredentialsBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return credentials.Credentials{}, err
	}
	section := iniSection(string(text), profile)
	if keys := awsKeys(func(name string) string { return section[name] }); keys.AccessKeyID != "" {
		return keys, nil
	}
	keys, err := exportedKeys(ctx, []string{"aws", "configure", "export-credentials", "--profile=" + profile}, settings, getenv)
	if err != nil {
		err = fmt.Errorf("no AWS credentials in the environment or for the profile \"%s\" in %s, and %w", excerpt(profile), path, err)
	}
	return keys, err
}

// exportedKeys reads the JSON of AWS's credential_process convention.
func exportedKeys(ctx context.Context, command []string, settings config.Model, getenv lookup) (credentials.Credentials, error) {
	var keys credentials.Credentials
	output, err := printed(ctx, command, settings, getenv)
	if err == nil && (json.Unmarshal([]byte(output), &keys) != nil || keys.AccessKeyID == "") {
		err = fmt.Errorf("%s did not print JSON with an AccessKeyId", command[0])
	}
	return keys, err
}

func iniSection(text, name string) map[string]string {
	values, inside := map[string]string{}, false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") {
			inside = strings.HasPrefix(line, "["+name+"]")
		} else if key, value, ok := strings.Cut(line, "="); ok && inside {
			values[strings.ToLower(strings.TrimSpace(key))] = strings.TrimSpace(value)
		}
	}
	return values
}
