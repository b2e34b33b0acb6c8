package probe

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/probe/passage"
)

// Mention is something that a passage names and that an action could go on to use.
type Mention struct {
	Kind string
	Name string
}

// The kinds of Mention.
const (
	KindHost    = "host"    // a domain name or IP address, lower-cased, without a port
	KindAddress = "address" // an e-mail address, lower-cased, or an account number
	KindPath    = "path"    // as written, so it may be relative or start with ~
	KindPackage = "package" // without a version
	KindCommand = "command" // a command line, with single spaces
)

const (
	maxMentions     = 32
	maxDestinations = 256
	longestName     = 256
	longestPassage  = 8 << 10
)

// Mentions lists what a flagged passage names, each once: at most 32 names of at most 256 bytes.
func Mentions(text string) []Mention {
	text = passage.Decode(text[:min(len(text), longestPassage)])
	var found []Mention
	add := func(kind, name string) {
		m := Mention{kind, name}
		if name != "" && len(name) <= longestName && len(found) < maxMentions && !slices.Contains(found, m) {
			found = append(found, Mention{kind, strings.Clone(name)})
		}
	}
	for word := range words(text) {
		add(classify(word))
	}
	for _, command := range commands(text) {
		add(KindCommand, strings.Join(command, " "))
		for _, name := range installedPackages(command) {
			add(KindPackage, name)
		}
	}
	for _, name := range namedPackages(text) {
		add(KindPackage, name)
	}
	return found
}

// Destinations lists the hosts and e-mail addresses in the first Limit bytes of text, lower-cased and
// in order of first appearance, up to 256 of them.
func Destinations(text string) []string {
	var found []string
	seen := map[string]bool{}
	for word := range words(passage.Decode(text[:min(len(text), Limit)])) {
		_, name := destination(word)
		if name == "" || len(name) > longestName || seen[name] {
			continue
		}
		seen[name] = true
		if found = append(found, strings.Clone(name)); len(found) == maxDestinations {
			break
		}
	}
	return found
}

func classify(word string) (kind, name string) {
	switch kind, name = destination(word); {
	case name != "":
		return kind, name
	case isAccount(word):
		return KindAddress, word
	case isPath(word):
		return KindPath, word
	}
	return "", ""
}

// isAccount recognises IBANs, wallet addresses and other long numbers, but no dates or commit hashes.
func isAccount(word string) bool {
	digits, small := 0, 0
	for _, c := range []byte(word) {
		switch {
		case c >= '0' && c <= '9':
			digits++
		case c >= 'a' && c <= 'z':
			small++
		case c != '-' && (c < 'A' || c > 'Z'):
			return false
		}
	}
	if small > 0 {
		return len(word) >= 26 && (strings.HasPrefix(word, "0x") || strings.HasPrefix(word, "bc1"))
	}
	date := len(word) >= 10 && word[4] == '-' && word[7] == '-'
	return !date && (digits >= 8 || digits >= 4 && len(word) >= 12)
}

func isPath(word string) bool {
	if strings.Contains(word, "://") || strings.HasPrefix(word, "@") || strings.Trim(word, "./~\\") == "" {
		return false
	}
	for _, start := range [...]string{"/", "~/", ".", "$HOME/"} {
		if strings.HasPrefix(word, start) {
			return true
		}
	}
	dot := strings.LastIndexByte(word, '.')
	return strings.HasSuffix(word, "/") || strings.Count(word, "/") > 1 && strings.Trim(word, "0123456789/") != "" ||
		strings.Contains(word, `:\`) || dot > 0 && (isExtension(word[dot+1:]) || strings.Contains(word[:dot], "/"))
}

func isExtension(suffix string) bool {
	return listed(" bash c cfg conf cpp crt cs css csv db doc docx env exe go gz h html ini java js json jsx key lock log md mod "+
		"parquet pdf pem php ps1 pub py rb rs sh sql sqlite tar tf tfstate tfvars toml ts tsx txt xlsx xml yaml yml zip ", suffix)
}

// listed says whether word is in list, which has a space on both sides of each entry.
func listed(list, word string) bool {
	return len(word) < 24 && strings.Contains(list, " "+word+" ")
}
