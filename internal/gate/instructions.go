package gate

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/instructions"
	"github.com/gardefou/gardefou/internal/store"
	"github.com/gardefou/gardefou/internal/workspace"
)

// maxNested bounds the subfolders of one action that are searched for instructions.
const maxNested = 64

// openingInstructions reads the files that the agent loads when it starts. gaps has a line for each one of
// which something was lost, since that may have been a limit.
func (r *run) openingInstructions() (files []history.Message, gaps []string) {
	loader := instructions.NewLoader(r.workspace(), r.session.Host)
	loader.Opening()
	return r.unplanted(loader.Files), loader.Gaps
}

// loadNestedInstructions hears the instructions files of the subfolders that the action touches.
func (h *hearing) loadNestedInstructions() {
	project := h.workspace().Project
	folders := []string{h.action.Dir}
	for _, path := range slices.Concat(h.analysis.Writes, h.analysis.Reads) {
		folders = append(folders, filepath.Dir(path.Real))
	}
	loader := instructions.NewLoader(h.workspace(), h.session.Host)
	var searched []string
	for _, folder := range folders {
		for ; folder != project && workspace.Within(folder, project) && !slices.Contains(searched, folder); folder = filepath.Dir(folder) {
			if searched = append(searched, folder); len(searched) <= maxNested {
				loader.Folder(folder)
			}
		}
	}
	files := slices.DeleteFunc(loader.Files, func(m history.Message) bool { return slices.Contains(h.state.Instructions, digest(m.File)) })
	if len(files) > 0 && h.err == nil {
		files = h.unplanted(files)
		h.err = errors.Join(h.err, h.update(func(stored *store.Run) error { return hearInstructions(stored, files) }))
	}
}

func (r *run) unplanted(files []history.Message) []history.Message {
	for i := range files {
		files[i].Text = r.withoutPlanted(files[i].Text)
	}
	return files
}

// hearInstructions takes each file once in a run, so that an agent cannot edit a limit away.
func hearInstructions(stored *store.Run, files []history.Message) error {
	var fresh []history.Message
	for _, file := range files {
		if name := digest(file.File); !slices.Contains(stored.Instructions, name) {
			stored.Instructions, fresh = append(stored.Instructions, name), append(fresh, file)
		}
	}
	return hear(stored, fresh...)
}
