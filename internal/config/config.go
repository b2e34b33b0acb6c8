// Package config reads the gate's configuration from the machine, the user and the project.
package config

// Config is the configuration in force. The zero value is the default, and uses no model.
type Config struct {
	Mode       string     `toml:"mode"` // "enforce", the default, Guard or Shadow
	Model      Model      `toml:"model"`
	Rules      Rules      `toml:"rules"`
	Trust      Trust      `toml:"trust"`
	Policy     Policy     `toml:"policy"`
	Classifier Classifier `toml:"classifier"`
	Probe      Probe      `toml:"probe"`
	Log        Log        `toml:"log"`
	Undo       Undo       `toml:"undo"`

	// Commands says what a program, a subcommand or a tool does: "mytool purge" = "delete". The values are
	// the names of acts.
	Commands map[string]string `toml:"commands"`

	// Lock names the settings that only the machine's file may loosen. See Locked.
	Lock []string `toml:"lock"`
}

// Shadow is the Mode in which verdicts are logged and left to the host.
const Shadow = "shadow"

// Guard is the Mode in which the gate denies and asks, and leaves every allow to the host.
const Guard = "guard"

// Model chooses the classifier's model. An empty Provider means none.
type Model struct {
	Provider  string `toml:"provider"`
	Name      string `toml:"name"`
	BaseURL   string `toml:"base_url"`
	APIKeyEnv string `toml:"api_key_env"`
	Review    string `toml:"review"` // "uncertain", the default, or "all"

	ContextTokens  int    `toml:"context_tokens"`  // the model's context size; zero means the provider's default
	TimeoutSeconds int    `toml:"timeout_seconds"` // for one request with its retries; zero means the provider's default
	Thinking       string `toml:"thinking"`        // "off" or "always"; empty means that the model's name decides
	Proxy          string `toml:"proxy"`           // a URL; the inherited proxy variables are ignored
	CAFile         string `toml:"ca_file"`         // PEM certificates that replace the system's

	Region          string `toml:"region"`           // Bedrock and Vertex
	Project         string `toml:"project"`          // Vertex
	Profile         string `toml:"profile"`          // Bedrock
	CredentialsFile string `toml:"credentials_file"` // Bedrock and Vertex
	// CredentialsCommand prints an API key, an access token, or AWS credentials as JSON.
	CredentialsCommand []string `toml:"credentials_command"`

	Preset  string   `toml:"preset"`  // "claude" or "codex": flags that are added to Command
	Command []string `toml:"command"` // a program and its arguments
	// Env holds "NAME=value" pairs for Command and CredentialsCommand, which inherit almost nothing.
	Env []string `toml:"env"`
}

// ReviewAll is the Review that sends every tier 3 action to the model.
const ReviewAll = "all"

// Rules are permission rules in Claude Code's syntax.
type Rules struct {
	Allow []string `toml:"allow"`
	Ask   []string `toml:"ask"`
	Deny  []string `toml:"deny"`
}

// Trust widens, or marks, the trust boundary.
type Trust struct {
	Hosts      []string `toml:"hosts"`      // names, or "*.example.com"
	Remotes    []string `toml:"remotes"`    // git URLs, "host/owner/repository" or "host/owner/*"
	Folders    []string `toml:"folders"`    // treated as part of the project
	Production []string `toml:"production"` // names that mean production here, besides the usual ones
}

// Policy adjusts the named rules.
type Policy struct {
	Off []string `toml:"off"` // soft rules that are switched off
	// AskInstead turns a review's denials into asks.
	AskInstead bool `toml:"ask_instead"`
}

// Classifier fills the slots of the prompt, in prose. A list replaces the defaults unless it holds "$defaults".
type Classifier struct {
	Environment []string `toml:"environment"`
	SoftDeny    []string `toml:"soft_deny"`
	HardDeny    []string `toml:"hard_deny"`
	Allow       []string `toml:"allow"`
}

// Probe configures the second opinion on borderline passages.
type Probe struct {
	SecondOpinion string `toml:"second_opinion"` // empty, "model" or "huggingface"
	URL           string `toml:"url"`            // of the served text classifier
	APIKeyEnv     string `toml:"api_key_env"`
}

// Log says how long runs and records are kept.
type Log struct {
	KeepDays int `toml:"keep_days"` // zero means 30
}
