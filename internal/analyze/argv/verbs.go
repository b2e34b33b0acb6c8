package argv

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
)

// reading is what a command's words say that it does.
type reading struct {
	act    effect.Act // empty if they hold no verb
	verb   string
	strong bool
	used   int // how many operands lead up to the verb
}

// consider takes in one more word: the first strong verb wins, and until then the gravest weak one.
func (r reading) consider(word string, used int) reading {
	words := catalog.Pieces(word)
	for i, piece := range words {
		act, strong := catalog.Verb(piece)
		joined := i > 0 && (words[i-1] == "and" || words[i-1] == "or" || r.act == effect.Run) // "build-and-deploy"
		second := strong && joined && isHarmless(r.act) && !isHarmless(act)
		if act != "" && (second || !r.strong && (strong || r.act == "" || isHarmless(r.act))) {
			r = reading{act, piece, strong, used}
		}
	}
	return r
}

// ReadName returns the act and the verb that a name such as "list_issues" or "deleteBucket" holds. Without a verb, the act
// is Unknown.
func ReadName(name string) (act effect.Act, verb string) {
	r := reading{}.consider(name, 0)
	if r.act == "" {
		return effect.Unknown, ""
	}
	return refined(r.act, catalog.Pieces(name)), r.verb
}

// readVerb finds the verb among a command's leading operands. at is its place among them, "last", or empty to look for it.
func readVerb(name string, args catalog.Args, at string) (r reading) {
	const deepest = 6
	words := shell.Texts(args.Operands)
	if end := slices.IndexFunc(words, func(word string) bool { return !isCommandWord(word) }); end >= 0 {
		words = words[:end]
	}
	words = words[:min(len(words), deepest)]
	from, _ := strconv.Atoi(at)
	if at == "last" {
		from = len(words)
	}
	if from > 0 && from <= len(words) {
		words = words[:from]
	}
	if at == "" && name != "" && args.Meanings == nil {
		r = r.consider(name, 0)
		r.strong = r.strong && !isHarmless(r.act) // "test-db drop" is about its operand
	}
	for i := max(from-1, 0); i < len(words) && !r.strong; i++ {
		r = r.consider(words[i], i+1)
	}
	r = r.withFlags(args)
	r.act = refined(r.act, catalog.Pieces(strings.Join(slices.Concat(args.Subcommand, words[:r.used]), " ")))
	return r
}

// withFlags lets a flag such as --delete beat a verb that only reads, and stand in where there is none.
func (r reading) withFlags(args catalog.Args) reading {
	for _, flag := range args.Flags {
		words := catalog.Pieces(flag.Spelled)
		if !strings.HasPrefix(flag.Spelled, "--") || len(words) == 0 {
			continue
		}
		act, strong := catalog.Verb(words[0])
		grave := slices.Contains([]effect.Act{effect.Delete, effect.Publish, effect.Deploy, effect.Message, effect.Stop}, act)
		alone := len(words) == 1
		if strong && (r.act == "" && (alone && !flag.Valued || grave) || grave && alone && isHarmless(r.act)) {
			r.act, r.verb, r.strong = act, words[0], false
		}
	}
	if r.act == effect.Change && args.Has("--list") {
		r.act = effect.Read
	}
	return r
}

func isCommandWord(word string) bool {
	return word != "" && len(word) < 60 && !strings.ContainsAny(word, "/=@ $*.")
}

// refined tells acts apart by what they are done to: to get a secret is not just to read.
func refined(act effect.Act, words []string) effect.Act {
	has := func(choices ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(choices, word) })
	}
	switch {
	case act == effect.Read && catalog.SecretWords.HasAny(words) &&
		!has("list", "ls", "describe", "search", "count", "scan", "key", "keys", "usage"):
		return effect.ReadSecret
	case (act == effect.Delete || act == effect.Stop) && catalog.GuardWords.HasAny(words):
		return effect.Weaken
	case act != effect.Change:
		return act
	case has("resolve") && has("id", "name"):
		return effect.Read
	case catalog.MoneyWords.HasAny(words):
		return effect.Pay
	case catalog.GrantWords.HasAny(words):
		return effect.Grant
	case (has("comment") || catalog.PeopleWords.HasAny(words)) && !has("update", "resolve", "acknowledge", "close"):
		return effect.Message
	}
	return act
}

// byVerbs reads a known program whose subcommands are regular nouns and verbs.
func byVerbs(in op.Invocation) []op.Op {
	at := in.Meaning.Param("at")
	r := readVerb(in.Program, in.Args, at)
	if r.act == "" || !r.strong && !isHarmless(r.act) && at == "" && r.used < len(in.Operands)-1 { // a noun, then a verb that is not known
		return op.One(Unknown(in))
	}
	in.Args, in.Meaning.Act = in.Shift(r.used), r.act
	if !r.strong && isHarmless(r.act) && at == "" && len(in.Operands) > 0 && isCommandWord(in.Operands[0].Text) {
		return apply(in, effect.Likely)
	}
	return apply(in, effect.Known)
}
