package effect

// Certainty says how well the analysis knows an effect. The zero certainty is NotUnderstood.
type Certainty string

// The certainties.
const (
	NotUnderstood Certainty = ""
	Likely        Certainty = "likely" // it seems to be this, but some of it is not modelled
	Known         Certainty = "known"  // every word of the command is accounted for
)

// Origin says where an effect was found. The zero origin is the call itself.
type Origin string

// The origins.
const (
	InCall         Origin = ""
	InProjectFile  Origin = "project-file"  // a script or task that the agent has not changed
	InEverydayTask Origin = "everyday-task" // such a file, reached by a build, test, lint or format task
	InAgentFile    Origin = "agent-file"    // a file that this run wrote
)
