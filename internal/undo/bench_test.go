//go:build unix

package undo

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// distinctFiles bounds the objects that git has to write for a large repository.
const distinctFiles = 5000

func (s *site) fill(folder string, files int) {
	for i := range files {
		s.write(fmt.Sprintf("%s/%d/%d/file%d.go", folder, i/1000, i/20, i), strings.Repeat(strconv.Itoa(i%distinctFiles), 100))
	}
}

func processorTime() (total time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		_ = syscall.Getrusage(who, &usage)
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total
}

// BenchmarkTurn saves a repository with 50 untracked files and one that has changed since the last turn.
func BenchmarkTurn(b *testing.B) {
	for _, files := range []int{1000, 100_000} {
		b.Run(strconv.Itoa(files), func(b *testing.B) {
			s := newSite(b)
			s.fill("src", files)
			time.Sleep(time.Second) // git reads again the files that are as young as its index
			s.git("add .")
			s.git("commit -qm all")
			s.fill("notes", 50)
			s.turn()
			began := processorTime()
			for b.Loop() {
				s.write("main.go", s.origin().ID)
				if save := s.turn(); save.Files != 51 {
					b.Fatalf("%d files were saved", save.Files)
				}
			}
			b.ReportMetric(float64((processorTime()-began).Milliseconds())/float64(b.N), "cpu-ms/op")
		})
	}
}

// BenchmarkCopy saves files that the store has never seen. Its memory is all that the process has taken from the
// system, so run one size at a time.
func BenchmarkCopy(b *testing.B) {
	for _, c := range []struct{ files, size int }{{2, 100_000_000}, {2000, 100_000}, {maxEntries - 1000, 4000}} {
		b.Run(fmt.Sprintf("%dx%d", c.files, c.size), func(b *testing.B) {
			s, random := newSite(b), rand.NewChaCha8([32]byte{})
			for i := range c.files {
				name := fmt.Sprintf("data/%d/%d", i/100, i)
				s.write(name, "")
				file, err := os.Create(s.at(name))
				s.must(err)
				_, err = io.CopyN(file, random, int64(c.size))
				s.must(errors.Join(err, file.Close()))
			}
			b.SetBytes(int64(c.files * c.size))
			var spent time.Duration
			for b.Loop() {
				s.State = b.TempDir()
				began := processorTime()
				if save := s.stake("data"); save.Files != c.files {
					b.Fatalf("%d files were saved, and not %v", save.Files, save.Skipped)
				}
				spent += processorTime() - began
			}
			s.stake("data") // a second save also holds what the first one knew
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.Sys)/1e6, "memory-MB")
			b.ReportMetric(float64(b.N*c.files*c.size)/1e6/spent.Seconds(), "MB/cpu-s")
		})
	}
}

// BenchmarkGrowth measures what 200 turns add to the store, when each changes one of 5,000 untracked files.
func BenchmarkGrowth(b *testing.B) {
	s := newSite(b)
	s.fill("notes", 5000)
	for b.Loop() {
		s.State = b.TempDir()
		s.turn()
		before := s.storeSize()
		for turn := range 200 {
			i := turn * 25
			s.write(fmt.Sprintf("notes/%d/%d/file%d.go", i/1000, i/20, i), strings.Repeat(s.origin().ID, 400))
			s.turn()
		}
		b.ReportMetric(float64(s.storeSize()-before)/1e6, "added-MB")
	}
}
