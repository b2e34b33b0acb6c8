package model

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"runtime"
	"sync"
	"time"

	"github.com/gardefou/gardefou/internal/textfile"
)

// lazyTransport loads certificate authorities at the first request that needs them, since that costs
// several milliseconds and a local server has no use for them.
type lazyTransport struct {
	plain  *http.Transport
	secure func() (*http.Transport, error)
}

func newTransport(proxy *url.URL, caFile string) http.RoundTripper {
	plain := &http.Transport{Proxy: http.ProxyURL(proxy), ForceAttemptHTTP2: true, IdleConnTimeout: time.Minute}
	return lazyTransport{plain, sync.OnceValues(func() (*http.Transport, error) {
		roots, err := authorities(caFile)
		secure := plain.Clone()
		secure.TLSClientConfig = &tls.Config{RootCAs: roots}
		return secure, err
	})}
}

func (t lazyTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	proxy, _ := t.plain.Proxy(request)
	if request.URL.Scheme == "http" && (proxy == nil || proxy.Scheme != "https") {
		return t.plain.RoundTrip(request)
	}
	secure, err := t.secure()
	if err != nil {
		return nil, err
	}
	return secure.RoundTrip(request)
}

// authorities returns nil where the operating system verifies certificates itself. Elsewhere it reads the
// system's bundle directly, because crypto/x509 would obey SSL_CERT_FILE and SSL_CERT_DIR.
func authorities(caFile string) (*x509.CertPool, error) {
	if caFile != "" {
		return readBundle(caFile)
	}
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return nil, nil
	}
	for _, bundle := range [...]string{
		"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem",
	} {
		if _, err := os.Stat(bundle); err == nil {
			return readBundle(bundle)
		}
	}
	return nil, errors.New("this system has no certificate bundle in a usual place: set ca_file under [model]")
}

func readBundle(path string) (*x509.CertPool, error) {
	text, err := textfile.Read(path, 16<<20)
	if err != nil {
		return nil, fmt.Errorf("cannot read the certificate authorities: %w", err)
	}
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(text) {
		return nil, fmt.Errorf("%s holds no PEM certificate", path)
	}
	return pool, nil
}

// boundTo is the client for a library that makes its requests without a context.
func (c *Client) boundTo(ctx context.Context) *http.Client {
	bound := *c.http
	bound.Transport = boundTransport{ctx, c.http.Transport}
	return &bound
}

type boundTransport struct {
	ctx  context.Context
	next http.RoundTripper
}

func (t boundTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	return t.next.RoundTrip(request.WithContext(t.ctx))
}
