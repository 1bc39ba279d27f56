package survey

import (
	"math"
	"strings"
	"testing"

	"github.com/mcmc/mcmc/internal/geo"
	"github.com/mcmc/mcmc/models"
)

func TestOtherFilesTakeTheUnitOfTheEvents(t *testing.T) {
	c := caseOf(t, map[string]string{"candidates": "x (ft),y (m)\n10000,2000\n"})
	if x, y := c.candidates.X[0], c.candidates.Y[0]; math.Hypot(x-3.048, y-2) > 1e-12 {
		t.Errorf("the candidate is at (%g, %g) km", x, y)
	}
}

func TestUnitOptionIsHeldToTheFile(t *testing.T) {
	for content, want := range map[string]string{
		"x (km),y (km)\n1,2\n3,4\n":   "--unit is m, but the header of f says km",
		"x;y\n529,844;179,711\n1;2\n": "could be a whole number",
	} {
		files := map[string]models.File{"data": {Name: "f", Content: []byte(content)}}
		_, err := Read(models.Settings{Files: files, Values: map[string]string{"unit": "m"}}, geo.AnyKind)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", content, err, want)
		}
	}
}

func TestFarEventsAreNamed(t *testing.T) {
	const tokyo = "lon,lat\n139.70,35.69\n139.69,35.68\n139.71,35.67\n139.72,35.68\n139.68,35.66\n139.70,35.67\n139.69,35.66\n"
	for _, want := range []struct{ rows, start, end, warning string }{
		{"", "The 7 events centre", "span 3.6 km.", ""},
		{"-0.12,51.5\n", "Of the 8 events, 7 centre", "span 3.6 km; the other lies 9,600 km away.", "the event at line 9 lies 9,600 km"},
		{"-0.12,51.5\n139.7,36.7\n", "Of the 9 events, 7 centre", "the others lie up to 9,600 km away.", "line 9 and line 10"},
	} {
		c := caseOf(t, map[string]string{"data": tokyo + want.rows})
		if got := c.Describe(c.Events.Len()); !strings.HasPrefix(got, want.start) || !strings.HasSuffix(got, want.end) {
			t.Errorf("%q gave %q", want.rows, got)
		}
		if got := strings.Join(c.Warnings, " "); !strings.Contains(got, want.warning) || (got == "") != (want.warning == "") {
			t.Errorf("%q warned %q", want.rows, got)
		}
	}
}
