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

// An event takes about ten times its size in memory, and a shell command up to 150 times while it is analysed. So both
// are admitted by bytes. Usual ones pass by number alone, and never queue behind large ones.
const (
	smallEvent, eventBytes     = 16 << 10, host.MaxPayload * 3 / 2
	smallCommand, commandBytes = 1 << 10, 512 << 10

	// How long an event waits for room, and for its turn, before it is told that the server is busy.
	roomTime = 5 * time.Second
	turnTime = time.Second
)

// room bounds the sum of some sizes. One that is over the bound has the room to itself.
type room struct {
	what        string
	free, bound int64 // a size up to free takes no room
	patience    time.Duration
	taken       *semaphore.Weighted
}

func newRoom(what string, free, bound int64, patience time.Duration) room {
	return room{what, free, bound, patience, semaphore.NewWeighted(bound)}
}

// enter waits until a size fits. The caller must then call leave.
func (r room) enter(ctx context.Context, size int64) (leave func(), err error) {
	if size <= r.free {
		return func() {}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, r.patience)
	defer cancel()
	if size = min(size, r.bound); r.taken.Acquire(ctx, size) != nil {
		return nil, fmt.Errorf("the server is busy with %d %s: send this one again", r.bound, r.what)
	}
	return func() { r.taken.Release(size) }, nil
}

// admission bounds the work under way.
type admission struct{ bodies, turns, commands room }

func newAdmission(concurrency int) admission {
	return admission{
		bodies:   newRoom("bytes of events", smallEvent, eventBytes, roomTime),
		turns:    newRoom("events", 0, int64(concurrency), turnTime),
		commands: newRoom("bytes of commands", smallCommand, commandBytes, roomTime),
	}
}

// enter waits until an event of a size may be read.
func (a admission) enter(ctx context.Context, size int64) (leave func(), err error) {
	leaveBodies, err := a.bodies.enter(ctx, size)
	if err != nil {
		return nil, err
	}
	leaveTurns, err := a.turns.enter(ctx, 1)
	if err != nil {
		leaveBodies()
		return nil, err
	}
	return func() {
		leaveTurns()
		leaveBodies()
	}, nil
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
