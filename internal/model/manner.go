package model

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gardefou/gardefou/internal/config"
)

// manner is one way of asking a model to think as little as it can. Models differ in which they accept, and
// their names do not tell.
type manner struct {
	thinking string // the Messages API's thinking.type
	effort   string
	hosted   bool // with the fields of OpenAI's own models, which reject those of compatible servers
	thinks   bool // the model will think, so it needs room
}

func (m manner) String() string {
	return fmt.Sprintf("thinking=%s effort=%s hosted=%t thinks=%t", m.thinking, m.effort, m.hosted, m.thinks)
}

// outputLimit is the limit to send for a request.
func (m manner) outputLimit(request Request) int {
	if m.thinks {
		return request.MaxTokens + ThinkingTokens
	}
	return request.MaxTokens
}

// permitted leaves the manners that agree with the setting for thinking.
func permitted(manners []manner, settings config.Model) []manner {
	return slices.DeleteFunc(manners, func(m manner) bool {
		return settings.Thinking != "" && m.thinks != (settings.Thinking == thinkingAlways)
	})
}

// mannerLife is how long a manner is remembered. A name may come to mean another model, and a server may have
// rejected a better manner for some passing reason.
const mannerLife = 7 * 24 * time.Hour

type completer func(context.Context, manner, Request) (Response, error)

// adaptive finds the first manner that a model accepts, and remembers it, since every hook is a new process.
type adaptive struct {
	manners  []manner // the best first
	traits   Traits   // whatever the manner
	learned  note
	complete completer

	recall sync.Once
	index  atomic.Int32
}

func newAdaptive(manners []manner, traits Traits, learned note, complete completer) *adaptive {
	return &adaptive{manners: manners, traits: traits, learned: learned, complete: complete}
}

func (a *adaptive) current() int {
	a.recall.Do(func() {
		known := a.learned.read(mannerLife)
		a.index.Store(int32(max(0, slices.IndexFunc(a.manners, func(m manner) bool { return m.String() == known }))))
	})
	return int(a.index.Load())
}

func (a *adaptive) Traits() Traits {
	traits := a.traits
	traits.Thinks = a.manners[a.current()].thinks
	traits.Terse = traits.Terse || traits.Thinks
	return traits
}

// Complete reports what the first attempt gave if no manner suits, since the fault then lies elsewhere.
func (a *adaptive) Complete(ctx context.Context, request Request) (Response, error) {
	start := a.current()
	first, firstErr := a.complete(ctx, a.manners[start], request)
	if !unsuited(a.manners[start], first, firstErr) {
		return first, firstErr
	}
	for step := 1; step < len(a.manners); step++ {
		index := (start + step) % len(a.manners)
		response, err := a.complete(ctx, a.manners[index], request)
		if unsuited(a.manners[index], response, err) {
			continue
		}
		if err == nil {
			a.index.Store(int32(index))
			a.learned.write(a.manners[index].String())
		}
		return response, err
	}
	return first, firstErr
}

// unsuited reports whether another manner might do better: the request was rejected, or the model thought
// though it had been given no room to.
func unsuited(how manner, response Response, err error) bool {
	if failure, ok := errors.AsType[*statusError](err); ok {
		return failure.rejected() && !errors.Is(err, ErrTooLarge)
	}
	return err == nil && !how.thinks && response.starved()
}
