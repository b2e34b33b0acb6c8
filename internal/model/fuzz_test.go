package model_test

import (
	"context"
	"encoding/json"
	"testing"
	"time"
)

// FuzzReply checks that no reply crashes a provider, and that neither a failure nor a damaged body yields an answer.
func FuzzReply(f *testing.F) {
	for _, a := range apis() {
		f.Add(a.answer, true)
		f.Add(a.answer, false)
		f.Add(a.refusal, true)
		f.Add(a.tooLarge, false)
	}
	f.Fuzz(func(t *testing.T, body string, ok bool) {
		status := 400
		if ok {
			status = 200
		}
		for name, a := range apis() {
			m, _ := a.serve(t, always(status, body))
			ctx, cancel := context.WithTimeout(t.Context(), 190*time.Millisecond) // too short for a retry
			got, err := m.Complete(ctx, question())
			cancel()
			if err == nil && (!ok || !json.Valid([]byte(body))) || err != nil && got.Text != "" {
				t.Errorf("%s: got %q, %v", name, got.Text, err)
			}
		}
	})
}
