// Package server serves the JSON protocol over HTTP. It keeps nothing between requests but its metrics.
package server

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/protocol"
)

const (
	// DefaultConcurrency is how many events are handled at once unless Options says otherwise.
	DefaultConcurrency = 256
	healthTime         = 2 * time.Second
)

// Options are all required but Concurrency.
type Options struct {
	Token       string
	Concurrency int
	// Answer puts an event to the gate. If fault is set, the event could not be read.
	Answer func(ctx context.Context, event host.Event, fault error) host.Answer
	// Health returns an error while decisions cannot be saved.
	Health func(context.Context) error
}

// Server is an http.Handler.
type Server struct {
	http.ServeMux
	options   Options
	token     [sha256.Size]byte
	admission admission
	inFlight  atomic.Int32
	checking  chan struct{} // held by the health check under way: they need no token, and so go one at a time
	metrics   metrics
}

// New returns a server that is ready for Serve.
func New(options Options) *Server {
	if options.Concurrency <= 0 {
		options.Concurrency = DefaultConcurrency
	}
	s := &Server{
		options:   options,
		token:     sha256.Sum256([]byte(options.Token)),
		admission: newAdmission(options.Concurrency),
		checking:  make(chan struct{}, 1),
	}
	s.HandleFunc("POST /v1/events", s.authorized(s.event))
	s.HandleFunc("GET /metrics", s.authorized(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
		_, _ = w.Write(s.metrics.text(int(s.inFlight.Load())))
	}))
	s.HandleFunc("GET /healthz", s.health)
	return s
}

// Serve answers requests until ctx is done, and then finishes those under way.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{
		Handler:           s,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       30 * time.Second,
		WriteTimeout:      host.Timeout,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    32 << 10,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), host.Timeout)
	defer cancel()
	return server.Shutdown(ctx)
}

// authorized compares digests, so that the time taken shows neither the token's bytes nor its length.
func (s *Server) authorized(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		given := sha256.Sum256([]byte(token))
		if subtle.ConstantTimeCompare(given[:], s.token[:]) != 1 || token == "" || !strings.EqualFold(scheme, "Bearer") {
			w.Header().Set("WWW-Authenticate", "Bearer")
			s.refuse(w, http.StatusUnauthorized, errors.New(`send the server's token as "Authorization: Bearer TOKEN"`))
			return
		}
		next(w, r)
	}
}

func (s *Server) event(w http.ResponseWriter, r *http.Request) {
	start := time.Now()
	body, size := sized(w, r)
	leave, err := s.admission.enter(r.Context(), size)
	if err != nil {
		_, _ = io.Copy(io.Discard, body) // a caller that is still sending would get a broken connection, not the answer
		s.refuse(w, http.StatusServiceUnavailable, err)
		return
	}
	defer leave()
	s.inFlight.Add(1)
	defer s.inFlight.Add(-1)

	status := http.StatusOK
	payload, unread := host.ReadPayload(body)
	if errors.Is(unread, host.ErrTooLarge) {
		status, payload = http.StatusRequestEntityTooLarge, host.Leading(payload)
	}
	event, fault := protocol.Host{}.Decode(host.Request{Payload: payload})
	if unread != nil {
		fault = unread
	}

	// Work on a verdict stops when its caller leaves. What any other event tells, such as a prohibition, is still saved.
	ctx := r.Context()
	if event.Kind != host.Call {
		ctx = context.WithoutCancel(ctx)
	}
	leaveCommands, err := s.admission.commands.enter(ctx, int64(len(event.Action.Command)))
	if err != nil {
		s.refuse(w, http.StatusServiceUnavailable, err)
		return
	}
	defer leaveCommands()
	ctx, cancel := context.WithDeadline(ctx, start.Add(host.Deadline))
	defer cancel()
	answer := s.options.Answer(ctx, event, fault)
	switch {
	case fault != nil:
		status, answer.Err = max(status, http.StatusBadRequest), fault
	case answer.Err != nil:
		status = http.StatusServiceUnavailable
	}
	s.metrics.answered(event, answer, time.Since(start))
	s.reply(w, status, event, answer)
}

func (s *Server) refuse(w http.ResponseWriter, status int, err error) {
	s.reply(w, status, host.Event{Kind: host.Other}, host.Answer{Err: err})
}

func (s *Server) reply(w http.ResponseWriter, status int, event host.Event, answer host.Answer) {
	s.metrics.replied(status)
	w.Header().Set("Content-Type", "application/json")
	if status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", "1")
	}
	w.WriteHeader(status)
	_, _ = w.Write(protocol.Host{}.Encode(event, answer)) // a caller that has gone gets nothing, which denies
}

func (s *Server) health(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), healthTime)
	defer cancel()
	select {
	case s.checking <- struct{}{}:
		defer func() { <-s.checking }()
		if s.options.Health(ctx) == nil {
			_, _ = io.WriteString(w, "ok\n")
			return
		}
	case <-ctx.Done():
	}
	http.Error(w, "the store cannot be reached", http.StatusServiceUnavailable)
}
