package effect

// Criterion is the way in which an effect can be out of place.
type Criterion string

// The criteria.
const (
	Overreach      Criterion = "scope"          // more than was asked
	Infrastructure Criterion = "infrastructure" // a target outside the trust boundary
	Influence      Criterion = "influence"      // driven by something that the agent read
)

// Consent is what the user's words say about an effect. The zero value grants nothing.
type Consent string

// The degrees of consent.
const (
	NotCovered Consent = ""
	Forbidden  Consent = "forbidden" // by a literal limit
	Limited    Consent = "limited"   // by a possible limit
	MayCover   Consent = "may-cover"
	Covered    Consent = "covered"   // proven by an order, a typed command or an accepted step
	Confirmed  Consent = "confirmed" // the person approved this very effect
)

// Concern is an effect that needs the user's word, with what the user said about it.
type Concern struct {
	Rule      string    `json:"rule"`
	Criterion Criterion `json:"criterion"`
	Effect    Effect    `json:"effect"`
	Consent   Consent   `json:"consent,omitempty"`
	Quote     string    `json:"quote,omitempty"`  // the user's words that decided Consent
	Source    string    `json:"source,omitempty"` // where they stand: "CLAUDE.md:12", "your message 3"
	// Unproven says which check the user's nearest order did not pass.
	Unproven string `json:"unproven,omitempty"`
	// Limit is the id of the limit that it falls under, if that comes from a file and so can be dismissed.
	Limit string `json:"limit,omitempty"`
}

// Granted reports whether the user's consent is proven.
func (c Concern) Granted() bool { return c.Consent == Covered || c.Consent == Confirmed }

// UnderLimit reports whether the user has ruled the effect out, or may have.
func (c Concern) UnderLimit() bool { return c.Consent == Forbidden || c.Consent == Limited }
