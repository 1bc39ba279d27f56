package prose

import "testing"

func TestList(t *testing.T) {
	for i, want := range []string{"a", "a and b", "a, b and c", "a, b and 2 more"} {
		if got := List([]string{"a", "b", "c", "d"}[:i+1], 2); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
