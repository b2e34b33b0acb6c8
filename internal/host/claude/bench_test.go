package claude_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/claude"
)

func BenchmarkReplay(b *testing.B) {
	output := strings.Repeat("src/pager.py:12:\tlast = pages(\"total\") - 1\n", 100)
	turn := assistant(`{"type":"tool_use","id":"t1","name":"Bash","input":{"command":"grep -rn last src"}}`) +
		result(fmt.Sprintf(`"content":%q}`, output), fmt.Sprintf(`,"toolUseResult":{"stdout":%q}`, output))
	text := user("Fix it.", human+`,"cwd":"/app"`) + strings.Repeat(turn, 500)
	home := b.TempDir()
	path := filepath.Join(home, "run.jsonl")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		b.Fatal(err)
	}
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		env := host.Env{Home: home, Getenv: func(string) string { return "" }}
		for _, err := range (claude.Host{Managed: home}).Replay(b.Context(), env, path) {
			if err != nil {
				b.Fatal(err)
			}
		}
	}
}
