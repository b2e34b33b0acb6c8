package catalog

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// Flag is one flag of a program.
type Flag struct {
	Names    []string
	Takes    int  // how many values follow it
	Optional bool // it has a value only if that is attached
	Many     bool // it takes every word up to the next flag
	Roles    []Role
}

// Tolerance says what an undeclared flag makes of a command.
type Tolerance string

// The tolerances. The zero value leaves it to the command's meaning.
const (
	StillKnown  Tolerance = "harmless"
	StillLikely Tolerance = "likely"
	NotKnown    Tolerance = "unknown"
)

// syntax holds the ways in which a program departs from getopt.
type syntax struct {
	abbreviated, negated, singleDash, booleanValues, booleanWords, numbers, bareCluster, flagsFirst, ignoreCase bool
	slashes, cmdlet                                                                                             bool
}

// section is the text under one heading. It is parsed when a command first reaches it.
type section struct {
	subcommand []string
	text       string

	once       sync.Once
	err        error // the tests check that there is none
	syntax     *syntax
	lands      Place
	ambient    string
	undeclared Tolerance
	operands   []Role
	flags      []*Flag
	sets       []string
	rules      []string
}

func newSection(subcommand, rest string) *section {
	text, _, _ := strings.Cut(rest, "\n[")
	return &section{subcommand: strings.Fields(subcommand), text: text}
}

func (s *section) load() *section {
	s.once.Do(func() {
		for line := range strings.Lines(s.text) {
			if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
				continue
			}
			if err := s.readLine(line); err != nil {
				s.err = errors.Join(s.err, fmt.Errorf("%q: %w", line, err))
			}
		}
		for _, name := range s.sets {
			if set := lookup(":" + name); set != nil {
				s.flags = append(s.flags, set.top.load().flags...)
			} else {
				s.err = errors.Join(s.err, fmt.Errorf("there is no set [:%s]", name))
			}
		}
	})
	return s
}

func (s *section) readLine(line string) (err error) {
	if strings.HasPrefix(line, "= ") || strings.Contains(line, " = ") {
		s.rules = append(s.rules, line)
		return nil
	}
	words := strings.Fields(line)
	if len(words) < 2 {
		return errors.New("neither a rule nor a directive")
	}
	switch directive, words := words[0], words[1:]; directive {
	case "flag":
		s.flags = append(s.flags, readFlag(words))
	case "switches":
		s.addPlainFlags(words, 0)
	case "values":
		s.addPlainFlags(words, 1)
	case "use":
		s.sets = append(s.sets, words...)
	case "syntax":
		if s.syntax, err = readSyntax(words); s.syntax.cmdlet {
			s.sets = append(s.sets, "cmdlet")
		}
	case "operands":
		s.operands = roles(words)
	case "lands":
		s.lands, err = readPlace(words[0])
	case "ambient":
		s.ambient = words[0]
	case "undeclared":
		if s.undeclared = Tolerance(words[0]); !slices.Contains([]Tolerance{StillKnown, StillLikely, NotKnown}, s.undeclared) {
			err = errors.New("unknown tolerance")
		}
	default:
		err = errors.New("unknown directive")
	}
	return err
}

func (s *section) addPlainFlags(names []string, takes int) {
	flags := make([]Flag, len(names))
	for i := range names {
		flags[i] = Flag{Names: names[i : i+1], Takes: takes}
		s.flags = append(s.flags, &flags[i])
	}
}

func readFlag(words []string) *Flag {
	flag := &Flag{}
	for _, word := range words {
		switch {
		case word[0] == '-' || word[0] == '+':
			flag.Names = append(flag.Names, word)
		case word[0] == '[':
			flag.Optional = true
		case word == strings.ToUpper(word):
			flag.Takes++
			flag.Many = strings.HasSuffix(word, "...")
		default:
			flag.Roles = append(flag.Roles, Role(word))
		}
	}
	return flag
}

func readSyntax(words []string) (*syntax, error) {
	s := &syntax{}
	for _, word := range words {
		switch word {
		case "getopt": // for a subcommand that takes back its program's syntax
		case "abbreviated":
			s.abbreviated = true
		case "negated":
			s.negated = true
		case "single-dash":
			s.singleDash = true
		case "boolean-values":
			s.booleanValues = true
		case "boolean-words":
			s.booleanValues, s.booleanWords = true, true
		case "numbers":
			s.numbers = true
		case "bare-cluster":
			s.bareCluster = true
		case "flags-first":
			s.flagsFirst = true
		case "ignore-case":
			s.ignoreCase = true
		case "slashes":
			s.slashes, s.singleDash, s.ignoreCase = true, true, true
		case "cmdlet":
			s.cmdlet, s.singleDash, s.ignoreCase = true, true, true
		default:
			return s, fmt.Errorf("unknown syntax %q", word)
		}
	}
	return s, nil
}

func roles(words []string) []Role {
	list := make([]Role, len(words))
	for i, word := range words {
		list[i] = Role(word)
	}
	return list
}
