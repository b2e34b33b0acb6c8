package cli

import (
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/wiring"
)

func hosts() []host.Host { return wiring.Hosts() }

// installable and replayable are the hosts that have those abilities.
type (
	installable interface {
		host.Host
		host.Installer
	}
	replayable interface {
		host.Host
		host.Replayer
	}
)

// hostsOf returns the hosts that implement an interface.
func hostsOf[T host.Host]() (found []T) {
	for _, h := range hosts() {
		if able, ok := h.(T); ok {
			found = append(found, able)
		}
	}
	return found
}

func hostNames[T host.Host]() (names []string) {
	for _, h := range hostsOf[T]() {
		names = append(names, h.Profile().Name)
	}
	return names
}

func hostNamed[T host.Host](name string) (none T, err error) {
	for _, h := range hostsOf[T]() {
		if h.Profile().Name == name {
			return h, nil
		}
	}
	return none, misuse("unknown agent %q: use one of %s", name, strings.Join(hostNames[T](), ", "))
}

func profiles() []*action.Profile { return wiring.Profiles() }
