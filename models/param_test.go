package models

import (
	"math"
	"slices"
	"strings"
	"testing"
)

func TestNamesAreColumnMajor(t *testing.T) {
	params := []Param{Real("mu"), Positive("b").Array(2, 2), Simplex("p", 2)}
	want := []string{"mu", "b[1,1]", "b[2,1]", "b[1,2]", "b[2,2]", "p[1]", "p[2]"}
	if got := Names(params); !slices.Equal(got, want) || Dimension(params) != len(want) || Validate(params) != nil {
		t.Errorf("got %v, of dimension %d: %v", got, Dimension(params), Validate(params))
	}
}

func TestValidateNamesTheFault(t *testing.T) {
	for want, params := range map[string][]Param{
		"no parameters":      nil,
		"declared twice":     {Real("a"), Positive("a")},
		"needs a name":       {Real("")},
		"lower bound first":  {Bounded("a", 1, 0)},
		"has bounds 0 and 0": {{Name: "a"}},
		"has bounds NaN":     {Bounded("a", math.NaN(), 1)},
		"must be at least 1": {Real("a").Array(2, 0)},
		"takes the model":    {Real("a").Array(1<<40, 1<<40)},
		"tighter bounds":     {Integer("k", 0, math.MaxInt)},
		"at least 2":         {Simplex("p", 1)},
	} {
		if err := Validate(params); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestThinFollowsTheWeights(t *testing.T) {
	points := Points{Columns: [][]float64{{1, 2, 3, 4}}, Weights: []float64{0.2, 0, 0.6, 0.2}}
	if got := points.Thin(5).Columns[0]; !slices.Equal(got, []float64{1, 3, 3, 3, 4}) {
		t.Errorf("got %v", got)
	}
}
