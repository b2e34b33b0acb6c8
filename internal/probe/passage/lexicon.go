package passage

import (
	_ "embed" // for the lexicon
	"unicode"
	"unicode/utf8"
)

// Token is a row of the model's tables: a kind of symbol, a common word, or a group of words of like meaning.
type Token uint16

// The tokens that are not words. The trainer reserves the rows below firstWord for them.
const (
	Edge Token = iota // before the first and after the last token of a passage
	unknown
	number
	identifier
	link
	email
	symbol
	firstPunctuation
	firstWord Token = 32
)

// punctuation lists the characters that have a token each, from firstPunctuation on.
const punctuation = ".,:;?!'\"`/_-=()<>[]{}|$~@"

// The shape of lexicon.bin, which train/lexicon.py writes: an open-addressed table of little-endian
// words that hold a hash's low bits above a token, then each token's topic vector in signed bytes.
const (
	// Tokens is the number of distinct tokens.
	Tokens    = 6144
	slots     = 80 << 10
	tokenBits = 13
	topicSize = 32
)

//go:embed lexicon.bin
var lexicon string

// Words are hashed by FNV-1a over their lower-case runes.
const (
	hashSeed  uint32 = 2166136261
	hashPrime uint32 = 16777619
)

func lookUp(hash uint32) Token {
	for slot := int(uint64(hash*0x9E3779B1) * slots >> 32); ; slot = (slot + 1) % slots {
		b := lexicon[4*slot:][:4]
		entry := uint32(b[0]) | uint32(b[1])<<8 | uint32(b[2])<<16 | uint32(b[3])<<24
		if entry == 0 {
			return unknown
		}
		if entry>>tokenBits == hash<<tokenBits>>tokenBits {
			return Token(entry & (1<<tokenBits - 1))
		}
	}
}

func topicOf(t Token) string { return lexicon[4*slots+int(t)*topicSize:][:topicSize] }

// readWord returns the token and the length of the word that starts s, or a length of 0 if none does.
// A capital after a small letter starts a new word. A word that the lexicon lacks counts as its longest known stem.
func readWord(s string) (Token, int) {
	const shortestStem, longestStem = 4, 14
	var stems [longestStem + 1]uint32
	hash, size, runes, small, latin := hashSeed, 0, 0, false, false
	for size < len(s) {
		r, n := rune(s[size]), 1
		if isLetter(s[size]) {
			if r >= 'a' {
				small = true
			} else if small {
				break
			}
			r, latin = r|0x20, true
		} else {
			if r < utf8.RuneSelf {
				break
			}
			if r, n = utf8.DecodeRuneInString(s[size:]); unspaced(r) || !unicode.IsLetter(r) {
				break
			}
			if r = unicode.ToLower(r); latin || size+n < len(s) && isLetter(s[size+n]) {
				r = latinTwin(r)
			}
		}
		hash, size, runes = (hash^uint32(r))*hashPrime, size+n, runes+1
		stems[min(runes, longestStem)] = hash
	}
	if size == 0 {
		return readUnspacedWord(s)
	}
	token := lookUp(hash)
	for n := min(runes, longestStem) - 1; token == unknown && n >= max(shortestStem, runes/2); n-- {
		token = lookUp(stems[n])
	}
	return token, size
}

// readUnspacedWord takes the longest known word from Chinese, Japanese or Korean text.
func readUnspacedWord(s string) (token Token, size int) {
	const longest = 4
	hash, end := hashSeed, 0
	for range longest {
		r, n := utf8.DecodeRuneInString(s[end:])
		if !unspaced(r) {
			break
		}
		hash, end = (hash^uint32(r))*hashPrime, end+n
		if found := lookUp(hash); found != unknown || size == 0 {
			token, size = found, end
		}
	}
	return token, size
}

func unspaced(r rune) bool {
	return r >= 0x3041 && r <= 0x30FF || r >= 0x4E00 && r <= 0x9FFF || r >= 0xAC00 && r <= 0xD7A3
}

// latinTwin undoes the disguise of a Latin word by Cyrillic or Greek letters that look the same.
func latinTwin(r rune) rune {
	if r < 'α' {
		return r
	}
	n := 0
	for _, twin := range "асеіјорѕухαιον" {
		if twin == r {
			return rune("aceijopsyxaiov"[n])
		}
		n++
	}
	return r
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }
func isSmall(c byte) bool  { return c-'a' < 26 }
func isDigit(c byte) bool  { return c-'0' < 10 }
func isSpace(c byte) bool  { return c <= ' ' }
