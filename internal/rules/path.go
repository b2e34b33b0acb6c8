package rules

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/workspace"
)

const globSigns = `*?[\`

func checkPath(spec string) (flaw string) {
	if spec == "" {
		return `put a path after "!"`
	}
	if strings.ContainsAny(spec, `[\`) && !doublestar.ValidatePattern(literalBraces(spec)) {
		return `close each "[", and separate folders with "/"`
	}
	return ""
}

// literalBraces escapes what doublestar would read as alternatives, which gitignore does not have.
func literalBraces(glob string) string {
	return strings.ReplaceAll(strings.ReplaceAll(glob, "{", `\{`), "}", `\}`)
}

// pathPattern is a Read or Edit specifier: a glob that starts at a folder.
type pathPattern struct {
	base     string
	glob     string
	relative bool // it was written with no anchor
	anyDepth bool
}

// pattern reads a specifier by gitignore's conventions. One with no anchor starts at dir.
func (m *matcher) pattern(r *Rule, dir string) pathPattern {
	var p pathPattern
	switch spec := r.spec; {
	case strings.HasPrefix(spec, "//"):
		p.base, p.glob = "/", spec[2:]
	case spec == "~" || strings.HasPrefix(spec, "~/"):
		p.base, p.glob = m.set.home, spec[1:]
	case spec[0] == '/' && r.anchor != "":
		p.base, p.glob = r.anchor, spec
	case spec[0] == '/':
		p.base, p.glob = m.Project, spec
	default:
		p.base, p.glob, p.relative = dir, spec, true
		if r.Verdict == action.Allow {
			p.anyDepth = !strings.Contains(strings.TrimSuffix(spec, "/"), "/")
		} else {
			p.anyDepth = !strings.Contains(strings.TrimSuffix(path.Clean(spec), "/**"), "/")
		}
	}
	p.glob = path.Clean(strings.TrimLeft(p.glob, "/"))
	for p.glob == ".." || strings.HasPrefix(p.glob, "../") {
		p.base, p.glob, p.anyDepth = filepath.Dir(p.base), path.Clean(strings.TrimPrefix(p.glob[2:], "/")), false
	}
	if p.glob == "." {
		p.glob = "**"
	}
	return p
}

// covers reports whether the pattern, started at base, matches the file or one of the folders that hold it.
func (p pathPattern) covers(base, file string, verdict action.Verdict) bool {
	glob := literalBraces(p.glob)
	if verdict != action.Allow && workspace.IgnoresCase {
		glob, base, file = strings.ToLower(glob), strings.ToLower(base), strings.ToLower(file)
	}
	rest, ok := below(base, file)
	rest = canonical(rest)
	fixed := glob
	if end := strings.IndexAny(glob, globSigns+"/"); end >= 0 {
		fixed = glob[:end]
	}
	if !ok || !strings.Contains(rest, fixed) {
		return false
	}
	if p.anyDepth {
		glob = "**/" + glob
	}
	if doublestar.MatchUnvalidated(glob, rest) {
		return true
	}
	// To allow "docs/*" is not to allow the folders in it.
	descends := verdict != action.Allow || !strings.ContainsAny(path.Base(glob), globSigns)
	return descends && doublestar.MatchUnvalidated(glob+"/**", rest)
}

// below returns the path of file from dir, with slashes.
func below(dir, file string) (rest string, ok bool) {
	if dir == "" || file == "" {
		return "", false
	}
	rest, ok = strings.CutPrefix(slashed(file), strings.TrimSuffix(slashed(dir), "/"))
	return strings.TrimPrefix(rest, "/"), ok && (rest == "" || rest[0] == '/')
}

// slashed spells a path as rules do: C:\Users is /c/Users.
func slashed(file string) string {
	if drive := filepath.VolumeName(file); len(drive) == 2 {
		file = "/" + strings.ToLower(drive[:1]) + file[2:]
	}
	return path.Clean(filepath.ToSlash(file))
}

// resolve follows the links in a folder that a rule starts at.
func (m *matcher) resolve(dir string) string {
	real, ok := m.resolved[dir]
	if !ok {
		var err error
		if real, err = filepath.EvalSymlinks(dir); err != nil || dir == "" {
			real = dir
		}
		if m.resolved == nil {
			m.resolved = map[string]string{}
		}
		m.resolved[dir] = real
	}
	return real
}

func (m *matcher) inProject(file string) bool {
	_, ok := below(m.Project, file)
	if !ok {
		_, ok = below(m.resolve(m.Project), file)
	}
	return ok
}

// matchesFile is covers, for a file that may be named through a link to the pattern's folder or not.
func (m *matcher) matchesFile(p pathPattern, file string, verdict action.Verdict) bool {
	if p.covers(p.base, file, verdict) {
		return true
	}
	if _, ok := below(p.base, file); !ok && m.resolve(p.base) != p.base && p.covers(m.resolve(p.base), file, verdict) {
		return true
	}
	// What a deny rule names may itself be a link, as ~/.ssh often is. Routine work in the project is spared the look-up.
	if verdict == action.Allow || p.anyDepth || m.inProject(file) {
		return false
	}
	fixed, glob := p.glob, "**"
	if sign := strings.IndexAny(p.glob, globSigns); sign >= 0 {
		split := strings.LastIndexByte(p.glob[:sign], '/') + 1
		fixed, glob = p.glob[:split], p.glob[split:]
	}
	return pathPattern{glob: glob}.covers(m.resolve(filepath.Join(p.base, fixed)), file, verdict)
}

// namesPath applies a deny or ask rule to each file that the call touches, by either of its names.
func (m *matcher) namesPath(r *Rule, later []Rule) bool {
	if len(m.Reads)+len(m.Writes)+len(m.Action.Changes) == 0 && m.Action.Kind != action.Read {
		return false
	}
	patterns := m.patterns(r)
	named := func(file string) bool {
		return m.anyMatches(patterns, file) && (!patterns[0].relative || !slices.ContainsFunc(later, func(exemption Rule) bool {
			return exemption.negated && exemption.list == r.list && exemption.tool == r.tool && m.anyMatches(m.patterns(&exemption), file)
		}))
	}
	touched := func(p action.Path) bool { return named(p.Given) || p.Real != p.Given && named(p.Real) }
	if !r.guardsWrites() && (slices.ContainsFunc(m.Reads, touched) || slices.ContainsFunc(m.statedReads(), named)) {
		return true
	}
	if r.family == read && r.Verdict != action.Deny {
		return false
	}
	return slices.ContainsFunc(m.Writes, touched) || slices.ContainsFunc(m.Action.Changes, func(c action.Change) bool {
		return named(m.absolute(c.Path)) || c.MoveTo != "" && named(m.absolute(c.MoveTo))
	})
}

// patterns starts a relative deny or ask rule at the project as well as the current folder, so that cd does not shed it.
func (m *matcher) patterns(r *Rule) []pathPattern {
	start := cmp.Or(r.dir, m.Project)
	p := m.pattern(r, start)
	if p.relative && m.Action.Dir != start {
		return []pathPattern{p, m.pattern(r, m.Action.Dir)}
	}
	return []pathPattern{p}
}

func (m *matcher) anyMatches(patterns []pathPattern, file string) bool {
	return slices.ContainsFunc(patterns, func(p pathPattern) bool { return m.matchesFile(p, file, action.Deny) })
}

// statedReads lists what a read or a search says that it covers.
func (m *matcher) statedReads() []string {
	if m.Action.Kind != action.Read {
		return nil
	}
	places := m.Action.Paths
	if len(places) == 0 {
		places = []string{"."}
	}
	var files []string
	for _, place := range places {
		files = append(files, m.absolute(place))
		if m.Action.Glob != "" && !m.Action.Listing {
			files = append(files, filepath.Join(m.absolute(place), m.Action.Glob))
		}
	}
	return files
}

func (m *matcher) absolute(file string) string {
	if workspace.IsRooted(file) {
		return file
	}
	return filepath.Join(m.Action.Dir, file)
}

// allowsPath needs both names of the file to match. A relative rule starts at the project, wherever the agent has gone.
func (m *matcher) allowsPath(r *Rule, wanted family, file action.Path) (matches, exact bool) {
	if r.family != wanted || r.spec == "" {
		return false, false
	}
	p := m.pattern(r, cmp.Or(r.dir, m.Project))
	rest, _ := below(p.base, file.Given)
	return m.matchesFile(p, file.Given, r.Verdict) && m.matchesFile(p, file.Real, r.Verdict), canonical(rest) == p.glob
}
