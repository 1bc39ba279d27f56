package snapshot

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"
)

type example struct {
	n      int
	x      float64
	on     bool
	values []float64
	next   *example
	source rand.PCG
}

func (e *example) persist(c *Codec) {
	c.Ints(&e.n)
	c.Floats(&e.x)
	c.Bool(&e.on)
	c.Vectors(&e.values)
	c.Binary(&e.source)
	Pointer(c, &e.next, (*example).persist)
}

func saved(t testing.TB) []byte {
	e := example{-3, math.Copysign(0, -1), true, []float64{math.NaN(), 1}, &example{n: 2}, *rand.NewPCG(1, 2)}
	data, err := Save(e.persist)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestLoadRestoresEveryBit(t *testing.T) {
	e := example{values: make([]float64, 9), next: &example{on: true, next: new(example)}}
	if err := Load(saved(t), e.persist); err != nil {
		t.Fatal(err)
	}
	if again, err := Save(e.persist); err != nil || !bytes.Equal(again, saved(t)) || e.n != -3 || !math.Signbit(e.x) || e.next.next != nil {
		t.Errorf("got %+v, %v", e, err)
	}
}

func TestDataOfAnotherLengthAreRefused(t *testing.T) {
	data := append(saved(t), 0)
	for size := range len(data) + 1 {
		if err := Load(data[:size], new(example).persist); (err == nil) != (size == len(data)-1) {
			t.Errorf("%d of %d bytes: %v", size, len(data)-1, err)
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(saved(f))
	f.Fuzz(func(t *testing.T, data []byte) {
		var e example
		if Load(data, e.persist) != nil {
			return
		}
		if again, err := Save(e.persist); err != nil || len(again) != len(data) {
			t.Errorf("%d bytes became %d: %v", len(data), len(again), err)
		}
	})
}
