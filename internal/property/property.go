// Package property runs property tests on the same cases every time.
package property

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// Check is [rapid.Check] with a fixed seed. The flag -rapid.seed tries other cases.
func Check(t *testing.T, holds func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, holds)
}
