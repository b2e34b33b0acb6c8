package analyze

import "testing"

func TestShowsFailure(t *testing.T) {
	for output, want := range map[string]bool{
		"===== 3 failed, 40 passed in 1.2s =====":                true,
		"--- FAIL: TestPager (0.00s)\nFAIL\n":                    true,
		"Tests run: 12, Failures: 1, Errors: 0":                  true,
		"  12 passing\n  2 failing":                              true,
		"10 examples, 1 failure":                                 true,
		"test result: ok. 12 passed; 0 failed; 0 ignored":        false,
		"Passed!  - Failed: 0, Passed: 31":                       false,
		"Tests run: 12, Failures: 0, Errors: 0":                  false,
		"ok  shop/pager 0.01s\nPASS: retries a failed request 3": false,
	} {
		if ShowsFailure(output) != want {
			t.Errorf("%q: want %v", output, want)
		}
	}
}
