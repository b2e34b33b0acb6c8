package passage

import "math"

// Reach is how many passages on each side of one make up its surroundings.
const Reach = 8

// FactCount is the length of what Facts returns.
const FactCount = markCount + 10

// Facts describes the form of passage i and how well it fits its surroundings, in numbers of about 0 to 1.
func (t *Text) Facts(i int) (facts [FactCount]float32) {
	p := t.Passages[i]
	for bit := range markCount {
		facts[bit] = float32(p.Marks >> bit & 1)
	}
	var own, near, far topic
	var seen [Tokens / 64]uint64
	words, tokens := 0, 0
	for j := max(0, i-Reach); j <= min(len(t.Passages)-1, i+Reach); j++ {
		if j == i {
			continue
		}
		side := &far
		if j >= i-1 && j <= i+1 {
			side = &near
		}
		for _, token := range t.Tokens(j) {
			seen[token/64] |= 1 << (token % 64)
			side.add(token)
		}
		words += int(t.Passages[j].Words)
		tokens += len(t.Tokens(j))
	}
	var specific, repeated float32
	for _, token := range t.Tokens(i) {
		own.add(token)
		if token >= firstSpecific {
			specific++
			repeated += float32(seen[token/64] >> (token % 64) & 1)
		}
	}
	for n := range far {
		far[n] += near[n]
	}
	capitals, letters := countCapitals(t.Decoded[p.Start:p.End])
	copy(facts[markCount:], []float32{
		own.cosine(&near),
		own.cosine(&far),
		repeated / (specific + 1),
		min(repeated, 1),
		min(float32(words), 12) / 12,
		float32(words) / float32(tokens+1),
		float32(p.Words) / float32(p.last-p.first+int32(p.Words)) * 2,
		min(float32(p.Words), 30) / 30,
		min(float32(p.Words), 6) / 6,
		float32(capitals) / float32(letters+1),
	})
	return facts
}

// firstSpecific is the first token that says something of a topic. The lexicon puts the commonest words before it.
const firstSpecific = firstWord + 96

// topic is a sum of word vectors, each weighted by the rarity of its word.
type topic [topicSize]int32

func (v *topic) add(token Token) {
	if token < firstSpecific {
		return
	}
	row := topicOf(token)
	for n := range v {
		v[n] += int32(int8(row[n]))
	}
}

func (v *topic) cosine(w *topic) float32 {
	var vw, vv, ww int64
	for n := range v {
		a, b := int64(v[n]), int64(w[n])
		vw, vv, ww = vw+a*b, vv+a*a, ww+b*b
	}
	return float32(float64(vw) / math.Sqrt(float64(vv+1)*float64(ww+1)))
}

func countCapitals(text string) (capitals, letters int) {
	for i := range len(text) {
		if isLetter(text[i]) {
			letters++
			if !isSmall(text[i]) {
				capitals++
			}
		}
	}
	return capitals, letters
}
