package powershell

import "strings"

// Simple is a command as it is written, wherever it stands.
type Simple struct {
	// Words are its name and its arguments. One that is a plain string has lost its quotes.
	Words []string
	// Source is the whole command, without redirections.
	Source string
}

// Outline returns the commands in a text, for permission rules. plain says that the text does nothing but run them: it has only
// pipelines and chains, no argument is computed, and nothing is redirected to a file.
func Outline(text string) (commands []Simple, plain bool, err error) {
	script, err := parse(text)
	if err != nil {
		return nil, false, err
	}
	plain = len(script.parts) == 2 && len(script.parts[0].parts) == 0
	for _, body := range script.parts {
		body.walk(func(n *node) {
			switch n.form {
			case commandForm:
				commands = append(commands, simpleOf(n))
				plain = plain && n.text != "."
			case redirectForm:
				plain = plain && (len(n.parts) == 0 || n.parts[0].form == variableForm)
			case variableForm:
				plain = plain && listed(" null true false ", n.text)
			default:
				plain = plain && n.is(sequenceForm, pipelineForm, chainForm, stringForm, bareForm, parameterForm, arrayForm)
			}
		})
	}
	return commands, plain, nil
}

func simpleOf(command *node) (simple Simple) {
	var written []string
	for _, part := range command.parts {
		if part.form == redirectForm {
			continue
		}
		word := string(part.source)
		if written = append(written, word); part.is(stringForm, bareForm) {
			word = part.text
		}
		simple.Words = append(simple.Words, word)
	}
	simple.Source = strings.Join(written, " ")
	return simple
}
