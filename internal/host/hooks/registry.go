package hooks

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"github.com/gardefou/gardefou/internal/host"
)

// Registry is how one host's settings files list command hooks: under "hooks", by event, in groups.
type Registry struct {
	Agent  string
	Events host.Events
	// Pending is the event of a call that is about to run, and ShellTool the tool that runs a "command".
	Pending, ShellTool string
	// Denied reports whether the hook's output stops that call.
	Denied func(output []byte) bool

	Name    string        // the handler's, if the host shows one
	Unit    time.Duration // of a timeout
	Default time.Duration // the timeout of a handler that gives none
	// OnFailure says that the host can be told to block a call when its hook fails.
	OnFailure bool
	// Block ends a line of POSIX shell so that a failure blocks the call; empty leaves that to OnFailure.
	Block string
	// NamesShell says that a line of PowerShell needs "shell": "powershell".
	NamesShell bool
}

type group struct {
	Matcher  string    `json:"matcher,omitempty"`
	Handlers []Handler `json:"hooks"`
}

// Handler is one command that the host runs for an event.
type Handler struct {
	Name          string   `json:"name,omitempty"`
	Type          string   `json:"type"`
	Command       string   `json:"command"`
	Args          []string `json:"args,omitempty"` // with these no shell is used
	Shell         string   `json:"shell,omitempty"`
	Timeout       float64  `json:"timeout,omitempty"`
	OnFailure     string   `json:"onFailure,omitempty"`
	Async         bool     `json:"async,omitempty"`
	StatusMessage string   `json:"statusMessage,omitempty"`
}

// Words returns the command that a handler runs.
func (h Handler) Words() []string {
	if h.Args != nil {
		return append([]string{h.Command}, h.Args...)
	}
	return host.ShellWords(h.Command)
}

func (r *Registry) ours(object json.RawMessage) bool {
	var h Handler
	return json.Unmarshal(object, &h) == nil && host.IsHook(h.Words(), r.Agent)
}

// handler uses a line of shell, because a client too old for "args" or "onFailure" ignores them without a word.
// Status 2 blocks a call. On any other event it would discard a prompt or prolong a turn, so there a failure is 1.
func (r *Registry) handler(event string, command []string, windows bool) Handler {
	h := Handler{Name: r.Name, Type: "command", Timeout: float64(host.Timeout / r.Unit)}
	status, ending := 1, " || exit 1"
	if event == r.Pending {
		status, ending = 2, r.Block
		if r.OnFailure {
			h.OnFailure = "block"
		}
	}
	switch shared := slices.Contains(command, host.SharedFlag); {
	case shared && r.Block == "":
		h.Command = host.ShellLine(command)
	case shared:
		h.Command = host.ShellLine(command) + host.PortableExit(status)
	case windows:
		if h.Command = host.PowerShellLine(command) + host.PowerShellExit(status); r.NamesShell {
			h.Shell = "powershell"
		}
	default:
		h.Command = host.ShellLine(command) + ending
	}
	return h
}

// Add opens a settings file and registers the hook in it for every event.
func (r *Registry) Add(path string, setup host.Setup) (*host.JSONFile, error) {
	file, err := host.OpenJSON(path)
	if err != nil {
		return nil, err
	}
	for _, event := range r.Events.Registered() {
		entry := group{Handlers: []Handler{r.handler(event, setup.Command, setup.Windows)}}
		if err := file.Ensure(entry, r.ours, "hooks", event); err != nil {
			return nil, err
		}
	}
	return file, nil
}

// Install plans to Add the hook, and no more.
func (r *Registry) Install(path string, setup host.Setup, notes ...string) (host.Plan, error) {
	file, err := r.Add(path, setup)
	if err != nil {
		return host.Plan{}, err
	}
	return file.Plan(notes...), nil
}

// Uninstall plans to Remove the hook, and no more.
func (r *Registry) Uninstall(path string) (host.Plan, error) {
	file, err := r.Remove(path)
	if err != nil {
		return host.Plan{}, err
	}
	return file.Plan(), nil
}

// Remove opens a settings file and takes the hook out of it.
func (r *Registry) Remove(path string) (*host.JSONFile, error) {
	file, err := host.OpenJSON(path)
	if err == nil {
		file.Drop(r.ours, "hooks")
	}
	return file, err
}

// Registration is one of the gate's handlers, and where it was found.
type Registration struct {
	Handler
	File, Event, Matcher string
	Group, Index         int
}

// Read returns the gate's handlers in a settings file. A missing file has none.
func (r *Registry) Read(path string) (found []Registration, err error) {
	var settings struct{ Hooks map[string]json.RawMessage } // some hosts keep switches there too
	err = host.ReadJSON(path, &settings)
	for _, event := range r.Events.Registered() {
		var groups []group
		_ = json.Unmarshal(settings.Hooks[event], &groups) // what is malformed is then reported as not registered
		for g, group := range groups {
			for i, handler := range group.Handlers {
				if host.IsHook(handler.Words(), r.Agent) {
					found = append(found, Registration{handler, path, event, group.Matcher, g, i})
				}
			}
		}
	}
	return found, err
}

// Distinct leaves out repeats, for a host that runs a command once however many files give it.
func Distinct(found []Registration) (distinct []Registration) {
	for _, one := range found {
		if !slices.ContainsFunc(distinct, func(r Registration) bool { return r.Event == one.Event && r.Command == one.Command }) {
			distinct = append(distinct, one)
		}
	}
	return distinct
}

// Check reports what is wrong with the handlers that apply in a project, and prepares the canary for the one
// that answers there, which it returns; nil if there is none.
func (r *Registry) Check(health *host.Health, env host.Env, project string, found []Registration) *Registration {
	answering := func(event string) []Registration {
		all := slices.DeleteFunc(slices.Clone(found), func(one Registration) bool { return one.Event != event })
		return host.Foremost(all, Registration.Words)
	}
	health.CheckEvents(r.Agent, r.Events.Registered(), func(event string) (files []string) {
		for _, one := range answering(event) {
			files = append(files, one.File)
			health.CheckMatcher(r.Agent, one.File, event, one.Matcher)
		}
		return files
	})
	pending := answering(r.Pending)
	if len(pending) == 0 {
		return nil
	}
	gate := pending[0]
	sound := r.handler(r.Pending, gate.Words(), env.Windows || gate.Shell == "powershell")
	if gate.Async || gate.OnFailure != sound.OnFailure || !r.OnFailure && gate.Command != sound.Command {
		health.Report("a call would run if the hook in "+gate.File+" failed", host.Reinstall(r.Agent))
	}
	health.CheckTimeout(r.Agent, gate.File, cmp.Or(time.Duration(gate.Timeout*float64(r.Unit)), r.Default))
	health.Command, health.Canary, health.Denied = gate.Words(), Canary(r.Pending, r.ShellTool, project), r.Denied
	if gate.Args == nil {
		health.Line, health.PowerShell, health.Extended = gate.Command, env.Windows || gate.Shell == "powershell", gate.Command != sound.Command
	}
	return &gate
}
