// Package ui serves a read-only page about the decision log to a browser on the same machine.
package ui

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"embed"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"strings"

	"github.com/gardefou/gardefou/internal/store"
)

//go:embed page
var page embed.FS

// contentPolicy lets the page load its own files and nothing else, and forbids making markup from strings.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// Handler serves the page and its data under Path, and refuses everything else.
type Handler struct {
	token   string
	store   store.Store
	machine Machine
	index   *index
	routes  http.Handler
}

// New returns a handler with a fresh token. It never writes to the store.
func New(s store.Store, machine Machine) *Handler {
	h := &Handler{token: rand.Text(), store: s, machine: machine, index: &index{store: s}}
	routes := http.NewServeMux()
	routes.Handle("GET /api/log", h.query(h.log))
	routes.Handle("GET /api/overview", h.query(h.overview))
	routes.Handle("GET /api/runs", h.query(h.runs))
	routes.Handle("GET /api/decisions", h.query(h.decisions))
	routes.Handle("GET /api/decisions/{id}", h.query(h.decision))
	routes.Handle("GET /api/limits", h.query(h.limits))
	routes.Handle("GET /api/undo", h.query(h.losses))
	routes.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFileFS(w, r, page, path.Join("page", r.URL.Path))
	})
	h.routes = http.StripPrefix("/"+h.token, routes)
	return h
}

// Path is the page's path, which holds the token. A cookie would not do: browsers send it to every port of
// the host, so any other local server would learn it.
func (h *Handler) Path() string { return "/" + h.token + "/" }

// Load reads the log ahead of the first request. Calling it is optional.
func (h *Handler) Load(ctx context.Context) error {
	_, err := h.index.current(ctx)
	return err
}

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", contentPolicy)
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "no-store")

	token, _, inFolder := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	origin := r.Header.Get("Origin")
	switch {
	case !isLoopback(r.Host): // another name for this address means DNS rebinding
		http.Error(w, "gardefou ui answers only to localhost and loopback addresses", http.StatusForbidden)
	case origin != "" && origin != "http://"+r.Host:
		http.Error(w, "gardefou ui does not answer other sites", http.StatusForbidden)
	case subtle.ConstantTimeCompare([]byte(token), []byte(h.token)) != 1:
		serveLocked(w, r)
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		header.Set("Allow", "GET, HEAD")
		http.Error(w, "gardefou ui is read-only", http.StatusMethodNotAllowed)
	case !inFolder:
		http.Redirect(w, r, h.Path(), http.StatusFound)
	default:
		h.routes.ServeHTTP(w, r)
	}
}

// serveLocked answers a request without this start's token, such as a bookmark's, with a page that says how to get in.
func serveLocked(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case "/base.css", "/icon.svg", "/locked.js", "/token.js":
		http.ServeFileFS(w, r, page, "page"+r.URL.Path)
	default:
		locked, _ := page.ReadFile("page/locked.html") // it is embedded
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.WriteHeader(http.StatusUnauthorized)
		_, _ = w.Write(locked) // fails only when the browser has gone
	}
}

// isLoopback accepts any port, so that the page works through a forwarded one.
func isLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	address, err := netip.ParseAddr(name)
	return name == "localhost" || err == nil && address.IsLoopback()
}
