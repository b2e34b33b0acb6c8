package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// What all the linked packages may cost before main, a little above what they do.
// Raise a bound only after measuring with e2e/speed.
const (
	maxStartupPackages    = 150
	maxStartupAllocations = 950
	maxStartupBytes       = 150_000
)

// TestStartupWork reads the runtime's own count of what each package allocates as it is initialised.
func TestStartupWork(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "gardefou.exe") // the test's own binary links more than the product
	if output, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		t.Fatalf("building: %v\n%s", err, output)
	}
	process := exec.Command(binary, "version")
	process.Env = []string{"HOME=" + t.TempDir(), "GODEBUG=inittrace=1"}
	trace, err := process.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, trace)
	}

	var packages, allAllocations, allBytes int
	for line := range strings.Lines(string(trace)) {
		var name string
		var began, took float64
		var bytes, allocations int
		const format = "init %s @%f ms, %f ms clock, %d bytes, %d allocs"
		if _, err := fmt.Sscanf(line, format, &name, &began, &took, &bytes, &allocations); err != nil {
			continue
		}
		packages, allAllocations, allBytes = packages+1, allAllocations+allocations, allBytes+bytes
		if allocations > 0 && (name == "main" || strings.Contains(name, "/gardefou")) {
			t.Errorf("%s allocates %d times at start-up: make its values constants, or build them on first use", name, allocations)
		}
	}
	if packages == 0 || packages > maxStartupPackages || allAllocations > maxStartupAllocations || allBytes > maxStartupBytes {
		t.Errorf("start-up initialises %d packages, with %d allocations of %d bytes; want at most %d, %d and %d\n%s",
			packages, allAllocations, allBytes, maxStartupPackages, maxStartupAllocations, maxStartupBytes, trace)
	}
}
