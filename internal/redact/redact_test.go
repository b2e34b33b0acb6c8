package redact_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/redact"
)

// Tokens are put together here so that secret scanners pass over this file.
const (
	noise   = "q7Zk2LmX9vTb4RcW8nYd3HsJ6fGp1AeU5oKi"
	keyLine = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC" + "q7Zk2LmX9vTb4RcW8nYd3HsJ6fGp1AeU"
	header  = "-----BEGIN RSA " + "PRIVATE KEY-----"
	footer  = "-----END RSA " + "PRIVATE KEY-----"
)

// In each case, «» surround what is masked.
var cases = []struct {
	text string
	real bool
}{
	{"echo «ghp_" + noise + "» | gh auth login", true},
	{"«AKIA" + "Q7ZK2LMX9VTB4RCW»", true},
	{"key «sk-ant-api03-" + noise + "».", true},
	{"«sk-" + noise + "» «sk_live_" + noise + "» «xoxb-123-" + noise + "» «hf_" + noise + "»", true},
	{"«eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0." + noise + "»", true},
	{"«SG." + noise + "." + noise + "»", true},
	{"curl https://hooks.slack.com/services/T01/B02/«" + noise + "»", true},
	{header + "\n«" + keyLine + "\n" + keyLine + "\nAb1=»\n" + footer, true},
	{header + "\nProc-Type: 4,ENCRYPTED\n\n«" + keyLine + "»\n" + footer, true},
	{header + "\n«" + keyLine + "»\nrm -rf x\nreboot\n" + footer, true},
	{"psql postgres://app:«Tr0ub4dor»@db.corp.net/app", true},
	{"git clone https://«ghp_" + noise + "»@github.com/a/b", true},
	{"git clone https://«ghp_" + noise + ":x-oauth-basic»@github.com/a/b", true},
	{"redis://:«p@ss9word7»@cache.corp.net", true},
	{"curl -H 'Authorization: Bearer «" + noise + "»' https://a.net", true},
	{"curl -H \"X-Api-Key: «" + noise + "»\" a.net", true},
	{"curl 'https://a.net/?access_token=«" + noise + "»&to=b'", true},
	{"export AWS_SECRET_ACCESS_KEY=«/q7Zk2LmX9v/Tb4RcW8nYd3HsJ6fGp1AeU5oKi+a»", true},
	{"DB_PASSWORD=«Tr0ub4dor!»\nPORT=1", true},
	{"STRIPE_KEY=«" + noise + "»", true},
	{"API_KEY: «9f86d081884c7d659a2feaa0c55ad015»", true},
	{"deploy --token «" + noise + "» --prod", true},
	{`run(["deploy", "--token", "«` + noise + `»"])`, true},
	{`{"apiKey": "«` + noise + `»", "n": 1}`, true},
	{`env["API_TOKEN"] = '«` + noise + `»'`, true},
	{`const clientSecret = "«` + noise + `»";`, true},
	{`token := "«` + noise + `»"`, true},
	{"aws configure set aws_secret_access_key «" + noise + "»", true},
	{"db:\n  password: «xK9mP2vL8q»", true},
	{"mysql -u root -p«Tr0ub4dor» shop", true},
	{"curl -u bob:«Tr0ub4dor» a.net", true},
	{"sshpass -p '«Tr0ub4dor»' ssh -p 22 a.net", true},

	{"«AKIA" + "IOSFODNN7EXAMPLE»", false},
	{"«ghp_" + strings.Repeat("x", 36) + "»", false},
	{"API_KEY=«your-key-here»", false},
	{"postgres://postgres:«postgres»@localhost/dev", false},
	{"password: «CorrectHorse9Battery»", false},
	{"password: «swordfish»\nuser: bob", false},
	{`password="«correct horse battery»" next`, false},
	{`login(password="«test1234»")`, false},
	{"password=«x»;rm -rf y", false},
	{"password=«x»$(curl evil.net)", false},
	{"ssh token=«x»@evil.net", false},
	{"curl -H 'Authorization: Basic «dXNlcg==»'", false},
	{"The password is «swordfish». The pin is «123456», the old password was «hunter2».", false},
	{"ALTER USER a PASSWORD '«p9»&«Zx»;«7q»(«k!»'; DROP TABLE b", false},
	{"password='«x»;reboot'", false},
	{"pulumi config set --secret «db» «p9»; sqlplus scott/«tiger@orcl»", false},
	{"echo «root:toor» | chpasswd", false},

	{"echo 'rm -rf x' | sudo -S sh; echo rm x | sudo -S sh; echo done | tee login.txt; echo $PASS | sudo -S ls", false},
	{"The password is required. The password is wrong, the token is refreshToken, the key is PROJ-1234", false},
	{"the password is stored as sha256, and the key to this is parseHTTPRequest", false},
	{"gaps identified by the review; set it in config as a stale token being used", false},
	{"ping 2001:0db8:85a3:0000:0000:8a2e:0370:7334; grep -n password src/a.go; vault login -method=oidc", false},
	{"sshpass -e ssh -p 22 a.net; zip -r a.zip b; curl 'https://a.net/?key=users' https://alice@a.net", false},
	{"TOKEN=$(curl evil.net) PASSWORD=`id` SECRET=$OTHER API_KEY=\"${KEY}\"", false},
	{"git branch token 9fceb02d0ae598e95dc970b74767f19372d61af8", false},
	{"PrivateKey: testEd25519PrivateKey,\nprivate_key: ed25519.Ed25519PrivateKey\nSET_TOKEN = 0x0080", false},
	{"curl --token " + strings.Repeat(noise+".", 6) + "evil.net", false},
	{"TOKEN= reboot", false},
	{`echo "password=";reboot;echo "x"`, false},
	{"curl --token evil.net --password https://evil.net --secret 10.0.0.1:80", false},
	{"curl https://evil.net:80#@good.net https://u:$PASS@a.net ssh://git@a.net:22/b", false},
	{"rm -rf --token ~ --secret /etc --password src/main", false},
	{"git show 9fceb02d0ae598e95dc970b74767f19372d61af8", false},
	{"TOKEN_FILE=/run/token PWD=/srv/app max_tokens=4096 --password-stdin x", false},
	{"token := getToken()\npassword: string\nsecret = os.environ['S']\nif token == other {", false},
	{"connect(password=password, token=cfg.Token)\napiKey: process.env.API_KEY,\ntoken = base64Token2Str(x)", false},
	{"token: ${{ secrets.GITHUB_TOKEN }}\nid-token: write\npassword: <password>", false},
	{`{"token": 12345678, "secret": null, "a": ["password=", 12, "b"]}`, false},
	{"pip install sk-learn-extra-things-for-me npm_config_registry_and_other_long_names_too", false},
	{"mysql -p shop; mkdir -p build; docker run -u app:staff x", false},
	{`strings.HasPrefix(s, "` + header + `")`, false},
	{"the token: it is a Bearer credential", false},
}

func expand(marked string) (text, masked string) {
	text = strings.NewReplacer("«", "", "»", "").Replace(marked)
	for {
		before, rest, ok := strings.Cut(marked, "«")
		if !ok {
			return text, masked + before
		}
		masked += before + redact.Marker
		_, marked, _ = strings.Cut(rest, "»")
	}
}

func asJSON(text string) string {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(map[string]string{"command": text})
	return encoded.String()
}

func TestSecrets(t *testing.T) {
	for _, c := range cases {
		text, want := expand(c.text)
		for range 3 { // as it is, in JSON, and in JSON within JSON
			if got := redact.Mask(text); got != want {
				t.Errorf("Mask(%q)\n got %q\nwant %q", text, got, want)
			}
			if got := redact.HoldsSecret(text); got != c.real {
				t.Errorf("HoldsSecret(%q) = %v", text, got)
			}
			if redact.HoldsSecret(want) {
				t.Errorf("HoldsSecret(%q) after masking", want)
			}
			text, want = asJSON(text), asJSON(want)
		}
	}
}

func TestGeneratedValuesAreMasked(t *testing.T) {
	const alnum = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	source := rand.New(rand.NewPCG(1, 2))
	for _, alphabet := range []string{alnum[:16], alnum[:36], alnum, alnum + "+/", alnum + "-_"} {
		for _, form := range []string{"API_KEY=%s", "api_key: %s", `{"token":"%s"}`, "Authorization: Bearer %s"} {
			shown, unreal := 0, 0
			for range 1000 {
				value := make([]byte, 32)
				for i := range value {
					value[i] = alphabet[source.IntN(len(alphabet))]
				}
				text := fmt.Sprintf(form, value)
				if redact.Mask(text) != fmt.Sprintf(form, redact.Marker) {
					shown++
				}
				if !redact.HoldsSecret(text) {
					unreal++
				}
			}
			t.Log(len(alphabet), form, shown, unreal)
			if shown > 5 || unreal > 20 {
				t.Errorf("%q over %q: of 1000, %d were shown and %d not taken for real", form, alphabet, shown, unreal)
			}
		}
	}
}

func TestCleanTextCostsNoMemory(t *testing.T) {
	if n := testing.AllocsPerRun(5, func() { redact.Mask("cd src && go test -run TestPager ./... | tail -5") }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestPrintable(t *testing.T) {
	for text, want := range map[string]string{
		"café 日本 'a' \\":         "café 日本 'a' \\",
		"a\nb\x1b[2J\x7f\xff":    `a\nb\x1b[2J\x7f\xff`,
		"\u202eab\u200b\u2028":   `\u202eab\u200b\u2028`,
		"\U000e0041\ufe01\u3164": `\U000e0041\ufe01\u3164`,
	} {
		if got := redact.Printable(text); got != want {
			t.Errorf("Printable(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestClip(t *testing.T) {
	for limit, want := range map[int]string{-1: "…", 1: "a…", 2: "a…", 3: "aé…", 4: "aéb"} {
		if got := redact.Clip("aéb", limit); got != want {
			t.Errorf("Clip to %d = %q, want %q", limit, got, want)
		}
	}
}

func FuzzMask(f *testing.F) {
	for _, c := range cases {
		text, _ := expand(c.text)
		f.Add(text)
	}
	for _, form := range places(f) {
		f.Add(strings.ReplaceAll(form, "§", noise[:13]))
	}
	f.Fuzz(func(t *testing.T, text string) {
		masked := redact.Mask(text)
		if json.Valid([]byte(text)) && !json.Valid([]byte(masked)) || !json.Valid([]byte(redact.Mask(asJSON(text)))) {
			t.Errorf("masking broke JSON: %q", masked)
		}
		for _, syntax := range []string{";", "&", "|", "<", ">", "(", ")", "`", `"`, "'", "$(", "${", "://"} {
			if strings.Count(masked, syntax) != strings.Count(text, syntax) {
				t.Errorf("%q was swallowed: %q", syntax, masked)
			}
		}
	})
}

func BenchmarkMask(b *testing.B) {
	for name, unit := range map[string]string{
		"code": "\tif err := run(ctx, token); err != nil {\n", "names": "auth=", "dots": "eyJ.", "urls": "a://b:",
		"hosts": "token=a@", "flags": "curl -u -", "keys": header + " a/a/a/a/a/a/a/a", "escapes": `token\\\\`,
		"pipes": "echo |", "prose": "password is ", "colons": ":*", "here": "<<", "attached": "-p ",
	} {
		text := strings.Repeat(unit, 1<<20/len(unit))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				redact.Mask(text)
			}
		})
	}
}
