package server_test

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/server"
)

const (
	bearer  = "Bearer open-sesame"
	decide  = `{"version":1,"event":"decide","run":"r","project":"/app","call":{"tool":"LS"}}`
	message = `{"version":1,"event":"message","run":"r","project":"/app","text":"hi"}`
)

// newServer's gate allows every call that could be read, once hold returns, and can save nothing else.
func newServer(hold func(), health error) *server.Server {
	return server.New(server.Options{
		Token:       "open-sesame",
		Concurrency: 1,
		Health:      func(context.Context) error { return health },
		Answer: func(_ context.Context, event host.Event, fault error) host.Answer {
			hold()
			switch {
			case fault != nil:
				return host.Answer{Decision: action.Decision{Step: action.StepFault, Reason: "in run " + event.Session.ID}}
			case event.Kind == host.Call:
				return host.Answer{Decision: action.Decision{Verdict: action.Allow, Step: action.StepTier1}}
			}
			return host.Answer{Err: errors.New("no room")}
		},
	})
}

func send(s http.Handler, route, authorization, body string) *httptest.ResponseRecorder {
	method, path, _ := strings.Cut(route, " ")
	request, response := httptest.NewRequest(method, path, strings.NewReader(body)), httptest.NewRecorder()
	request.Header.Set("Authorization", authorization)
	s.ServeHTTP(response, request)
	return response
}

func TestResponses(t *testing.T) {
	s := newServer(func() {}, nil)
	huge := decide[:len(decide)-1] + `,"text":"` + strings.Repeat("x", host.MaxPayload) + `"}`
	for _, c := range []struct {
		name, route, authorization, body string
		status                           int
		want                             string
	}{
		{"a decision", "POST /v1/events", bearer, decide, 200, `"verdict":"allow"`},
		{"a byte order mark", "POST /v1/events", "bearer open-sesame", "\ufeff" + decide, 200, `"verdict":"allow"`},
		{"no token", "POST /v1/events", "", decide, 401, `"error"`},
		{"part of the token", "POST /v1/events", "Bearer open", decide, 401, `"error"`},
		{"another scheme", "POST /v1/events", "Basic open-sesame", decide, 401, `"error"`},
		{"a malformed event", "POST /v1/events", bearer, "{", 400, `"verdict":"deny"`},
		{"a huge event", "POST /v1/events", bearer, huge, 413, `in run r"},"error":"the event is larger`},
		{"an event that was not saved", "POST /v1/events", bearer, message, 503, `"error":"no room"`},
		{"another version", "POST /v2/events", bearer, decide, 404, ""},
		{"health", "GET /healthz", "", "", 200, "ok"},
		{"metrics with no token", "GET /metrics", "", "", 401, `"error"`},
		{"decisions", "GET /metrics", bearer, "", 200, "\n" + `gardefou_decisions_total{step="tier-1",verdict="allow"} 2` + "\n"},
		{"responses", "GET /metrics", bearer, "", 200, "\n" + `gardefou_responses_total{code="401"} 4` + "\n"},
		{"latency", "GET /metrics", bearer, "", 200, `{le="30"} 4` + "\n" + `gardefou_decision_seconds_bucket{le="+Inf"} 4` + "\n"},
	} {
		if got := send(s, c.route, c.authorization, c.body); got.Code != c.status || !strings.Contains(got.Body.String(), c.want) {
			t.Errorf("%s: %d %s", c.name, got.Code, got.Body)
		}
	}
}

func TestHealthKeepsTheCauseToItself(t *testing.T) {
	got := send(newServer(nil, errors.New("db.internal")), "GET /healthz", "", "")
	if got.Code != 503 || strings.Contains(got.Body.String(), "db.internal") {
		t.Errorf("%d %s", got.Code, got.Body)
	}
}

func TestABusyServerQueuesBrieflyAndThenRefuses(t *testing.T) {
	for hold, want := range map[time.Duration]int{time.Millisecond: 200, 10 * time.Second: 503} {
		synctest.Test(t, func(t *testing.T) {
			s := newServer(func() { time.Sleep(hold) }, nil)
			first := make(chan int)
			go func() { first <- send(s, "POST /v1/events", bearer, decide).Code }()
			synctest.Wait()
			if second := send(s, "POST /v1/events", bearer, decide).Code; <-first != 200 || second != want {
				t.Errorf("behind a call of %v: got %d, want %d", hold, second, want)
			}
		})
	}
}

func TestShutdownFinishesWhatIsUnderWay(t *testing.T) {
	listener, _, err := server.Listen("127.0.0.1:0", "")
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	served := make(chan error, 1)
	s := newServer(func() {
		for stop(); ; time.Sleep(time.Millisecond) {
			conn, err := net.Dial("tcp", listener.Addr().String())
			if err != nil {
				break
			}
			conn.Close()
		}
		if len(served) > 0 {
			t.Error("Serve returned with an event under way")
		}
	}, nil)
	go func() { served <- s.Serve(ctx, listener) }()

	request, _ := http.NewRequest("POST", "http://"+listener.Addr().String()+"/v1/events", strings.NewReader(decide))
	request.Header.Set("Authorization", bearer)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	if err := <-served; err != nil || response.StatusCode != 200 {
		t.Errorf("%d, %v", response.StatusCode, err)
	}
}

func TestListenNeverGoesWithoutAToken(t *testing.T) {
	for _, address := range []string{":0", "0.0.0.0:0", "[::]:0"} {
		if _, _, err := server.Listen(address, ""); err == nil || !strings.Contains(err.Error(), "needs a token") {
			t.Errorf("%s: %v", address, err)
		}
	}
	listener, token, err := server.Listen("127.0.0.1:0", "")
	if err != nil || len(token) < 20 {
		t.Fatalf("%q, %v", token, err)
	}
	listener.Close()
}
