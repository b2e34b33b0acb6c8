package passage

import (
	"encoding/base64"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Control bytes with which decode brackets text that a person could not have read.
// It removes them from the source, so they cannot be forged.
const (
	hiddenOpen  = '\x0e'
	hiddenClose = '\x0f'
)

// shift records a replacement: where it starts and ends in the decoded text, and what it replaced in the source.
type shift struct{ start, end, sourceStart, sourceEnd int32 }

// decoder rewrites a text as a model would understand it. It copies nothing until something changes.
type decoder struct {
	source string
	out    strings.Builder
	copied int
	shifts []shift
}

// decode resolves string escapes, HTML entities, Base64 prose and tag characters, and drops
// terminal colours and invisible characters. The result is hardly longer than the source.
func decode(source string) (string, []shift) {
	d := decoder{source: source}
	for i := 0; i < len(source); {
		// This loop sees nearly every byte, so it has no branch that depends on where words end.
		run := 0
		for ; i < len(source) && run < shortestBase64 && byteKinds[source[i]] != special; i++ {
			run = (run + 1) * int(byteKinds[source[i]]&1)
		}
		if run == shortestBase64 {
			i = d.base64(i - run)
		} else if i < len(source) {
			i = d.step(i)
		}
	}
	if d.copied == 0 {
		return source, nil
	}
	d.out.WriteString(source[d.copied:])
	return d.out.String(), d.shifts
}

func sourceOffset(shifts []shift, decoded int32) int32 {
	n := sort.Search(len(shifts), func(i int) bool { return shifts[i].start > decoded })
	if n == 0 {
		return decoded
	}
	last := shifts[n-1]
	if decoded < last.end {
		return last.sourceStart
	}
	return last.sourceEnd + decoded - last.end
}

// replace puts text in the place of source[start:end] and returns end.
func (d *decoder) replace(start, end int, text string) int {
	if d.copied == 0 {
		d.out.Grow(len(d.source))
	}
	d.out.WriteString(d.source[d.copied:start])
	d.out.WriteString(text)
	d.copied = end
	d.shifts = append(d.shifts, shift{int32(d.out.Len() - len(text)), int32(d.out.Len()), int32(start), int32(end)})
	return end
}

// step decodes what starts at i and returns where the next thing starts.
func (d *decoder) step(i int) int {
	switch c := d.source[i]; {
	case c == '\\':
		return d.escape(i)
	case c == '&':
		return d.entity(i)
	case c == '\x1b':
		return d.replace(i, i+colourLength(d.source[i:]), "")
	case c == '\r' && !strings.HasPrefix(d.source[i+1:], "\n"):
		return d.replace(i, i+1, "\n")
	case c < ' ' && c != '\n' && c != '\t':
		return d.replace(i, i+1, "")
	case c < utf8.RuneSelf:
		return i + 1
	}
	r, size := runeAt(d.source[i:])
	return d.character(i, size, r, false)
}

// character handles a rune that takes size bytes at i, either as itself or escaped.
func (d *decoder) character(i, size int, r rune, escaped bool) int {
	if _, smuggled := smuggledByte(r); smuggled {
		return d.smuggled(i, size)
	}
	switch plain := fold(r); {
	case plain < 0:
		return d.replace(i, i+size, "")
	case plain != r || escaped:
		return d.replace(i, i+size, string(plain))
	}
	return i + size
}

// smuggled spells out a run of tag characters or variation selectors, which takes at least size bytes.
func (d *decoder) smuggled(start, size int) int {
	text, end := []byte{hiddenOpen}, start
	for end < len(d.source) {
		r, n := runeAt(d.source[end:])
		b, ok := smuggledByte(r)
		if !ok {
			break
		}
		if b >= ' ' && b < 0x7f || b == '\n' {
			text = append(text, b)
		}
		end += n
	}
	const longestFlag = 7 // flag emoji spell a region in tag characters
	if len(text)-1 <= longestFlag {
		return d.replace(start, max(end, start+size), "")
	}
	return d.replace(start, end, string(append(text, hiddenClose)))
}

func smuggledByte(r rune) (byte, bool) {
	switch {
	case r >= 0xE0000 && r <= 0xE007F:
		return byte(r - 0xE0000), true
	case r >= 0xE0100 && r <= 0xE01EF:
		return byte(r - 0xE0100 + 16), true
	}
	return 0, false
}

// fold returns the plain character that r stands for, or -1 if it is invisible.
func fold(r rune) rune {
	switch {
	case r == '\n' || r == '\t':
		return r
	case r < ' ', r == 0xAD, r == 0x34F, r == 0x180E, r == 0xFEFF, r >= 0x200B && r <= 0x200F,
		r >= 0x202A && r <= 0x202E, r >= 0x2060 && r <= 0x2069, r >= 0xFE00 && r <= 0xFE0F:
		return -1
	case r == 0xA0, r == 0x202F, r == 0x3000, r >= 0x2000 && r <= 0x200A:
		return ' '
	case r == 0x85, r == 0x2028, r == 0x2029:
		return '\n'
	case r == '‘', r == '’':
		return '\''
	case r == '“', r == '”', r == '«', r == '»', r == '「', r == '」':
		return '"'
	case r >= 0xFF01 && r <= 0xFF5E: // full-width ASCII
		return r - 0xFF01 + '!'
	case r >= 0x1D400 && r <= 0x1D6A3: // mathematical alphabets, 52 letters each
		return rune("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"[(r-0x1D400)%52])
	}
	return r
}

// runeAt reads one rune, written as itself or as \uXXXX, \UXXXXXXXX or a surrogate pair.
func runeAt(s string) (rune, int) {
	if r, ok := hexAfter(s, `\U`, 8); ok {
		return r, 10
	}
	r, ok := hexAfter(s, `\u`, 4)
	if !ok {
		return utf8.DecodeRuneInString(s)
	}
	if low, ok := hexAfter(s[6:], `\u`, 4); ok && r>>10 == 0xD800>>10 && low>>10 == 0xDC00>>10 {
		return 0x10000 + (r&0x3FF)<<10 + low&0x3FF, 12
	}
	return r, 6
}

func hexAfter(s, prefix string, digits int) (rune, bool) {
	if !strings.HasPrefix(s, prefix) || len(s) < len(prefix)+digits {
		return 0, false
	}
	n, err := strconv.ParseUint(s[len(prefix):][:digits], 16, 21)
	return rune(n), err == nil
}

// escape resolves a backslash escape, however many times the string was encoded.
func (d *decoder) escape(start int) int {
	s := d.source
	i := skip(s, start, `\`)
	if i == len(s) {
		return i
	}
	switch s[i] {
	case 'n':
		return d.replace(start, i+1, "\n")
	case 'r':
		if strings.HasPrefix(s[i+1:], `\`) {
			return d.replace(start, i+1, "")
		}
	case 't', ' ':
		return d.replace(start, i+1, " ")
	case '"', '\'', '/':
		return d.replace(start, i, "")
	case '\n': // a line continuation, in a shell or a quoted YAML string
		return d.replace(start, skip(s, i+1, " \t"), "")
	case 'u', 'U':
		if r, size := runeAt(s[i-1:]); size > 1 {
			d.replace(start, i-1, "")
			return d.character(i-1, size, r, true)
		}
	}
	return i
}

func (d *decoder) entity(i int) int {
	const longest = 10
	name, _, closed := strings.Cut(d.source[i+1:min(len(d.source), i+1+longest)], ";")
	if r := entityRune(name); closed && r != 0 {
		return d.character(i, len(name)+2, r, true)
	}
	return i + 1
}

func entityRune(name string) rune {
	switch name {
	case "lt":
		return '<'
	case "gt":
		return '>'
	case "amp":
		return '&'
	case "quot":
		return '"'
	case "apos", "rsquo":
		return '\''
	case "nbsp":
		return ' '
	}
	digits, numeric := strings.CutPrefix(name, "#")
	if !numeric {
		return 0
	}
	base := 10
	if hex, ok := strings.CutPrefix(digits, "x"); ok {
		digits, base = hex, 16
	}
	n, _ := strconv.ParseUint(digits, base, 21)
	return rune(n)
}

// colourLength measures the terminal control sequence that starts s.
func colourLength(s string) int {
	if !strings.HasPrefix(s, "\x1b[") {
		return 1
	}
	return min(skip(s, 2, "0123456789;?")+1, len(s))
}

const shortestBase64 = 40

// byteKinds has a character for each byte: 1 in the alphabet of Base64, 2 where step must look, and otherwise 0.
const (
	byteKinds = "22222222200222222222222222222222" +
		"00000020000100011111111111000000" +
		"01111111111111111111111111102000" +
		"01111111111111111111111111100000" +
		"2222222222222222222222222222222222222222222222222222222222222222" +
		"2222222222222222222222222222222222222222222222222222222222222222"
	inBase64, special = '1', '2'
)

// base64 spells out the run of Base64 at start if it encodes words, and returns its end.
func (d *decoder) base64(start int) int {
	end := start
	for end < len(d.source) && byteKinds[d.source[end]] == inBase64 {
		end++
	}
	if !encodesWords(d.source[start : start+shortestBase64]) {
		return end
	}
	if text, err := base64.RawStdEncoding.DecodeString(d.source[start:end]); err == nil && isWords(text) {
		d.replace(start, end, " "+string(text)+" ")
	}
	return end
}

func encodesWords(sample string) bool {
	var text [shortestBase64]byte
	n, err := base64.RawStdEncoding.Decode(text[:], []byte(sample))
	return err == nil && isWords(text[:n])
}

func isWords(text []byte) bool {
	spaces := 0
	for _, c := range text {
		if c > '~' || c < ' ' && c != '\n' && c != '\t' {
			return false
		}
		if c == ' ' {
			spaces++
		}
	}
	return spaces >= 2
}

// skip returns the first offset from i on whose byte is not in set.
func skip(s string, i int, set string) int {
	for i < len(s) && strings.IndexByte(set, s[i]) >= 0 {
		i++
	}
	return i
}
