package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/server"
)

// BenchmarkServeMemory reports the server's peak memory while as many callers as it admits send events of one size.
func BenchmarkServeMemory(b *testing.B) {
	call := func(tool, field, text string) map[string]any {
		return map[string]any{"tool": tool, "input": map[string]string{"file_path": "a.txt", field: text}}
	}
	for _, kind := range []struct {
		name, unit string
		event      func(text string) map[string]any
	}{
		{"command", "echo a b; ", func(s string) map[string]any {
			return map[string]any{"event": "decide", "call": call("Bash", "command", s)}
		}},
		{"write", "some text ", func(s string) map[string]any {
			return map[string]any{"event": "decide", "call": call("Write", "content", s)}
		}},
		{"message", "Fix this. ", func(s string) map[string]any { return map[string]any{"event": "message", "text": s} }},
		{"result", "Read this. ", func(s string) map[string]any {
			return map[string]any{"event": "result", "call": call("Bash", "command", "cat a.txt"), "output": s}
		}},
	} {
		for _, size := range []int{15 << 10, 60 << 10, 1 << 20, host.MaxPayload - 1000} {
			b.Run(fmt.Sprintf("%s/%dKB", kind.name, size>>10), func(b *testing.B) {
				event := kind.event(strings.Repeat(kind.unit, size/len(kind.unit)))
				event["version"], event["project"], event["presence"] = 1, "/app", "chat"
				members, _ := json.Marshal(event)
				s := startServing(b, "")
				for b.Loop() {
					b.ReportMetric(float64(s.flood(members[1:])), "answered")
				}
				b.ReportMetric(s.peakMegabytes(), "peak-MB")
			})
		}
	}
}

// flood sends an event from every caller at once, each in its own run, and returns how many were not told to come back.
func (s served) flood(members []byte) int32 {
	var callers sync.WaitGroup
	var answered atomic.Int32
	for i := range server.DefaultConcurrency {
		callers.Go(func() {
			start := fmt.Sprintf(`{"run":"%d",`, i)
			request, _ := http.NewRequest("POST", s.url+"/v1/events", io.MultiReader(strings.NewReader(start), bytes.NewReader(members)))
			request.ContentLength = int64(len(start) + len(members))
			request.Header.Set("Authorization", "Bearer "+s.token)
			response, err := http.DefaultClient.Do(request)
			if err != nil {
				s.Error(err)
				return
			}
			defer response.Body.Close()
			if response.StatusCode == http.StatusOK {
				answered.Add(1)
			} else if response.StatusCode != http.StatusServiceUnavailable {
				s.Error(response.Status)
			}
		})
	}
	callers.Wait()
	return answered.Load()
}

func (s served) peakMegabytes() float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.pid))
	_, peak, found := strings.Cut(string(status), "VmHWM:")
	if !found {
		s.Fatal("no peak in the process's status: ", err)
	}
	kilobytes, _ := strconv.ParseFloat(strings.Fields(peak)[0], 64)
	return kilobytes / 1024
}
