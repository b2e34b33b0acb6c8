// Package catalog is what the gate knows of programs, as data. Only the entry of the program at hand is parsed.
//
// The files in programs/ hold one section for each program:
//
//	[ kubectl oc ]                 its names
//	about: n.compute k8s           words, or senses of package prose, by which people refer to it
//	values: -n -o                  flags that take a value; an unlisted long flag is taken to have one
//	switches: --wait               flags that take none
//	scope: -n --context            flags whose value says where it acts
//	names: -n                      short flags whose value is what it acts on
//	dry: --check                   flags that make it change nothing, besides --dry-run
//	place: remote                  where its acts land unless a line says otherwise
//	get secret* -o = read-secret   a pattern and its meaning; the first line that matches wins
//
// A pattern's words match the leading operands in order, and its flags match anywhere; "|" separates
// alternatives, "*" is a wildcard, "…" skips any operands, and "--flag=value" tests a value. The empty pattern
// matches everything. When no line matches, the command is read by its verbs (see Reading).
//
// A meaning is an act of package effect, or "verbs" for the general reading, or "@name" for code in package
// analyze. After it may come:
//
//	remote, local, project, system, elsewhere, scratch, database, forge       where it lands
//	files, package, process, ticket, host, recipient, safeguard, credential   what its operands are
//	volume        it takes stored data with it          script   its first operand is a script that it runs
//	bare          its operands are not targets          first    only the first operand is
//	starts        it starts or creates what it names    skip=N   N operands come before a wrapped command
//	+forced +unchecked +bulk +public +production +privileged
//	~word         another verb for it                   :word    another word for what it is about
package catalog

import (
	_ "embed"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gardefou/gardefou/internal/effect"
)

// The commonest programs come first, since a lookup scans the files in order.
var (
	//go:embed programs/shell.txt
	shellPrograms string
	//go:embed programs/build.txt
	buildPrograms string
	//go:embed programs/forge.txt
	forgePrograms string
	//go:embed programs/system.txt
	systemPrograms string
	//go:embed programs/data.txt
	dataPrograms string
	//go:embed programs/cloud.txt
	cloudPrograms string
)

func files() [6]string {
	return [...]string{shellPrograms, buildPrograms, forgePrograms, systemPrograms, dataPrograms, cloudPrograms}
}

// Program is one section of the catalog.
type Program struct {
	About, Values, Switches, Scope, Names, Dry []string
	Place                                      string

	lines []string
}

// Meaning is what a line says a command does.
type Meaning struct {
	Act          effect.Act // empty if Handler is set, or for the general reading
	Handler      string
	Place        string
	Operands     string
	Bare, First  bool
	Starts       bool
	Skip         int
	Aggravations []effect.Aggravation
	Verbs        []string
	Topics       []string
}

var programs sync.Map // name to *Program

// Lookup returns a program's section, or nil.
func Lookup(name string) *Program {
	if found, ok := programs.Load(name); ok {
		return found.(*Program)
	}
	for _, text := range files() {
		if body, found := section(text, name); found {
			program := parse(body)
			programs.Store(name, program)
			return program
		}
	}
	return nil
}

// section returns the lines under the heading that lists a name.
func section(text, name string) (string, bool) {
	if name == "" || strings.ContainsAny(name, " \n") {
		return "", false
	}
	for at := 0; ; at++ {
		found := strings.Index(text[at:], " "+name+" ")
		if found < 0 {
			return "", false
		}
		at += found
		if text[strings.LastIndexByte(text[:at], '\n')+1] == '[' {
			_, body, _ := strings.Cut(text[at:], " ]")
			body, _, _ = strings.Cut(body, "\n[ ")
			return body, true
		}
	}
}

func parse(body string) *Program {
	p := &Program{}
	for line := range strings.Lines(body) {
		directive, rest, _ := strings.Cut(line, ": ")
		switch directive {
		case "about":
			p.About = strings.Fields(rest)
		case "values":
			p.Values = strings.Fields(rest)
		case "switches":
			p.Switches = strings.Fields(rest)
		case "names":
			p.Names = strings.Fields(rest)
		case "scope":
			p.Scope = strings.Fields(rest)
		case "dry":
			p.Dry = strings.Fields(rest)
		case "place":
			p.Place = strings.TrimSpace(rest)
		default:
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
				p.lines = append(p.lines, line)
			}
		}
	}
	return p
}

// Match returns the meaning of a command, and how many leading operands its pattern accounts for.
// hasFlag says whether the command has a flag that matches a pattern.
func (p *Program) Match(operands []string, hasFlag func(pattern string) bool) (meaning Meaning, used int) {
	for _, line := range p.lines {
		pattern, rest := cutLine(line)
		if n, ok := matches(pattern, operands, hasFlag); ok {
			meaning, _ = ParseMeaning(rest) // the tests check every line
			used = n
			break
		}
	}
	if meaning.Place == "" {
		meaning.Place = p.Place
	}
	return meaning, used
}

func cutLine(line string) (pattern, meaning string) {
	if meaning, empty := strings.CutPrefix(line, "= "); empty {
		return "", meaning
	}
	pattern, meaning, _ = strings.Cut(line, " = ")
	return pattern, meaning
}

func matches(pattern string, operands []string, hasFlag func(string) bool) (used int, ok bool) {
	skipping := false
	for word := range strings.FieldsSeq(pattern) {
		switch {
		case word == "…":
			skipping = true
		case word[0] == '-':
			if !slices.ContainsFunc(strings.Split(word, "|"), hasFlag) {
				return 0, false
			}
		default:
			for skipping && used < len(operands) && !Fits(word, operands[used]) {
				used++
			}
			if used == len(operands) || !Fits(word, operands[used]) {
				return 0, false
			}
			used, skipping = used+1, false
		}
	}
	return used, true
}

// Fits reports whether a word matches any alternative of a pattern. A wildcard spans slashes.
func Fits(pattern, word string) bool {
	for alternative := range strings.SplitSeq(pattern, "|") {
		if alternative == word {
			return true
		}
		if strings.ContainsAny(alternative, "*?") {
			if ok, _ := path.Match(strings.ReplaceAll(alternative, "/", "\x00"), strings.ReplaceAll(word, "/", "\x00")); ok {
				return true
			}
		}
	}
	return false
}

// ParseMeaning reads the part of a line after the equals sign.
func ParseMeaning(text string) (m Meaning, err error) {
	head, rest, _ := strings.Cut(strings.TrimSpace(text), " ")
	if handler, ok := strings.CutPrefix(head, "@"); ok {
		m.Handler = handler
	} else if head != "verbs" {
		if m.Act = effect.Act(head); !slices.Contains(effect.Acts(), m.Act) {
			return Meaning{Act: effect.Unknown}, fmt.Errorf("unknown act %q", head)
		}
	}
	for word := range strings.FieldsSeq(rest) {
		switch word {
		case "remote", "local", "project", "system", "elsewhere", "scratch", "database", "forge":
			m.Place = word
		case "files", "package", "process", "ticket", "host", "recipient", "safeguard", "credential", "volume", "script":
			m.Operands = word
		case "bare":
			m.Bare = true
		case "first":
			m.First = true
		case "starts":
			m.Starts = true
		case "+forced", "+public", "+production", "+privileged":
			m.Aggravations = append(m.Aggravations, effect.Aggravation(word[1:]))
		case "+unchecked":
			m.Aggravations = append(m.Aggravations, effect.Unchecked)
		case "+bulk":
			m.Aggravations = append(m.Aggravations, effect.Bulk)
		default:
			if count, ok := strings.CutPrefix(word, "skip="); ok {
				m.Skip, err = strconv.Atoi(count)
			} else if word[0] == '~' {
				m.Verbs = append(m.Verbs, word[1:])
			} else if word[0] == ':' {
				m.Topics = append(m.Topics, word[1:])
			} else {
				return Meaning{Act: effect.Unknown}, fmt.Errorf("unknown word %q", word)
			}
		}
	}
	return m, err
}
