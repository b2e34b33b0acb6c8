package wiring

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/gate"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/policy"
	"github.com/gardefou/gardefou/internal/redact"
	"github.com/gardefou/gardefou/internal/trust"
	"github.com/gardefou/gardefou/internal/workspace"
)

// Load reads the configuration of a project, with as much of the project's own policy as the user has accepted.
// Proposals holds what they have not. An empty project means none.
func Load(ctx context.Context, options gate.Options, paths config.Paths, project string) (config.Loaded, error) {
	list := TrustList(ctx, options, project)
	folders, reachErr := policyFolders(list.Disk, paths, project)
	loaded, loadErr := config.Load(paths, folders[0], folders[1:]...)
	faults := []error{reachErr, loadErr}
	proposals := loaded.Proposals
	loaded.Proposals = nil
	for _, proposal := range proposals {
		notes, err := list.Notes(ctx, proposal.Folder)
		if slices.Contains(notes, acceptance(proposal)) {
			err = loaded.Accept(proposal)
		} else {
			loaded.Proposals = append(loaded.Proposals, proposal)
			notice := fmt.Sprintf("%s sets %s: that is ignored until the user accepts it with `gardefou trust --project`",
				redact.Printable(proposal.Path), strings.Join(proposal.Keys, ", "))
			loaded.Notices = append(loaded.Notices, notice)
		}
		faults = append(faults, err)
	}
	return loaded, errors.Join(append(faults, checkPolicy(loaded))...)
}

// TrustList returns the user's trust, as a gate with these options sees it.
func TrustList(ctx context.Context, options gate.Options, project string) trust.List {
	disk := workspace.New(ctx, workspace.Options{Project: project, Home: options.Home, Confined: options.Confined, Roots: options.Roots})
	return trust.List{Store: options.Store, Disk: disk}
}

// Acceptance returns the entry of the trust list that puts a proposal in force, or else what is wrong with the proposal.
func Acceptance(list trust.List, loaded config.Loaded, proposal config.Proposal) (trust.Entry, error) {
	if err := errors.Join(loaded.Accept(proposal), checkPolicy(loaded)); err != nil {
		return trust.Entry{}, err
	}
	return trust.Entry{ID: list.IDOf(proposal.Folder, proposal.Digest), Project: proposal.Folder,
		Trusted: proposal.Settings, Others: []history.Note{acceptance(proposal)}}, nil
}

func acceptance(proposal config.Proposal) history.Note {
	return history.Note{Kind: history.AcceptedPolicy, Name: proposal.Digest}
}

// policyFolders returns the project and the folders above it in its repository. A project that the gate may not read
// is given as empty. A repository of the whole home folder, as kept for dotfiles, is no team's.
func policyFolders(disk *workspace.Workspace, paths config.Paths, project string) (folders []string, err error) {
	if project == "" || disk.Confined && disk.Look(disk.Project) == workspace.NotKnown {
		return []string{""}, nil
	}
	folders = []string{project}
	if repo := disk.Repo(disk.Project); repo != nil && repo.Root != disk.Home {
		for folder := disk.Project; len(folder) > len(repo.Root); {
			folder = filepath.Dir(folder)
			folders = append(folders, folder)
		}
	}
	for _, folder := range folders {
		if file := paths.Project(folder); disk.Confined && disk.Look(disk.Real(file)) == workspace.NotKnown {
			return []string{""}, fmt.Errorf("%s is %w", file, workspace.ErrOutOfReach)
		}
	}
	return folders, nil
}

func checkPolicy(loaded config.Loaded) error {
	if len(loaded.Policy.Off) == 0 {
		return nil
	}
	var soft []string
	for _, rule := range policy.Rules() {
		if !rule.Fixed() {
			soft = append(soft, rule.Name)
		}
	}
	return loaded.CheckPolicy(soft)
}
