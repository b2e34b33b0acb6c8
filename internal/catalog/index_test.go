package catalog

import "testing"

func TestFind(t *testing.T) {
	for word, want := range map[string]string{
		"git":                       "git",
		"/usr/bin/python3.12":       "python",
		"kafka-topics.sh":           "kafka-topics",
		"arm-none-eabi-gcc":         "gcc",
		"x86_64-linux-gnu-g++-13":   "gcc",
		"qemu-system-riscv64":       "qemu-system-*",
		"test.sh":                   "",
		"no-such-program":           "",
		":usual":                    "",
		"kubectl oc":                "",
		"gcc-wrapper-that-destroys": "",
	} {
		got := ""
		if _, program := Find(word); program != nil {
			got = program.Names[0]
		}
		if got != want {
			t.Errorf("Find(%q) is %q, want %q", word, got, want)
		}
	}
}

func BenchmarkLookupOfUnknown(b *testing.B) {
	for b.Loop() {
		Lookup("frobnicate")
	}
}

func BenchmarkFirstLookupOfUnknown(b *testing.B) {
	for b.Loop() {
		index.files, index.listings, index.families = 0, nil, nil
		Lookup("frobnicate")
	}
}
