package model_test

import (
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func answering(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, messagesAnswer) }

func TestRedirectsAreNotFollowed(t *testing.T) {
	m, attempts := apis()["anthropic"].serve(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		http.Redirect(w, r, "/v1/messages", http.StatusTemporaryRedirect)
	})
	if _, err := m.Complete(t.Context(), question()); err == nil || !strings.Contains(err.Error(), "redirects are not followed") ||
		attempts.Load() != 1 {
		t.Errorf("got %v after %d requests", err, attempts.Load())
	}
}

func TestOnlyConfiguredAuthoritiesCount(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(answering))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	bundle := write(t, filepath.Join(t.TempDir(), "ca.pem"),
		string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	t.Setenv("SSL_CERT_FILE", bundle)
	t.Setenv("SSL_CERT_DIR", filepath.Dir(bundle))
	a := apis()["anthropic"]
	a.settings.BaseURL = server.URL
	if _, err := open(t, a.settings, a.env).Complete(t.Context(), question()); err == nil || !strings.Contains(err.Error(), "certificate") {
		t.Errorf("inherited authority: got %v", err)
	}
	a.settings.CAFile = bundle
	if _, err := open(t, a.settings, a.env).Complete(t.Context(), question()); err != nil {
		t.Errorf("configured authority: got %v", err)
	}
}

func TestConfiguredProxyIsUsed(t *testing.T) {
	origin := httptest.NewServer(http.NotFoundHandler())
	defer origin.Close()
	proxy := httptest.NewServer(http.HandlerFunc(answering))
	defer proxy.Close()
	a := apis()["anthropic"]
	a.settings.BaseURL, a.settings.Proxy = origin.URL, proxy.URL
	if _, err := open(t, a.settings, a.env).Complete(t.Context(), question()); err != nil {
		t.Error(err)
	}
}

func TestMissingKeyIsNamedAndNothingIsSent(t *testing.T) {
	a := apis()["anthropic"]
	a.env = nil
	m, attempts := a.serve(t, always(200, a.answer))
	if _, err := m.Complete(t.Context(), question()); err == nil || !strings.Contains(err.Error(), "ANTHROPIC_API_KEY is not set") ||
		attempts.Load() != 0 {
		t.Errorf("got %v after %d requests", err, attempts.Load())
	}
}
