// Package model sends a prompt to a language model, whoever serves it.
package model

import (
	"context"
	"strings"

	"github.com/gardefou/gardefou/internal/constant"
)

// Model answers prompts. The models that New returns are safe for concurrent use.
type Model interface {
	// Complete returns an error for anything but an answer. The Response may hold token counts even then.
	Complete(ctx context.Context, request Request) (Response, error)
}

// Request is one prompt: instructions, then a single user turn made of blocks.
type Request struct {
	System string
	Blocks []Block
	// MaxTokens bounds the visible answer. A model that always thinks is given more room for that.
	MaxTokens int
}

// Block is a part of the user turn.
type Block struct {
	Text string
	// Cache asks the provider to keep the prompt up to the end of this block. At most three blocks may ask.
	Cache bool
}

// turn is the user turn for providers that take it as one text.
func (r Request) turn() string {
	var text strings.Builder
	for _, block := range r.Blocks {
		text.WriteString(block.Text)
	}
	return text.String()
}

// Response is a model's visible answer and what it cost. A provider that reports no counts leaves them zero.
type Response struct {
	Text  string
	Model string
	Cut   bool // the answer ended at the limit on tokens

	thought bool // the model reasoned before it answered

	InputTokens  int // cached ones included
	OutputTokens int
	CacheRead    int
	CacheWrite   int
}

// starved reports whether thinking used up the limit before any answer came.
func (r Response) starved() bool { return r.thought && r.Cut && strings.TrimSpace(r.Text) == "" }

// Errors that callers tell apart. Any other means that the model is unreachable or misconfigured.
const (
	ErrRefused  = constant.Error("the model refused to answer")
	ErrTooLarge = constant.Error("the prompt does not fit in the model's context")
)

// Traits is what a prompt has to allow for.
type Traits struct {
	ContextTokens int
	// Thinks says that thinking cannot be turned off, so even a one-word answer is slow.
	Thinks bool
	// Terse says that the model must not be asked to write its reasoning out: it thinks instead, or may refuse.
	Terse bool
}

// TraitsOf asks m for its traits. A Model without a Traits method is taken to have a large context.
func TraitsOf(m Model) Traits {
	if described, ok := m.(interface{ Traits() Traits }); ok {
		return described.Traits()
	}
	return Traits{ContextTokens: largeContext}
}

const (
	largeContext = 200_000
	// ThinkingTokens is the room that a model which always thinks gets on top of Request.MaxTokens.
	ThinkingTokens = 4096
)
