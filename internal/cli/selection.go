package cli

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gardefou/gardefou/internal/report"
	"github.com/gardefou/gardefou/internal/store"
	"github.com/gardefou/gardefou/internal/workspace"
)

// selectionFlags are the flags by which log, report and status pick records and runs.
type selectionFlags struct {
	run, project, since string
	verdicts            []string
	risky               bool
}

func (f *selectionFlags) addTo(command *cobra.Command) {
	command.Flags().StringVar(&f.run, "run", "", "only the run whose `id` starts like this")
	command.Flags().StringVar(&f.project, "project", "", "only the project with this `path` or name")
	command.Flags().StringVar(&f.since, "since", "", "only from this `time` on: 90m, 2d or 2026-01-31")
}

// selection is what those flags mean. Its zero value selects everything.
type selection struct {
	selectionFlags
	folders []string // the project, before and after following links
	from    time.Time
}

func (a *app) selection(flags selectionFlags) (s selection, err error) {
	s.selectionFlags = flags
	for _, verdict := range flags.verdicts {
		if !slices.Contains([]string{"allow", "ask", "deny", store.Warn}, verdict) {
			return s, misuse("unknown verdict %q: use allow, ask, deny or warn", verdict)
		}
	}
	if flags.since != "" {
		if s.from, err = report.ParseSince(flags.since, time.Now()); err != nil {
			return s, misuse("--since %q: %w", flags.since, err)
		}
	}
	if flags.project == "" {
		return s, nil
	}
	folder, err := filepath.Abs(flags.project)
	if flags.project == "." {
		folder, err = a.project()
	}
	s.folders = []string{folder}
	if real, err := filepath.EvalSymlinks(folder); err == nil {
		s.folders = append(s.folders, real)
	}
	return s, err
}

func (s selection) hasRecord(r store.Record) bool {
	return s.has(r.Run, r.Project, r.Time) && (len(s.verdicts) == 0 || slices.Contains(s.verdicts, r.Verdict)) && (!s.risky || r.Risky())
}

func (s selection) has(run, project string, moment time.Time) bool {
	return strings.HasPrefix(run, s.run) && !moment.Before(s.from) && s.hasProject(project)
}

// hasProject also accepts a project below the chosen folder, since an agent may be started in a part of one.
func (s selection) hasProject(project string) bool {
	return s.project == "" || filepath.Base(project) == s.project || slices.ContainsFunc(s.folders, func(folder string) bool {
		return workspace.Within(project, folder)
	})
}
