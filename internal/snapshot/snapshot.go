// Package snapshot saves and restores the state of a computation, bit for bit.
//
// One function lists a type's fields to a [Codec], and serves both ways, so the two cannot drift apart.
package snapshot

import (
	"encoding"
	"encoding/binary"
	"errors"
	"math"
	"slices"
)

// errMismatch is why Load refuses data that were saved from another list of fields.
var errMismatch = errors.New("the saved state does not fit")

// A Codec copies the fields that it is shown to its data, or from them if it is loading.
type Codec struct {
	data    []byte
	loading bool
	err     error
}

// Save returns the fields that persist lists.
func Save(persist func(*Codec)) ([]byte, error) {
	var c Codec
	persist(&c)
	return c.data, c.err
}

// Load sets the fields that persist lists. After an error they may hold anything.
func Load(data []byte, persist func(*Codec)) error {
	c := Codec{data: data, loading: true}
	if persist(&c); c.err == nil && len(c.data) > 0 {
		return errMismatch
	}
	return c.err
}

// Loading reports whether fields are being set, and so may have to be allocated.
func (c *Codec) Loading() bool { return c.loading }

const wordSize = 8

func (c *Codec) word(value uint64) uint64 {
	switch {
	case !c.loading:
		c.data = binary.LittleEndian.AppendUint64(c.data, value)
	case len(c.data) < wordSize:
		c.fail()
		return 0
	default:
		value, c.data = binary.LittleEndian.Uint64(c.data), c.data[wordSize:]
	}
	return value
}

func (c *Codec) fail() {
	if c.data = nil; c.err == nil {
		c.err = errMismatch
	}
}

// length copies the length of something whose elements take at least size bytes.
func (c *Codec) length(n, size int) int {
	if c.Ints(&n); c.loading && (n < 0 || n > len(c.data)/size) {
		c.fail()
		return 0
	}
	return n
}

// Ints copies whole numbers.
func (c *Codec) Ints(fields ...*int) {
	for _, field := range fields {
		*field = int(c.word(uint64(*field)))
	}
}

// Floats copies numbers.
func (c *Codec) Floats(fields ...*float64) {
	for _, field := range fields {
		*field = math.Float64frombits(c.word(math.Float64bits(*field)))
	}
}

// Bool copies a switch, and returns it.
func (c *Codec) Bool(field *bool) bool {
	var bit uint64
	if *field {
		bit = 1
	}
	*field = c.word(bit) == 1
	return *field
}

// Vectors copies slices of numbers, in place if they have the room.
func (c *Codec) Vectors(fields ...*[]float64) {
	for _, field := range fields {
		Slice(c, field, func(x *float64, c *Codec) { c.Floats(x) })
	}
}

// Slice copies a slice, in place if it has the room.
func Slice[T any](c *Codec, field *[]T, persist func(*T, *Codec)) {
	if n := c.length(len(*field), wordSize); n != len(*field) {
		*field = slices.Grow((*field)[:0], n)[:n]
	}
	for i := range *field {
		persist(&(*field)[i], c)
	}
}

// Pointer copies what a pointer leads to, which may be nothing.
func Pointer[T any](c *Codec, field **T, persist func(*T, *Codec)) {
	if present := *field != nil; !c.Bool(&present) {
		*field = nil
		return
	}
	if *field == nil {
		*field = new(T)
	}
	persist(*field, c)
}

// A Marshaler saves and restores itself.
type Marshaler interface {
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

// Binary copies a value that marshals itself.
func (c *Codec) Binary(field Marshaler) {
	if c.err != nil {
		return
	}
	if !c.loading {
		var data []byte
		data, c.err = field.MarshalBinary()
		c.length(len(data), 1)
		c.data = append(c.data, data...)
	} else if n := c.length(0, 1); c.err == nil {
		c.err, c.data = field.UnmarshalBinary(c.data[:n:n]), c.data[n:]
	}
}

// Text copies a string.
func (c *Codec) Text(field *string) { c.Binary((*text)(field)) }

type text string

func (t *text) MarshalBinary() ([]byte, error) { return []byte(*t), nil }

func (t *text) UnmarshalBinary(data []byte) error {
	*t = text(data)
	return nil
}
