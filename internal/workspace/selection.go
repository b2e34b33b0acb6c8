package workspace

import (
	"slices"
	"strings"
)

// ThisMachine is all that a choice stands for if it is known to be local.
const ThisMachine = "this machine"

// Reach says how a choice can move an act between this machine and others.
type Reach int

// The reaches.
const (
	Account Reach = iota // it is elsewhere whatever the choice
	Cluster              // it is elsewhere unless the choice is a local one
	Engine               // it is here unless the choice is another machine
)

// Selector is a choice that a platform's programs remember, and act on when a command does not make it.
type Selector struct {
	Platform, Noun string
	Reach          Reach
	// Users are other platforms whose programs act on this choice too.
	Users []string
	// Flags are other nouns than its own by which a command makes the choice.
	Flags []string
	// Variables make the choice too, and the first that is set wins over the files.
	Variables []string
	// PerFolder says that each folder has a choice of its own.
	PerFolder bool
	// Indirect says that it matters only for the choice that it makes for the next selector.
	Indirect bool

	read   func(Lookup) string
	others func(l Lookup, name string) []string
}

// Lookup is where a command runs.
type Lookup struct {
	Dir    string // real; empty if it is not known
	Getenv func(name string) string
	// Outer is the choice of the platform's selector before this one: a namespace depends on the context.
	Outer string

	w *Workspace
}

var selectors = [...]Selector{
	{Platform: "kubernetes", Noun: "context", Reach: Cluster, Flags: []string{"cluster"}, Variables: []string{"HELM_KUBECONTEXT"},
		read: kubeContext, others: kubeCluster},
	{Platform: "kubernetes", Noun: "namespace", Variables: []string{"HELM_NAMESPACE"}, read: kubeNamespace},
	{Platform: "terraform", Noun: "workspace", Variables: []string{"TF_WORKSPACE"}, PerFolder: true, read: terraformWorkspace},
	{Platform: "pulumi", Noun: "stack", Variables: []string{"PULUMI_STACK"}, PerFolder: true, read: pulumiStack},
	{Platform: "aws", Noun: "profile", Users: []string{"terraform", "pulumi"},
		Variables: []string{"AWS_PROFILE", "AWS_DEFAULT_PROFILE", "AWS_VAULT"}},
	{Platform: "gcloud", Noun: "configuration", Variables: []string{"CLOUDSDK_ACTIVE_CONFIG_NAME"}, Indirect: true, read: gcloudConfiguration},
	{Platform: "gcloud", Noun: "project", Variables: []string{"CLOUDSDK_CORE_PROJECT"}, read: gcloudProject},
	{Platform: "azure", Noun: "subscription", read: azureSubscription},
	{Platform: "docker", Noun: "context", Reach: Engine, Variables: []string{"DOCKER_HOST", "DOCKER_CONTEXT"},
		read: dockerContext, others: dockerEngine},
	{Platform: "firebase", Noun: "project", PerFolder: true, read: firebaseProject, others: firebaseAlias},
	{Platform: "vercel", Noun: "project", PerFolder: true, read: vercelProject},
	{Platform: "fly", Noun: "app", Flags: []string{"config"}, Variables: []string{"FLY_APP"}, PerFolder: true, read: flyApp},
	{Platform: "heroku", Noun: "app", Variables: []string{"HEROKU_APP"}, PerFolder: true, read: herokuApp},
	{Platform: "railway", Noun: "environment", PerFolder: true, read: railwayEnvironment},
	{Platform: "supabase", Noun: "project", Flags: []string{"project ref"}, Variables: []string{"SUPABASE_PROJECT_ID"}, PerFolder: true,
		read: supabaseProject},
}

// Selectors returns a platform's selectors, the outermost first.
func Selectors(platform string) (found []Selector) {
	for _, s := range selectors {
		if s.Platform == platform || slices.Contains(s.Users, platform) {
			found = append(found, s)
		}
	}
	return found
}

// SelectorOf returns the selector that a platform's program sets by a noun. A cloud's program sets the cluster for another.
func SelectorOf(platform, noun string) (Selector, bool) {
	for _, s := range append(Selectors(platform), selectors[0]) {
		if s.IsChosenBy(noun) {
			return s, true
		}
	}
	return Selector{}, false
}

// IsChosenBy reports whether a flag or a subcommand with such a noun makes the choice: "context" or "kube context".
func (s Selector) IsChosenBy(noun string) bool {
	return strings.HasSuffix(" "+noun, " "+s.Noun) || slices.Contains(s.Flags, noun)
}

// Key tells the choice from all others, given the folder in which a command runs.
func (s Selector) Key(dir string) string {
	if s.PerFolder {
		return s.Platform + " " + s.Noun + " " + dir
	}
	return s.Platform + " " + s.Noun
}

// Chooses reports whether a variable makes a selector's choice, or says in which files that is.
func Chooses(variable string) bool {
	return slices.Contains([]string{"KUBECONFIG", "TF_DATA_DIR", "CLOUDSDK_CONFIG", "AZURE_CONFIG_DIR"}, variable) ||
		slices.ContainsFunc(selectors[:], func(s Selector) bool { return slices.Contains(s.Variables, variable) })
}

// Inherited returns a variable of the agent's environment, or the empty string. A repository can set those, so one may
// only ever make a verdict stricter.
func (w *Workspace) Inherited(name string) string {
	if w.Getenv == nil {
		return ""
	}
	return w.Getenv(name)
}

// Selected returns the choice that the files hold, or the empty string.
func (w *Workspace) Selected(s Selector, l Lookup) string {
	if l.w = w; s.read == nil || s.PerFolder && l.Dir == "" {
		return ""
	}
	return strings.TrimSpace(s.read(l))
}

// StandsFor returns what the files say that a choice stands for, such as a context's cluster and its server.
func (w *Workspace) StandsFor(s Selector, l Lookup, name string) []string {
	if l.w = w; s.others == nil {
		return nil
	}
	return s.others(l, name)
}
