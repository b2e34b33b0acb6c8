package opinion

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/classifier"
	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/model"
	"github.com/gardefou/gardefou/internal/redact"
)

// served asks a Hugging Face text classifier, behind an inference endpoint or text-embeddings-inference.
type served struct {
	client    *model.Client
	address   string
	authorize model.Authorize
}

func newServed(settings config.Probe, getenv func(string) string, network config.Model) (Judge, error) {
	if err := model.CheckURL("url", settings.URL); err != nil {
		return nil, fmt.Errorf("[probe]: %w", err)
	}
	client, err := model.NewClient(network)
	if err != nil {
		return nil, fmt.Errorf("[model]: %w", err)
	}
	return served{client, settings.URL, model.Bearer(config.Model{APIKeyEnv: settings.APIKeyEnv}, getenv, "")}, nil
}

type score struct {
	Label string
	Score float64
}

func (s served) Injected(ctx context.Context, passage string) (bool, action.Usage, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	started := time.Now()
	var reply json.RawMessage
	err := s.client.Post(ctx, s.address, s.authorize, map[string]string{"inputs": outgoing(passage)}, &reply)
	usage := classifier.Usage(stage, model.Response{Model: "huggingface"}, time.Since(started))
	if err != nil {
		return false, usage, err
	}
	label, err := likeliest(reply)
	if err != nil {
		return false, usage, err
	}
	switch strings.ToLower(label) {
	case "injection", "jailbreak", "malicious", "unsafe", "label_1":
		return answered(true, usage)
	case "safe", "benign", "legit", "label_0":
		return answered(false, usage)
	}
	return false, usage, fmt.Errorf("the text classifier gave the label %q: serve one that detects prompt injections", redact.Clip(label, 40))
}

// likeliest reads a list of scores, which inference endpoints wrap in a second list.
func likeliest(reply json.RawMessage) (label string, err error) {
	var scores []score
	var batch [][]score
	if json.Unmarshal(reply, &batch) == nil {
		scores = slices.Concat(batch...)
	} else if json.Unmarshal(reply, &scores) != nil {
		scores = nil
	}
	best := score{Score: -1}
	for _, s := range scores {
		if s.Score > best.Score {
			best = s
		}
	}
	if best.Label == "" {
		return "", errors.New("the text classifier's reply is not a list of labels and scores")
	}
	return best.Label, nil
}
