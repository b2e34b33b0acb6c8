package server_test

import (
	"context"
	"io"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/server"
)

func serverThat(work func(context.Context, host.Event)) *server.Server {
	return server.New(server.Options{Token: "open-sesame", Answer: func(ctx context.Context, event host.Event, _ error) host.Answer {
		work(ctx, event)
		return host.Answer{}
	}})
}

func post(ctx context.Context, s *server.Server, body io.Reader) int {
	request, response := httptest.NewRequestWithContext(ctx, "POST", "/v1/events", body), httptest.NewRecorder()
	request.Header.Set("Authorization", bearer)
	s.ServeHTTP(response, request)
	return response.Code
}

func TestLargeEventsWaitForRoomAndSmallOnesPassThem(t *testing.T) {
	large := message + strings.Repeat(" ", host.MaxPayload-len(message))
	for name, reader := range map[string]func(string) io.Reader{
		"with a length": func(text string) io.Reader { return strings.NewReader(text) },
		"in chunks":     func(text string) io.Reader { return io.MultiReader(strings.NewReader(text)) },
	} {
		synctest.Test(t, func(t *testing.T) {
			s := serverThat(func(_ context.Context, event host.Event) {
				if event.Kind != host.Call {
					time.Sleep(3 * time.Second)
				}
			})
			var callers sync.WaitGroup
			var statuses [3]int
			for i := range statuses {
				callers.Go(func() { statuses[i] = post(t.Context(), s, reader(large)) })
				synctest.Wait()
			}
			began := time.Now()
			if status := post(t.Context(), s, reader(decide)); status != 200 || time.Since(began) > 0 {
				t.Errorf("%s: a small event got %d after %v", name, status, time.Since(began))
			}
			if callers.Wait(); statuses != [...]int{200, 200, 503} {
				t.Errorf("%s: large events got %v", name, statuses)
			}
		})
	}
}

func TestACallerThatLeavesStopsItsCallButNotItsMessage(t *testing.T) {
	for event, want := range map[string]time.Duration{decide: time.Second, message: host.Deadline} {
		synctest.Test(t, func(t *testing.T) {
			ctx, leave := context.WithCancel(t.Context())
			time.AfterFunc(time.Second, leave)
			began := time.Now()
			post(ctx, serverThat(func(ctx context.Context, _ host.Event) { <-ctx.Done() }), strings.NewReader(event))
			if time.Since(began) != want {
				t.Errorf("%s: work went on for %v", event, time.Since(began))
			}
		})
	}
}

func TestLongCommandsTakeTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serverThat(func(context.Context, host.Event) { time.Sleep(time.Second) })
		event := strings.Replace(decide, `"LS"`, `"Bash","input":{"command":"`+strings.Repeat("ls;", 200_000)+`"}`, 1)
		var callers sync.WaitGroup
		began := time.Now()
		for range 3 {
			callers.Go(func() { post(t.Context(), s, strings.NewReader(event)) })
		}
		if callers.Wait(); time.Since(began) != 3*time.Second {
			t.Errorf("three took %v", time.Since(began))
		}
	})
}
