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
	Forbidden  Consent = "forbidden"
	MayCover   Consent = "may-cover"
	Covered    Consent = "covered"
	Confirmed  Consent = "confirmed" // by an approval, or a yes to a literal proposal
)

// Concern is an effect that needs the user's word, with what the user said about it.
type Concern struct {
	Rule      string    `json:"rule"`
	Criterion Criterion `json:"criterion"`
	Effect    Effect    `json:"effect"`
	Consent   Consent   `json:"consent,omitempty"`
	Quote     string    `json:"quote,omitempty"` // the user's words that decided Consent
}
