package code

import (
	"slices"
	"strings"
)

var (
	senders = []string{"sendmail", "send_mail", "send_mass_mail", "mail_admins", "mail_managers", "send_email", "send_message", "send_sms", "sendMail", "sendEmail",
		"sendMessage", "SendMail", "chat_postMessage", "deliver_now", "deliver_later", "create_tweet"}
	// messengers are parts of the names of things whose "send" reaches people.
	messengers = []string{"mail", "sms", "slack", "sendgrid", "resend", "postmark", "notification", "webhook", "discord", "telegram", "messaging"}
	// clients are the libraries whose objects stand for a remote service, by how their names start.
	clients = []string{"boto3", "aws", "google.cloud", "google-cloud", "googleapiclient", "googleapis", "azure", "stripe", "twilio", "kubernetes", "github", "gitlab", "octokit",
		"sendgrid", "resend", "slack", "huggingface_hub", "hfapi", "firebase", "supabase", "cloudflare", "digitalocean", "hcloud", "minio", "jira", "shopify",
		"elasticsearch", "elastic", "opensearchpy", "algoliasearch", "pinecone", "wandb.api", "rsconnect"}
	changing = []string{"delete", "terminate", "put", "upload", "create", "update", "modify", "stop", "reboot", "remove", "send", "publish", "cancel", "purge", "attach", "patch", "revoke", "deploy"}
)

// isClient reports whether a dotted name, or a module, belongs to a service's library.
func isClient(name string) bool {
	name = strings.ToLower(strings.TrimLeft(name, "@$"))
	return slices.ContainsFunc(clients, func(client string) bool {
		rest, starts := strings.CutPrefix(name, client)
		return starts && (rest == "" || strings.ContainsAny(rest[:1], "./-") || strings.HasPrefix(rest, "_admin") || strings.HasPrefix(rest, "_sdk"))
	})
}

// changes reports whether a client's method is named as one that changes something.
func changes(name string) bool {
	name = strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(name), "begin_"), "batch_")
	return !strings.Contains(name, "client") && (name == "del" || slices.ContainsFunc(changing, func(verb string) bool { return strings.HasPrefix(name, verb) }))
}

// usesService records a message to people, or a change through a service's client.
func (r *reader) usesService(c site) bool {
	owner := strings.ToLower(c.owner)
	messenger := slices.ContainsFunc(messengers, func(part string) bool { return strings.Contains(owner, part) })
	switch {
	case c.is(senders...) && !isClient(c.owner), c.is("postMessage") && c.of("chat"), c.is("mail") && r.Language == "php",
		messenger && c.is("send", "sendMultiple", "deliver", "chat_postMessage", "queue"), isClient(c.owner) && c.is("publish", "send_email", "send_raw_email"):
		r.did(Service, "send_message")
	case c.is("submit_cran", "push_to_hub"), c.is("release") && c.of("devtools"):
		r.did(Service, "publish", c.args...)
	case !isClient(c.callee.name) || !changes(c.name), c.is("send") && strings.Contains(owner, "aws-sdk"): // it sends a command, which says what it does
		return false
	default:
		name := strings.TrimSuffix(c.name, "Command")
		if c.is("del") {
			name = "delete"
		}
		if about := method(c.owner); !strings.ContainsAny(about, "@/$") {
			name += "_" + about
		}
		r.did(Service, name, slices.Concat(c.args, c.first.items)...)
	}
	return true
}
