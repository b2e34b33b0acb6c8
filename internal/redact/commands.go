package redact

import "strings"

// commandReach bounds how far from a word the rest of its command is looked at.
const commandReach = 400

// flagPlace is a flag whose value is a secret in some commands only.
type flagPlace struct {
	commands string // alternatives, parted by "|"; each is words that the command must hold
	flags    string
	after    byte // the secret is what follows this in the value, as in user:password
	attached bool // a value after a space is something else
}

var flagPlaces = [...]flagPlace{
	{commands: "mysql|mysqldump|mysqladmin|mysqlimport|mysqlsh|mariadb|mariadb-dump|7z|7za|rar|unrar", flags: "-p", attached: true},
	{commands: "login|sshpass|twine|mongo|mongosh|mongodump|mongorestore|mongoexport|mongoimport|cqlsh|cypher-shell|useradd|usermod|" +
		"security unlock-keychain|security create-keychain|cf auth|rabbitmqadmin", flags: "-p"},
	{commands: "zip|unzip|sqlcmd|bcp|ipmitool|mosquitto_pub|mosquitto_sub|ssh-keygen|security import", flags: "-P"},
	{commands: "ssh-keygen", flags: "-N"},
	{commands: "redis-cli|valkey-cli", flags: "-a --pass"},
	{commands: "ldapsearch|ldapadd|ldapmodify|ldapdelete|ldappasswd|ldapwhoami|add-generic-password|add-internet-password", flags: "-w"},
	{commands: "openssl enc|nuget push|gem push", flags: "-k"},
	{commands: "secret set|secrets set", flags: "-b --body --value"},
	{commands: "put-parameter|variable set", flags: "--value"},
	{commands: "secretsmanager", flags: "--secret-string"},
	{commands: "doctl auth|vercel", flags: "-t"},
	{commands: "create secret", flags: "--from-literal", after: '='},
	{commands: "curl", flags: "-u -U --user --proxy-user", after: ':'},
	{commands: "http|https|xh", flags: "-a --auth", after: ':'},
	{commands: "openssl", flags: "-pass -passin -passout", after: ':'},
	{commands: "smbclient|rpcclient", flags: "-U --user", after: '%'},
	{commands: "lftp", flags: "-u", after: ','},
}

// operandPlace is an operand that is a secret. It is counted from a word, without flags.
type operandPlace struct {
	word     string
	commands string // as in flagPlace; empty means any
	skip     int
	after    byte
}

var operandPlaces = [...]operandPlace{
	{word: "login", commands: "vault"},
	{word: "unseal", commands: "vault"},
	{word: "passwd", commands: "openssl"},
	{word: "AUTH", commands: "redis-cli"},
	{word: "auth", commands: "redis-cli"},
	{word: "ConvertTo-SecureString"},
	{word: "wpa_passphrase", skip: 1},
	{word: "add_user", commands: "rabbitmqctl", skip: 1},
	{word: "change_password", commands: "rabbitmqctl", skip: 1},
	{word: "user", commands: "net", skip: 1},
	{word: "set", commands: "user-secrets", skip: 1},
	{word: "--secret", commands: "pulumi config set", skip: 1},
	{word: "set", commands: "mc alias", skip: 3},
	{word: "-b", commands: "htpasswd|mosquitto_passwd", skip: 2},
	{word: "-bc", commands: "htpasswd", skip: 2},
	{word: "-cb", commands: "htpasswd", skip: 2},
	{word: "-nb", commands: "htpasswd", skip: 1},
	{word: "sqlplus", after: '/'},
	{word: "thin", commands: "jdbc oracle", after: '/'},
}

// secretReaders are the commands that take a secret on standard input.
const secretReaders = "--password-stdin|--with-token|--with-api-key|--token-stdin|--passphrase-fd|sudo -S|chpasswd|passwd|smbpasswd|" +
	"cryptsetup|kinit|login|secret create|secret set|secret put|secrets create|secrets versions add|env add|pass insert|secret-tool store"

// setters are the commands and statements in which a name is followed by its value, with only a space between.
const setters = "config set|configure set|git config|setx|setenv|set -x|set -gx|env:set|ENV|machine login|mysqladmin|requirepass"

// holdsCommand reports whether text holds all the words of one of the alternatives.
func holdsCommand(text, alternatives string) bool {
next:
	for words := range strings.SplitSeq(alternatives, "|") {
		for word := range strings.SplitSeq(words, " ") {
			if !holdsWord(text, word) {
				continue next
			}
		}
		return true
	}
	return false
}

func holdsWord(text, word string) bool {
	for from := 0; word != ""; {
		at := strings.Index(text[from:], word)
		if at < 0 {
			return false
		}
		start := from + at
		if from = start + len(word); isWholeWord(text, start, from, isWord) && byteAt(text, from) != '/' && byteAt(text, from) != '.' &&
			!strings.HasPrefix(text[from:], "://") {
			return true
		}
	}
	return true
}

// commandUpTo returns the current command as far as an offset.
func (s *scanner) commandUpTo(end int) string { return s.text[max(s.command, end-commandReach):end] }

// flagValue finds the secret after a flag that only its command gives a meaning.
func (s *scanner) flagValue(start, end int) (secret, bool) {
	word := s.text[start:end]
	for i := range flagPlaces {
		place, value := &flagPlaces[i], start+len("-p")
		switch whole := holdsWord(place.flags, word); {
		case whole && !place.attached && byteAt(s.text, end) == '=':
			value = end + 1
		case whole && !place.attached:
			value = skipBlanks(s.text, end)
		case len(word) < 2 || !holdsWord(place.flags, word[:2]):
			continue
		}
		if holdsCommand(s.commandUpTo(start), place.commands) {
			return argumentAt(s.text, value, place.after, passwordName)
		}
	}
	return secret{}, false
}

// argumentAt takes the word that starts at start for a secret: all of it, or what follows a sign.
func argumentAt(text string, start int, after byte, kind nameKind) (secret, bool) {
	value, isQuoted := skipQuote(text, start)
	if after != 0 {
		inName := func(c byte) bool { return c != after && (isWord(c) || c == '.' || c == '@' || c == '/' || c == ':') }
		sign := span(text[:min(value+judged, len(text))], value, inName)
		if byteAt(text, sign) != after {
			return secret{}, false
		}
		var quotedToo bool
		value, quotedToo = skipQuote(text, sign+1)
		isQuoted = isQuoted || quotedToo
	}
	if isQuoted {
		return valueAt(text, value, kind, quoted)
	}
	return valueAt(text, value, kind, tight)
}

// expectOperand notes the secret that a word announces further on in its command.
func (s *scanner) expectOperand(start, end int) {
	word := s.text[start:end]
	if word == "echo" || word == "printf" {
		s.expectPiped(end)
		return
	}
	for i := range operandPlaces {
		place := &operandPlaces[i]
		if place.word != word || !holdsCommand(s.commandUpTo(start), place.commands) {
			continue
		}
		ahead := s.text[:min(end+commandReach, len(s.text))]
		at := nextOperand(ahead, end)
		for range place.skip {
			at = nextOperand(ahead, span(ahead, at, inOperand))
		}
		s.expect(argumentAt(s.text, at, place.after, placed))
	}
}

func inOperand(c byte) bool { return c > ' ' && c != ';' && c != '|' && c != '&' }

// nextOperand passes blanks and flags.
func nextOperand(text string, i int) int {
	for i = skipBlanks(text, i); byteAt(text, i) == '-'; {
		i = skipBlanks(text, span(text, i, inOperand))
	}
	return i
}

// expectPiped notes what echo or printf prints, if it is piped into a command that reads a secret.
func (s *scanner) expectPiped(from int) {
	ahead := s.text[:min(from+commandReach, len(s.text))]
	pipe := span(ahead, from, func(c byte) bool { return c != '|' && c != '\n' })
	if byteAt(ahead, pipe) != '|' || !holdsCommand(ahead[pipe+1:commandEnd(ahead, pipe+1)], secretReaders) {
		return
	}
	at := nextOperand(ahead, from)
	if format, _ := skipQuote(ahead, at); byteAt(ahead, format) == '%' {
		at = nextOperand(ahead, span(ahead, at, inOperand))
	}
	if found, ok := argumentAt(s.text, at, 0, placed); ok && found.end <= pipe {
		// More words may be a command for a shell, which must stay in view.
		s.expect(found, !strings.Contains(strings.TrimRight(ahead[found.end:pipe], " "), " "))
	}
}

func commandEnd(text string, i int) int {
	for i < len(text) && !endsCommand(text, i) {
		i = max(i+1, span(text, i, isBackslash))
	}
	return i
}

// endsCommand reports whether a separator or a line break, escaped for JSON or not, starts at i.
func endsCommand(text string, i int) bool {
	switch text[i] {
	case ';', '|', '&':
		_, inQuotes := skipQuote(text, i+1)
		return !inQuotes
	case '\n':
		return byteAt(text, i-1) != '\\'
	case '\\':
		// Each round of JSON doubles the backslashes, and a continued line has three times as many as a plain break.
		letter := span(text, i, isBackslash)
		return byteAt(text, letter) == 'n' && (letter-i)%3 != 0
	}
	return false
}

// hereInput finds the secret that a here-string, or a here-document of one word, gives to a command that reads one.
func (s *scanner) hereInput(start int) (secret, bool) {
	if !strings.HasPrefix(s.text[start:], "<<") || !holdsCommand(s.commandUpTo(start), secretReaders) {
		return secret{}, false
	}
	if strings.HasPrefix(s.text[start:], "<<<") {
		return argumentAt(s.text, skipBlanks(s.text, start+len("<<<")), 0, placed)
	}
	ahead := s.text[:min(start+judged, len(s.text))]
	found, ok := argumentAt(s.text, skipBreaks(ahead, commandEnd(ahead, start)), 0, placed)
	return found, ok && byteAt(s.text, found.end) != ' '
}
