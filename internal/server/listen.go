package server

import (
	"crypto/rand"
	"fmt"
	"net"
)

// DefaultAddress is on loopback.
const DefaultAddress = "127.0.0.1:7433"

// Listen opens an address and returns the token that guards it. Given no token, it makes one for a loopback
// address and refuses any other. Even loopback needs one: an agent can reach it, and could pass for the human.
func Listen(address, token string) (net.Listener, string, error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, "", fmt.Errorf("cannot listen on %q, which should look like %s: %w", address, DefaultAddress, err)
	}
	if token == "" {
		if !resolved.IP.IsLoopback() {
			return nil, "", fmt.Errorf("other machines can reach %s, so it needs a token: set GARDEFOU_TOKEN or use --token-file", address)
		}
		token = rand.Text()
	}
	listener, err := net.Listen("tcp", resolved.String())
	return listener, token, err
}
