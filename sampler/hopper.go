package sampler

import "github.com/mcmc/mcmc/internal/snapshot"

// A hopper joins a local kernel, which cannot cross between modes, to a blend, whose jumps may miss a tail or a neck.
// The blend comes tuned.
type hopper struct {
	local kernel
	blend *blend
	// share is the chance that a draw has a local step.
	share float64
	// apart keeps the blend out of warm-up, so that the local kernel fits one mode and not the gaps between several.
	apart bool
}

func (h *hopper) adapt(s *state) (done bool) {
	if !h.apart {
		h.blend.step(s)
	}
	return h.local.adapt(s)
}

// step moves locally last, so that the statistics of NUTS are those of the draw.
func (h *hopper) step(s *state) {
	if h.blend.step(s); h.blend.jump.rng.Float64() < h.share {
		h.local.step(s)
	}
}

func (h *hopper) String() string { return h.local.String() + ", and " + h.blend.describeJumps() }

func (h *hopper) persist(c *snapshot.Codec) {
	c.Floats(&h.share)
	h.local.persist(c)
	h.blend.persist(c)
}
