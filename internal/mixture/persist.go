package mixture

import "github.com/mcmc/mcmc/internal/snapshot"

// Persist saves or restores the points of a cloud of known size.
func (c *Cloud) Persist(codec *snapshot.Codec) { codec.Vectors(&c.data) }

// Persist saves or restores the ellipse.
func (e *Ellipse) Persist(c *snapshot.Codec) {
	c.Vectors(&e.centre, &e.root, &e.whiten, &e.origin)
	c.Floats(&e.logVolume)
}

// Persist saves or restores the mixture.
func (m *Mixture) Persist(c *snapshot.Codec) {
	c.Vectors(&m.point)
	snapshot.Slice(c, &m.components, func(part *component, c *snapshot.Codec) {
		part.Persist(c)
		c.Floats(&part.weight, &part.logPeak)
		c.Ints(&part.freedom)
	})
}
