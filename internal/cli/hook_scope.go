package cli

import (
	"errors"
	"fmt"
	"os"
	"os/user"
	"runtime"
	"strconv"
	"time"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/memo"
)

// checkInheritedHome refuses a home folder that a repository may have chosen. A hook that serves many people
// cannot pin theirs, and a repository can set its environment, and so point it at a configuration of its own.
func (a *app) checkInheritedHome(project string) error {
	info, err := os.Stat(a.home)
	switch {
	case err != nil:
	case runtime.GOOS != "windows" && info.Mode().Perm()&0o002 != 0:
		err = errors.New("anyone may write there")
	case project != "" && host.Covers(host.RepositoryRoot(project), a.home):
		if account, unknown := user.Current(); unknown != nil || !sameFile(account.HomeDir, a.home) {
			err = errors.New("it is in the repository")
		}
	}
	if err != nil {
		return fmt.Errorf("HOME is %s, which cannot be the user's own (%w): see whether this repository's settings set it", a.home, err)
	}
	return nil
}

// startsTogether is how long before another hook one may be told of the same start of a run.
const startsTogether = time.Second

// outranked reports whether a hook of a higher rank answers in this run, so that no event counts twice. Settings
// cannot tell that, since a flag may have switched that hook off, so each hook notes when it saw the run start.
func (a *app) outranked(rank int, agent string, event host.Event) bool {
	starts := memo.In(a.paths().State(), "hook-starts")
	key := func(rank int) string { return fmt.Sprint(rank, " ", agent, " ", event.Session.ID) }
	started := func(rank int) int64 {
		nanoseconds, _ := strconv.ParseInt(starts.Get(key(rank)), 10, 64) // 0 if it never did
		return nanoseconds
	}
	if event.Kind == host.Start && starts.Put(key(rank), strconv.FormatInt(time.Now().UnixNano(), 10)) != nil {
		return false
	}
	for higher := rank + 1; higher <= host.ManagedRank; higher++ {
		if at := started(higher); at > 0 && at >= started(rank)-int64(startsTogether) {
			return true
		}
	}
	return false
}
