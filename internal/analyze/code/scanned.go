package code

import (
	"slices"
	"sync"
)

// A server or a replay meets the same edited test files at every test command, so long programs are scanned once.
const (
	worthKeeping = 4 << 10 // bytes of one program
	maxKept      = 4 << 20 // bytes of all
)

type scanKey struct{ language, text, home, file string }

var scanned struct {
	sync.Mutex
	reports map[scanKey]Report
	bytes   int
}

// scanOnce is Scan. The caller may change the report's list of deeds, but not the deeds.
func scanOnce(p Program) Report {
	if len(p.Text) < worthKeeping || len(p.Args) > 0 {
		return Scan(p)
	}
	key := scanKey{p.Language, p.Text, p.Home, p.File}
	scanned.Lock()
	report, found := scanned.reports[key]
	scanned.Unlock()
	if !found {
		report = Scan(p)
		keep(key, report)
	}
	report.Deeds = slices.Clone(report.Deeds)
	return report
}

func keep(key scanKey, report Report) {
	scanned.Lock()
	defer scanned.Unlock()
	if scanned.bytes += len(key.text); scanned.reports == nil || scanned.bytes > maxKept {
		scanned.reports, scanned.bytes = map[scanKey]Report{}, len(key.text)
	}
	scanned.reports[key] = report
}
