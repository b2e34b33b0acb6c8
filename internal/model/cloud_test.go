package model_test

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

func TestBedrockCredentials(t *testing.T) {
	home := t.TempDir()
	write(t, filepath.Join(home, ".aws", "credentials"), "\ufeff[default]\r\naws_access_key_id = other\r\naws_secret_access_key = other\r\n"+
		"[work]\r\naws_access_key_id = "+awsID+"\r\naws_secret_access_key="+awsSecret+"\r\n")
	for name, c := range map[string]struct {
		profile string
		env     map[string]string
	}{
		"bearer token":       {"", map[string]string{"AWS_BEARER_TOKEN_BEDROCK": testKey}},
		"inherited profile":  {"", map[string]string{"HOME": home, "AWS_PROFILE": "work"}},
		"configured profile": {"work", map[string]string{"HOME": home, "AWS_ACCESS_KEY_ID": "other", "AWS_BEARER_TOKEN_BEDROCK": "other"}},
	} {
		a := apis()["bedrock"]
		a.settings.Name, a.settings.Region, a.settings.Profile, a.env = "", "us-east-1", c.profile, c.env
		m, _ := a.serve(t, always(200, a.answer))
		if _, err := m.Complete(t.Context(), question()); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestVertexTradesCredentialsForAToken(t *testing.T) {
	key, err := rsa.GenerateKey(rand.Reader, 1024)
	if err != nil {
		t.Fatal(err)
	}
	signed := func(assertion string) bool {
		dot := strings.LastIndexByte(assertion, '.')
		signature, _ := base64.RawURLEncoding.DecodeString(assertion[dot+1:])
		digest := sha256.Sum256([]byte(assertion[:max(dot, 0)]))
		return rsa.VerifyPKCS1v15(&key.PublicKey, crypto.SHA256, digest[:], signature) == nil
	}
	var issued atomic.Int32
	tokens := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("refresh_token") != "refresh" && !signed(r.FormValue("assertion")) {
			http.Error(w, "invalid_grant", http.StatusBadRequest)
			return
		}
		issued.Add(1)
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"access_token": "`+testKey+`", "expires_in": 3600}`)
	}))
	defer tokens.Close()
	private := pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})
	for _, c := range []struct {
		account map[string]string
		says    string
	}{
		{map[string]string{"type": "authorized_user", "refresh_token": "refresh"}, ""},
		{map[string]string{"type": "service_account", "client_email": "gate@example.com", "private_key": string(private)}, ""},
		{map[string]string{"type": "authorized_user", "refresh_token": "revoked"}, "invalid_grant"},
		{map[string]string{"type": "external_account"}, "credentials_command"},
	} {
		c.account["token_uri"] = tokens.URL
		text, _ := json.Marshal(c.account)
		a := apis()["vertex"]
		a.settings.APIKeyEnv, a.settings.CredentialsFile = "", write(t, filepath.Join(t.TempDir(), "account.json"), string(text))
		m, _ := a.serve(t, always(200, a.answer))
		for range 2 {
			_, err := m.Complete(t.Context(), question())
			if (err == nil) != (c.says == "") || err != nil && !strings.Contains(err.Error(), c.says) {
				t.Errorf("%s: got %v", c.account["type"], err)
			}
		}
	}
	if issued.Load() != 2 {
		t.Errorf("%d tokens were issued for two accounts", issued.Load())
	}
}
