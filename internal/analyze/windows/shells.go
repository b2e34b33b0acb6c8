package windows

import (
	"encoding/base64"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/shell/batch"
	"github.com/gardefou/gardefou/internal/shell/winargs"
)

var unseenShell = op.NotUnderstood{Why: "it opens a shell, and what is typed into that is not seen"}

// startPowerShell reads the command line of pwsh and of powershell.
func startPowerShell(in op.Invocation) []op.Op {
	words := slices.Concat(in.All(catalog.Code), in.All(catalog.Script), in.Rest)
	switch encoded := in.Value("-EncodedCommand"); {
	case encoded.Text != "":
		bytes, err := base64.StdEncoding.DecodeString(encoded.Text)
		text, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder().Bytes(bytes)
		if err != nil {
			return op.One(op.NotUnderstood{Why: "the encoded command is not known"})
		}
		return op.One(op.Code{Language: "powershell", Text: shell.Word{Text: string(text), Marks: encoded.Marks}})
	case len(words) == 0 && in.Has("-Version"):
		return op.One(op.Inert{})
	case len(words) == 0 || words[0].Text == "-":
		if in.Stdin == nil {
			return op.One(unseenShell)
		}
		return op.One(op.Within{NoStdin: true, Ops: op.One(op.Code{Language: "powershell", Text: *in.Stdin})})
	case in.Is(catalog.Script) || !in.Is(catalog.Code) && strings.HasSuffix(strings.ToLower(words[0].Text), ".ps1"):
		words[0] = winargs.Slashed(words[0])
		return op.One(op.Script{Words: words, Language: "powershell"})
	}
	return op.One(op.Code{Language: "powershell", Text: op.Join(words)})
}

// remoting reads Invoke-Command. The reader has dealt with what it runs on this machine.
func remoting(in op.Invocation) (ops []op.Op) {
	for _, host := range in.All(catalog.Host) {
		if in.Has("-FilePath") {
			return op.One(op.NotUnderstood{Why: "a script that is sent to another machine is not read"})
		}
		code := op.Code{Language: "powershell", Text: in.One(catalog.Code)}
		ops = append(ops, op.Within{Machine: &op.Machine{Name: host, Noun: "host"}, Ops: op.One(code)})
	}
	return append(ops, op.Inert{})
}

// startCmd reads the command line of cmd.exe, which takes all that follows /c as text.
func startCmd(in op.Invocation) []op.Op {
	line := winargs.Join(in.Words[1:], true)
	if _, whole := line.Marked(winargs.MarkLine); whole {
		line = op.Join(in.Words[1:])
	}
	for strings.HasPrefix(line.Text, "/") {
		option, rest := strings.TrimLeft(line.Text, "/"), ""
		if option != "" && strings.ContainsAny(option[:1], "cCkKrR") {
			line.Text = option[1:]
			return op.One(op.Code{Language: "cmd", Text: batch.Command(line)})
		}
		if at := strings.IndexAny(option, "/ "); at >= 0 {
			rest = option[at:]
		}
		line.Text = strings.TrimSpace(rest)
	}
	return op.One(unseenShell)
}

// wsl reads a command that runs in Linux, where this machine's drives are under /mnt.
func wsl(in op.Invocation) []op.Op {
	if len(in.Rest) == 0 {
		return op.One(unseenShell)
	}
	var run op.Op = op.Exec{Words: in.Rest}
	if !in.Has("--exec") {
		run = op.Shell{Text: winargs.Join(in.Rest, true)}
	}
	return op.One(op.Within{Root: in.Value("--user").Text == "root", Ops: op.One(run)})
}

// open reads a command that opens each of its targets with the program that Windows has for it. A program is run.
func open(in op.Invocation) (ops []op.Op) {
	for _, target := range in.All(catalog.Target) {
		switch target = winargs.Slashed(target); {
		case strings.HasPrefix(target.Text, "http"):
			ops = append(ops, op.Request{URL: target})
		case winargs.IsDocument(target.Text) || !strings.Contains(strings.TrimLeft(target.Text, "./"), ".") && !target.Open:
			ops = append(ops, op.Read{Path: target, Names: true})
		default:
			ops = append(ops, op.Script{Words: []shell.Word{target}})
		}
	}
	return append(ops, op.Inert{})
}
