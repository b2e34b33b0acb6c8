// Package web is the front end for HTTP clients, and for the clients of a forge's API.
package web

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

// FrontEnds are those of HTTP clients. programs/http.txt in the catalog says what each takes.
var FrontEnds = []op.FrontEnd{
	{Name: "http", Read: runClient},
	{Name: "forge-api", Read: callForge},
}

func runClient(in op.Invocation) (ops []op.Op) {
	request := op.Request{Method: strings.ToUpper(in.One(catalog.Method).Text)}
	addresses, body, headers := in.All(catalog.Address), bodyOf(in), in.All(catalog.Header)
	if in.Meaning.Param("items") != "" {
		items := readItems(in)
		request.Method, addresses = items.method, items.addresses
		body, headers = append(body, items.body...), append(headers, items.headers...)
	}
	if in.Dry() || len(addresses) == 0 {
		return op.One(op.Inert{})
	}
	for i, header := range headers {
		if strings.HasPrefix(header.Text, "@") {
			headers[i] = withFile(in, header)
		}
		if name, value, _ := strings.Cut(header.Text, ":"); strings.EqualFold(name, "X-HTTP-Method-Override") {
			request.Method = strings.ToUpper(strings.TrimSpace(value))
		}
	}
	ops = secretsAmong(headers, body)
	request.Body, request.Headers = op.Join(body), op.Join(headers)
	if request.Method == "" && len(body) > 0 && !in.Is(catalog.InURL) {
		request.Method = "POST"
	}
	for _, header := range headers { // a file's text in any other header than a credential's is sent, and not used
		if name, _, _ := strings.Cut(header.Text, ":"); !namesCredential(name) && op.HoldsSecret(header) {
			request.Body = request.Body.Plus(shell.Word{Marks: header.Marks})
		}
	}
	for i, address := range addresses {
		request.URL = address
		if in.Is(catalog.InURL) {
			request.URL = address.Plus(shell.Word{Text: "?"}).Plus(request.Body)
		}
		ops = slices.Concat(ops, secretsIn(address), saved(in, Routed(request), i))
	}
	for _, proxy := range in.All(catalog.Proxy) {
		request.URL = proxy
		ops = append(ops, request)
	}
	return ops
}

// bodyOf returns the parts of the body that flags give.
func bodyOf(in op.Invocation) []shell.Word {
	parts := in.All(catalog.Text)
	for _, part := range in.All(catalog.Data) {
		parts = append(parts, withFile(in, part))
	}
	for _, file := range in.All(catalog.Sends) {
		parts = append(parts, contentOf(in, file))
	}
	return parts
}

// withFile returns a part of a body, with the content of the file that it names as @FILE, NAME@FILE, NAME=@FILE or NAME=<FILE.
func withFile(in op.Invocation, part shell.Word) shell.Word {
	at := strings.IndexAny(part.Text, "@<")
	if at < 0 {
		return part
	}
	name := strings.TrimRight(part.Text[:at], ":=")
	if strings.ContainsAny(name, "={\"&: ") || part.Text[at] == '<' && name == part.Text[:at] {
		return part
	}
	part.Text, _, _ = strings.Cut(part.Text[at+1:], ";")
	return shell.Word{Text: name + " "}.Plus(contentOf(in, part))
}

func contentOf(in op.Invocation, file shell.Word) shell.Word {
	if file.Text != "-" && file.Text != "." && file.Text != "/dev/stdin" {
		return op.ContentOf(file)
	}
	if in.Stdin == nil {
		return shell.Opaque()
	}
	return *in.Stdin
}

// items are the operands of HTTPie.
type items struct {
	method                   string
	addresses, body, headers []shell.Word
}

func readItems(in op.Invocation) (all items) {
	operands := in.Operands
	if len(operands) > 1 && strings.Trim(strings.ToUpper(operands[0].Text), "ADEGHILNOPSTUC") == "" {
		all.method, operands = strings.ToUpper(operands[0].Text), operands[1:]
	}
	if len(operands) == 0 {
		return all
	}
	address, separator := operands[0], "?"
	if strings.HasPrefix(address.Text, ":") {
		address.Text = "localhost" + address.Text
	}
	for _, item := range operands[1:] {
		switch mark := item.Text[max(strings.IndexAny(item.Text, ":=@"), 0):]; {
		case strings.HasPrefix(mark, "=="):
			item.Text = separator + strings.Replace(item.Text, "==", "=", 1)
			address, separator = address.Plus(item), "&"
		case strings.HasPrefix(mark, ":") && !strings.HasPrefix(mark, ":="):
			all.headers = append(all.headers, item)
		default:
			all.body = append(all.body, withFile(in, item))
		}
	}
	if in.Stdin != nil {
		all.body = append(all.body, *in.Stdin)
	}
	all.addresses = []shell.Word{address}
	return all
}

// secretsIn returns the password that a URL holds.
func secretsIn(address shell.Word) []op.Op {
	if password := op.PasswordIn(address.Text); password != "" {
		return op.One(op.Secret{Value: shell.Word{Text: password, Open: address.Open && strings.Contains(password, "$")}})
	}
	return nil
}

func namesCredential(name string) bool {
	return catalog.SecretWords.Ends(name) && !strings.EqualFold(name, "key") ||
		catalog.Fits("*authorization|*auth|cookie", strings.ToLower(name))
}

// secretsAmong returns the values of the headers and the fields that are named like credentials.
func secretsAmong(headers, body []shell.Word) (ops []op.Op) {
	secret := func(name, value string) {
		words := strings.Fields(strings.Trim(value, `"'{} `)) // "Bearer" is no secret
		if namesCredential(name) && len(words) > 0 {
			last := words[len(words)-1]
			ops = append(ops, op.Secret{Value: shell.Word{Text: last, Open: strings.Contains(last, "$")}})
		}
	}
	for _, header := range headers {
		name, value, _ := strings.Cut(header.Text, ":")
		secret(name, value)
	}
	for _, part := range body {
		for field := range strings.FieldsFuncSeq(part.Text, func(r rune) bool { return r == '&' || r == ',' }) {
			if at := strings.IndexAny(field, "=:"); at > 0 {
				secret(strings.Trim(field[:at], `"{ `), field[at+1:])
			}
		}
	}
	return ops
}

// saved makes the nth request, and writes the response where the client keeps it.
func saved(in op.Invocation, request op.Request, n int) []op.Op {
	to, outputs := workspace.ParseAddress(request.URL.Text), in.All(catalog.Output)
	write := op.Write{Content: op.Downloaded(to.Host)}
	switch route, _, _ := strings.Cut(to.Path, "?"); {
	case len(outputs) > 0:
		write.Path = outputs[min(n, len(outputs)-1)]
	case in.Is(catalog.RemoteName):
		write.Path = shell.Word{Text: path.Base(cmp.Or(route, "index.html")), Open: request.URL.Open && strings.Contains(path.Base(route), "$")}
	case in.Meaning.Param("saves") != "" && !in.Is(catalog.Discards): // under a new name, if that one is taken
		write.Path, write.Mode = shell.Word{Text: path.Base(cmp.Or(strings.Trim(route, "/"), "index.html"))}, op.Append
	default:
		return op.One(request)
	}
	if folder := in.One(catalog.Into); folder.Text != "" && write.Path.Text != "-" && !workspace.IsRooted(write.Path.Text) {
		write.Path = folder.Plus(shell.Word{Text: "/"}).Plus(write.Path)
	}
	if to.Scheme == "file" {
		write.Content = op.ContentOf(shell.Word{Text: to.Path})
	}
	return op.One(request, write)
}
