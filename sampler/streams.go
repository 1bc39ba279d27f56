package sampler

import (
	"encoding/binary"
	"math/rand/v2"
)

// NewRand returns random stream number id of a seed. Chains take theirs from zero up.
func NewRand(seed, id uint64) *rand.Rand { return rand.New(newSource(seed, id, 0, 0)) }

func newSource(words ...uint64) *rand.PCG {
	// ChaCha8 spreads small, similar keys over the whole state of the quicker PCG.
	var key [32]byte
	for i, word := range words {
		binary.LittleEndian.PutUint64(key[8*i:], word)
	}
	spreader := rand.NewChaCha8(key)
	return rand.NewPCG(spreader.Uint64(), spreader.Uint64())
}
