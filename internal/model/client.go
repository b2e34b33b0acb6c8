package model

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/redact"
)

const (
	maxReplyBytes = 4 << 20
	maxAttempts   = 3
	firstBackoff  = 200 * time.Millisecond
)

// Client posts JSON to a model's server. It follows no redirect, and takes its proxy and its certificate
// authorities from the configuration alone, because a repository can set the hook's environment.
type Client struct {
	http *http.Client
}

// NewClient does no I/O.
func NewClient(settings config.Model) (*Client, error) {
	var proxy *url.URL
	if settings.Proxy != "" {
		var err error
		if proxy, err = url.Parse(settings.Proxy); err != nil || proxy.Host == "" {
			return nil, errors.New("proxy is not a URL: write it as http://host:port")
		}
	}
	return &Client{&http.Client{
		Transport:     newTransport(proxy, settings.CAFile),
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// CheckURL returns an error that names the setting unless address is an HTTP or HTTPS URL.
func CheckURL(setting, address string) error {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return fmt.Errorf("%s %q is not a URL: start it with https:// or http://", setting, redact.Mask(address))
	}
	return nil
}

// Authorize adds credentials to a request whose body is given.
type Authorize func(request *http.Request, body []byte) error

// Post sends payload and decodes the answer into reply. It retries passing failures while ctx leaves time.
func (c *Client) Post(ctx context.Context, address string, authorize Authorize, payload, reply any) error {
	body, err := json.Marshal(payload)
	if err != nil {
		return err
	}
	for attempt := 1; ; attempt++ {
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
		if err != nil {
			return err
		}
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set("User-Agent", "gardefou")
		if err := authorize(request, body); err != nil {
			return err
		}
		err = exchange(c.http, request, reply)
		if err == nil {
			return nil
		}
		delay, passing := retryDelay(err, attempt)
		if !passing || attempt == maxAttempts || !wait(ctx, delay) {
			return err
		}
	}
}

func exchange(client *http.Client, request *http.Request, reply any) error {
	response, err := client.Do(request)
	if err != nil {
		return fmt.Errorf("cannot reach %s: %w", request.URL.Host, errors.Unwrap(err))
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	if response.StatusCode != http.StatusOK {
		return &statusError{request.URL.Host, response.StatusCode, response.Header, string(body)}
	}
	if err == nil {
		err = json.Unmarshal(body, reply)
	}
	if err != nil {
		return fmt.Errorf("the reply from %s is cut short or is not the API's JSON: %w", request.URL.Host, err)
	}
	return nil
}

// retryDelay says how long to wait before the next attempt, and whether one could succeed.
func retryDelay(err error, attempt int) (delay time.Duration, passing bool) {
	backoff := firstBackoff << (attempt - 1)
	failure, ok := errors.AsType[*statusError](err)
	if !ok {
		return backoff, true
	}
	if ms, err := strconv.ParseFloat(failure.header.Get("Retry-After-Ms"), 64); err == nil {
		return seconds(ms / 1000), failure.passing()
	}
	after := failure.header.Get("Retry-After")
	if s, err := strconv.ParseFloat(after, 64); err == nil {
		return seconds(s), failure.passing()
	}
	if date, err := http.ParseTime(after); err == nil {
		return time.Until(date), failure.passing()
	}
	return backoff, failure.passing()
}

// seconds is capped, so that a huge number cannot overflow into no wait at all.
func seconds(s float64) time.Duration { return time.Duration(min(s, 86400) * float64(time.Second)) }

// wait reports false, at once, if the delay would outlast ctx: the person can be asked sooner.
func wait(ctx context.Context, delay time.Duration) bool {
	if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) <= delay {
		return false
	}
	select {
	case <-ctx.Done():
		return false
	case <-time.After(delay):
		return true
	}
}
