package term

import (
	"fmt"
	"strings"

	"github.com/gardefou/gardefou/internal/store"
)

// saved writes what was copied for undo before a record's call.
func (p *Printer) saved(r store.Record) {
	if r.Undo.Files > 0 {
		p.Field("Saved", fmt.Sprintf("%s: gardefou undo --decision %s", Count(r.Undo.Files, "file"), r.ID))
	}
	for _, command := range r.Undo.Refs {
		p.Field("Saved", "a reference: "+command)
	}
	if r.Undo.TurnFiles > 0 {
		p.Field("Saved", Count(r.Undo.TurnFiles, "file")+" that git does not hold, as the turn began")
	}
	p.Field("Not saved", strings.Join(r.Undo.Skipped, "; "))
	p.Field("Not saved", r.Undo.Error)
}
