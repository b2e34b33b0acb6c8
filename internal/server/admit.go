package server

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/gardefou/gardefou/internal/host"
)

// Judging an event takes about ten times its size in memory, so events are admitted by bytes as well as by number.
const (
	// smallEvent is the most that is admitted by number alone, so that usual events never queue behind large ones.
	smallEvent = 16 << 10
	// largeBytes is what the larger events under way may add up to.
	largeBytes = host.MaxPayload + host.MaxPayload/2

	// How long an event waits for room, and then for its turn, before it is told that the server is busy.
	roomTime = 5 * time.Second
	turnTime = time.Second
)

// admission bounds the events under way.
type admission struct {
	turns chan struct{} // holds a value for each
	room  *semaphore.Weighted
}

func newAdmission(concurrency int) admission {
	return admission{turns: make(chan struct{}, concurrency), room: semaphore.NewWeighted(largeBytes)}
}

// enter waits until an event of a size may be read and handled. The caller must then call leave.
func (a admission) enter(ctx context.Context, size int64) (leave func(), err error) {
	if size > smallEvent {
		waiting, cancel := context.WithTimeout(ctx, roomTime)
		defer cancel()
		if a.room.Acquire(waiting, size) != nil {
			return nil, fmt.Errorf("the server is busy with %d MB of events: send this one again", largeBytes>>20)
		}
	} else {
		size = 0
	}
	select {
	case a.turns <- struct{}{}:
		return func() {
			<-a.turns
			a.room.Release(size)
		}, nil
	case <-time.After(turnTime):
		a.room.Release(size)
		return nil, fmt.Errorf("the server is busy with %d events: send this one again", cap(a.turns))
	}
}

// sized returns a request's body with the most that will be read of it. One of unknown length counts as the largest,
// unless it turns out to be small.
func sized(w http.ResponseWriter, r *http.Request) (io.Reader, int64) {
	body := http.MaxBytesReader(w, r.Body, host.MaxPayload+1)
	if r.ContentLength >= 0 {
		return body, min(r.ContentLength, host.MaxPayload)
	}
	buffered := bufio.NewReaderSize(body, smallEvent+1)
	if start, _ := buffered.Peek(smallEvent + 1); len(start) <= smallEvent { // an error comes again with the next read
		return buffered, int64(len(start))
	}
	return buffered, host.MaxPayload
}
