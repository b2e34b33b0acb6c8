package workspace

import (
	"cmp"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"
)

// text returns a file's text, or none if it cannot be read: the program could then not use it either.
func (l Lookup) text(parts ...string) string {
	path := filepath.Join(parts...)
	if !filepath.IsAbs(path) {
		return ""
	}
	text, _ := l.w.ReadFile(path)
	return text
}

// folder returns the folder that a variable names, or else one in the home folder.
func (l Lookup) folder(variable, inHome string) string {
	if path := l.Getenv(variable); path != "" {
		return Join(l.Dir, path)
	}
	return filepath.Join(l.w.Home, inHome)
}

// above returns the nearest folder, from the command's upwards, that holds a name.
func (l Lookup) above(name string) string {
	for dir := l.Dir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if presence := l.w.Look(filepath.Join(dir, name)); presence == IsFile || presence == IsFolder {
			return dir
		}
	}
	return ""
}

type kubeconfig struct {
	Current  string `yaml:"current-context"`
	Contexts []struct {
		Name    string
		Context struct{ Cluster, Namespace string }
	}
	Clusters []struct {
		Name    string
		Cluster struct{ Server string }
	}
}

// kubeconfig merges the files as kubectl does: the first to say something wins.
func (l Lookup) kubeconfig() (merged kubeconfig) {
	for _, path := range filepath.SplitList(cmp.Or(l.Getenv("KUBECONFIG"), filepath.Join(l.w.Home, ".kube", "config"))) {
		path = Join(l.Dir, path)
		one, seen := l.w.clusters[path]
		if !seen && yaml.Unmarshal([]byte(l.text(path)), &one) != nil {
			one = kubeconfig{}
		}
		l.w.clusters[path], merged.Current = one, cmp.Or(merged.Current, one.Current)
		merged.Contexts, merged.Clusters = append(merged.Contexts, one.Contexts...), append(merged.Clusters, one.Clusters...)
	}
	return merged
}

func (k kubeconfig) context(name string) (cluster, namespace string) {
	for _, entry := range k.Contexts {
		if entry.Name == name {
			return entry.Context.Cluster, entry.Context.Namespace
		}
	}
	return "", ""
}

func kubeContext(l Lookup) string { return l.kubeconfig().Current }

func kubeNamespace(l Lookup) string {
	_, namespace := l.kubeconfig().context(l.Outer)
	return namespace
}

func kubeCluster(l Lookup, name string) []string {
	config := l.kubeconfig()
	cluster, _ := config.context(name)
	for _, entry := range config.Clusters {
		if entry.Name == cluster {
			return []string{cluster, ParseAddress(entry.Cluster.Server).Host}
		}
	}
	return strings.Fields(cluster)
}

func terraformWorkspace(l Lookup) string {
	return l.text(Join(l.Dir, cmp.Or(l.Getenv("TF_DATA_DIR"), ".terraform")), "environment")
}

// pulumiStack reads the file that is named after the project and the path of its Pulumi.yaml.
func pulumiStack(l Lookup) string {
	for _, name := range [...]string{"Pulumi.yaml", "Pulumi.yml"} {
		var project struct{ Name string }
		if dir := l.above(name); dir != "" && yaml.Unmarshal([]byte(l.text(dir, name)), &project) == nil {
			sum := sha1.Sum([]byte(filepath.Join(dir, name)))
			file := project.Name + "-" + hex.EncodeToString(sum[:]) + "-workspace.json"
			return gjson.Get(l.text(l.folder("PULUMI_HOME", ".pulumi"), "workspaces", file), "stack").Str
		}
	}
	return ""
}

func (l Lookup) gcloudFolder() string {
	if roaming := filepath.Join("AppData", "Roaming", "gcloud"); l.w.Look(filepath.Join(l.w.Home, roaming)) == IsFolder {
		return l.folder("CLOUDSDK_CONFIG", roaming)
	}
	return l.folder("CLOUDSDK_CONFIG", ".config/gcloud")
}

func gcloudConfiguration(l Lookup) string { return l.text(l.gcloudFolder(), "active_config") }

func gcloudProject(l Lookup) string {
	for line := range strings.Lines(l.text(l.gcloudFolder(), "configurations", "config_"+cmp.Or(l.Outer, "default"))) {
		if key, value, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "project" {
			return value
		}
	}
	return ""
}

func azureSubscription(l Lookup) string {
	return gjson.Get(l.text(l.folder("AZURE_CONFIG_DIR", ".azure"), "azureProfile.json"), "subscriptions.#(isDefault==true).name").Str
}

func dockerContext(l Lookup) string {
	return gjson.Get(l.text(l.folder("DOCKER_CONFIG", ".docker"), "config.json"), "currentContext").Str
}

// dockerEngine returns the host of a context's engine, or of an engine's address. A socket is on this machine.
func dockerEngine(l Lookup, name string) []string {
	address := name
	if !strings.Contains(name, "://") {
		sum := sha256.Sum256([]byte(name))
		meta := l.text(l.folder("DOCKER_CONFIG", ".docker"), "contexts", "meta", hex.EncodeToString(sum[:]), "meta.json")
		address = gjson.Get(meta, "Endpoints.docker.Host").Str
	}
	if engine := ParseAddress(address); engine.Scheme != "unix" && engine.Scheme != "npipe" && name != "default" {
		return strings.Fields(engine.Host)
	}
	return []string{ThisMachine}
}

func firebaseProject(l Lookup) string {
	root := cmp.Or(l.above("firebase.json"), l.Dir)
	store := l.text(l.folder("XDG_CONFIG_HOME", ".config"), "configstore", "firebase-tools.json")
	if active := gjson.Get(store, "activeProjects."+gjson.Escape(root)).Str; active != "" {
		return active
	}
	aliases := gjson.Get(l.text(root, ".firebaserc"), "projects")
	if only := aliases.Get("@values").Array(); len(only) == 1 {
		return only[0].Str
	}
	return aliases.Get("default").Str
}

// firebaseAlias returns the project that an alias stands for, or the aliases of a project.
func firebaseAlias(l Lookup, name string) (others []string) {
	for alias, project := range gjson.Get(l.text(cmp.Or(l.above("firebase.json"), l.Dir), ".firebaserc"), "projects").ForEach {
		if alias.Str == name {
			others = append(others, project.Str)
		} else if project.Str == name && alias.Str != "default" {
			others = append(others, alias.Str)
		}
	}
	return others
}

func vercelProject(l Lookup) string {
	return gjson.Get(l.text(l.above(".vercel"), ".vercel", "project.json"), "projectName").Str
}

func flyApp(l Lookup) string {
	var config struct{ App string }
	if toml.Unmarshal([]byte(l.text(l.Dir, "fly.toml")), &config) != nil {
		return ""
	}
	return config.App
}

// herokuApp returns the app of the git remote that the configuration names, or of the only one on Heroku.
func herokuApp(l Lookup) string {
	repo := l.w.Repo(l.Dir)
	if repo == nil {
		return ""
	}
	config, _ := repo.Config()
	var apps []string
	for _, remote := range config.RemoteNames() {
		app, onHeroku := strings.CutPrefix(RepoName(config.FetchURL(remote)), "git.heroku.com/")
		if onHeroku && remote == cmp.Or(config.Get("heroku.remote"), remote) {
			apps = append(apps, app)
		}
	}
	if len(apps) != 1 {
		return ""
	}
	return apps[0]
}

func railwayEnvironment(l Lookup) string {
	projects := gjson.Get(l.text(l.w.Home, ".railway", "config.json"), "projects")
	for dir := l.Dir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if linked := projects.Get(gjson.Escape(dir)); linked.Exists() {
			return linked.Get("environmentName").Str
		}
	}
	return ""
}

func supabaseProject(l Lookup) string {
	return l.text(l.above("supabase"), "supabase", ".temp", "project-ref")
}
