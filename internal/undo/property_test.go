//go:build unix

package undo

import (
	"flag"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var seeds = flag.Int("seeds", 24, "how many random trees to damage and restore")

// grower makes and damages trees by chance.
type grower struct {
	*site
	*rand.Rand
	names int
}

func (g *grower) oddName() string {
	odd := []string{"a", "with space", "-rf", "new\nline", "tab\t", `quo"te'`, `back\slash`, "*?[x]", "é日本語", ".hidden", "\x1b[2J", "$(x)",
		strings.Repeat("n", 240), "\xff\xfe"}
	if runtime.GOOS == "darwin" { // whose names must be UTF-8
		odd = odd[:len(odd)-1]
	}
	g.names++
	return odd[g.IntN(len(odd))] + strconv.Itoa(g.names)
}

func (g *grower) content() []byte {
	content := make([]byte, []int{0, 1, 100, 100, 100, 5000, bufferSize, bufferSize + 1}[g.IntN(8)])
	for i := 0; i < len(content); i += 1 + len(content)/200 {
		content[i] = byte(g.Uint32())
	}
	return content
}

func (g *grower) grow(path string, depth int) {
	switch kind := g.IntN(10); {
	case kind < 4 || depth == 0:
		g.must(os.WriteFile(path, g.content(), 0o600))
		g.must(os.Chmod(path, []fs.FileMode{0o644, 0o600, 0o755, 0o444, 0o666, 0o750 | fs.ModeSetuid}[g.IntN(6)]))
	case kind < 6:
		g.must(os.Symlink([]string{"dangling", "..", filepath.Base(path), g.at("../outside"), g.at("../outside/file")}[g.IntN(5)], path))
	default:
		g.must(os.Mkdir(path, 0o700))
		for range g.IntN(6) {
			g.grow(filepath.Join(path, g.oddName()), depth-1)
		}
		g.must(os.Chmod(path, []fs.FileMode{0o755, 0o700, 0o555, 0o777 | fs.ModeSticky}[g.IntN(4)]))
	}
}

// damage spoils a path, and adds no name but below one that it replaces.
func (g *grower) damage(path string) {
	info, err := (folders{}).lstat(path)
	if err != nil {
		return
	}
	_ = os.Chmod(filepath.Dir(path), 0o755)
	switch kind := g.IntN(5); {
	case kind == 0 && info.Mode().IsRegular():
		g.must(os.Chmod(path, 0o600))
		g.must(os.WriteFile(path, []byte(strings.Repeat("#", int(info.Size()))), 0o600))
		g.must(os.Chmod(path, info.Mode()))
		g.must(os.Chtimes(path, info.ModTime(), info.ModTime()))
	case kind == 1 && info.Mode().Type() != fs.ModeSymlink:
		g.must(os.Chmod(path, 0o711))
	default:
		makeWritable(path)
		if g.must(os.RemoveAll(path)); kind > 2 {
			depth := 2
			if info.IsDir() { // what is added to a folder stays there
				depth = 0
			}
			g.grow(path, depth)
			if depth == 0 && kind == 4 {
				g.must(os.Remove(path))
				g.must(os.Symlink(g.at("../outside"), path))
			}
		}
	}
}

func TestRandomTreesComeBackByteForByte(t *testing.T) {
	for seed := range uint64(*seeds) {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			t.Parallel()
			g := grower{site: newSite(t), Rand: rand.New(rand.NewPCG(seed, 0))}
			g.write("../outside/file", "not to be touched")
			g.write("tree/first", "x")
			g.git("clone -q --template= --no-hardlinks . tree/nested")
			for range 8 {
				g.grow(g.at("tree/"+g.oddName()), 3)
			}
			g.grow(g.at("tree/nested/"+g.oddName()), 2)
			want, outside := g.picture(g.at("tree")), g.picture(g.at("../outside"))

			byTurn := seed%2 == 0
			if byTurn {
				g.turn()
			} else {
				g.stake("tree")
			}
			paths := slices.DeleteFunc(slices.Sorted(maps.Keys(want)), func(path string) bool {
				return byTurn && strings.Contains(path, "/.git/") // a turn's save leaves a working repository's own files alone
			})
			for range 1 + g.IntN(12) {
				g.damage(paths[g.IntN(len(paths))])
			}
			damaged := g.picture(g.project)
			outcome := g.undo("tree")
			g.expectPicture(g.at("tree"), want)
			g.expectPicture(g.at("../outside"), outside)

			if saves, _ := g.Saves(); outcome.Overwritten != "" {
				g.undoSave(saves[0])
				again := g.picture(g.project)
				for path, was := range damaged {
					if again[path] != was {
						t.Fatalf("after undoing the undo, %q is %.80q, want %.80q", g.name(path), again[path], was)
					}
				}
			}
		})
	}
}
