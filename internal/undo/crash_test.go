//go:build unix

package undo

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/effect"
)

const homeVariable = "GARDEFOU_TEST_UNDO_HOME"

// child runs the present test again in another process, in which inChild returns the same site.
func (s *site) child() *exec.Cmd {
	cmd := exec.Command(os.Args[0], "-test.run=^"+s.Name()+"$")
	cmd.Env = append(os.Environ(), homeVariable+"="+s.home)
	return cmd
}

func inChild(t *testing.T) (*site, bool) {
	home := os.Getenv(homeVariable)
	return siteAt(t, home), home != ""
}

// expectSound checks that every save in the store has all its content, and returns how many there are.
func (s *site) expectSound() int {
	s.Helper()
	labels, err := s.labels()
	s.must(err)
	visited := map[string]bool{}
	for _, l := range labels {
		save, err := s.readSave(l)
		s.must(err)
		s.must(s.eachEntry(save, visited, func(e entry) {
			if e.mode.IsRegular() {
				s.must(s.copyObject(s.Context(), io.Discard, e.content, nil))
			}
		}))
	}
	return len(labels)
}

// The child saves, sweeps and restores without end, under a cap that makes it drop old saves all the time.
func TestAKillAtAnyPointLeavesEverySaveWhole(t *testing.T) {
	if s, ok := inChild(t); ok {
		s.Limits = config.Undo{MaxMB: 2}
		for i := 0; ; i++ {
			s.write("notes/large", strings.Repeat(s.origin().ID, 40_000))
			s.write("notes/small", s.origin().ID)
			s.stake("notes")
			s.write("notes/small", "spoilt")
			s.undo("notes/small")
			if i == 0 {
				fmt.Println("saved")
			}
		}
	}
	t.Parallel()
	s, chance := newSite(t), rand.New(rand.NewPCG(1, 1))
	s.write("notes/kept", "in every save")
	for range 30 {
		cmd := s.child()
		out, err := cmd.StdoutPipe()
		s.must(err)
		s.must(cmd.Start())
		line, _ := bufio.NewReader(out).ReadString('\n')
		time.Sleep(time.Duration(chance.IntN(20_000)) * time.Microsecond)
		s.must(cmd.Process.Kill())
		if _ = cmd.Wait(); line != "saved\n" || cmd.ProcessState.Exited() {
			t.Fatalf("the child did not save until it was killed: %q", line)
		}
		if s.expectSound() == 0 {
			t.Fatal("no save is left")
		}
		s.remove("notes")
		s.undo("notes/kept")
		s.holds("notes/kept", "in every save")
	}
	if s.storeSize() > 3_000_000 {
		t.Errorf("crashes have left %d bytes", s.storeSize())
	}
}

// A limit on the size of files makes writes fail halfway, as a full disk does.
func TestFailingWritesLeaveEarlierSavesWhole(t *testing.T) {
	if s, ok := inChild(t); ok {
		for _, limit := range []uint64{300_000, 150, 0} {
			s.must(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: limit, Max: limit}))
			save, err := s.SaveStakes(t.Context(), s.origin(), []effect.Stake{{Path: s.at("notes")}})
			if err == nil && len(save.Skipped) == 0 {
				t.Errorf("with files of at most %d bytes, the save claims to be whole", limit)
			}
		}
		return
	}
	t.Parallel()
	s := newSite(t)
	s.write("notes/a", "earlier")
	earlier := s.stake("notes")
	s.write("notes/a", "later")
	s.write("notes/large", strings.Repeat("x", 400_000))
	if out, err := s.child().CombinedOutput(); err != nil && !strings.Contains(string(out), "PASS") { // a coverage file may not fit
		t.Fatalf("%v\n%s", err, out)
	}
	s.expectSound()
	s.undoSave(earlier)
	s.holds("notes/a", "earlier")
}

// Each writer opens the lock for itself, so goroutines contend for it as processes do.
func TestRacingSavesShareATurnsAndKeepTheirOwn(t *testing.T) {
	s := newSite(t)
	const racers = 32
	var group sync.WaitGroup
	for i := range racers {
		s.write("notes/"+strconv.Itoa(i), strconv.Itoa(i))
	}
	want := s.picture(s.at("notes"))
	for i := range racers {
		group.Go(func() {
			_, turnErr := s.SaveTurn(t.Context(), Origin{ID: "shared"})
			_, err := s.SaveStakes(t.Context(), Origin{ID: strconv.Itoa(i)}, []effect.Stake{{Path: s.at("notes/" + strconv.Itoa(i))}})
			if err != nil || turnErr != nil {
				t.Error(turnErr, err)
			}
		})
	}
	if group.Wait(); s.expectSound() != racers+1 {
		t.Errorf("%d saves, want %d", s.expectSound(), racers+1)
	}
	s.remove("notes")
	s.undo("notes")
	s.expectPicture(s.at("notes"), want)
}
