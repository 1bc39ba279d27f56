package activity

import (
	"cmp"
	"slices"

	"github.com/mcmc/mcmc/internal/vec"
)

// mostEvidence is how many independent events a series counts as, at most. No kernel fits a real
// series so well that more would sharpen the answer: they would only buy bases to mend its misfit.
const mostEvidence = 100

// places are the data as the likelihood reads them: a few hundred weighted points of the frame at most.
type places struct {
	grouping
	addresses int
	// perArea turns a density in the frame into one on the plane.
	perArea float64
	// evidence is the sum of the weights, and weighted says that some are not one.
	evidence float64
	weighted bool
	// perEvent and perAddress are a place's weight, divided among those that it stands for.
	perEvent, perAddress []float64
	// strays holds the density of a stray event at each place.
	strays []float64
}

func newPlaces(addresses grouping, f frame) *places {
	points := make([]point, len(addresses.points))
	for i, p := range addresses.points {
		points[i] = f.fromPlane(p)
	}
	total := vec.Sum(addresses.weights)
	pooled := grouping{points, addresses.weights, indices(len(points))}
	if len(points) > mostEvidence {
		pooled = cells(points, addresses.weights, total/mostEvidence)
	}
	p := &places{grouping: addresses.then(pooled), addresses: len(points), perArea: 1 / (f.spread * f.spread), evidence: total}
	for _, at := range p.points {
		p.strays = append(p.strays, strayDensity(at))
	}
	p.perEvent, p.perAddress = p.divide(p.of), p.divide(pooled.of)
	p.countAs(float64(min(len(points), mostEvidence)))
	return p
}

// countAs scales the weights so that they add up to some evidence.
func (p *places) countAs(evidence float64) {
	for _, weights := range [][]float64{p.weights, p.perEvent, p.perAddress} {
		vec.Affine(weights, weights, evidence/p.evidence, 0)
	}
	p.evidence, p.weighted = evidence, slices.ContainsFunc(p.weights, func(w float64) bool { return w != 1 })
}

// divide returns each place's weight over the number of times that it is listed.
func (p *places) divide(listed []int) []float64 {
	shares := make([]float64, len(p.points))
	for _, place := range listed {
		shares[place]++
	}
	vec.Div(shares, p.weights, shares)
	return shares
}

// clumping returns how many events there are for each independent one, counting only
// the dependence that activity sites cannot explain, since there are more tight clumps
// than there can be sites. Left in, it would have the bases shrink to serve as further sites.
func (p *places) clumping() (worst float64) {
	widest := neighbourhood(p.points) / 4
	for halvings := range 5 {
		worst = max(worst, p.spareCompany(widest/float64(int(1)<<halvings)))
	}
	return 1 + worst
}

// spareCompany returns how many more events lie within some distance of an event than the ring around
// that would suggest, on average over the events outside the largest clumps that sites could take.
func (p *places) spareCompany(distance float64) float64 {
	within := func(i, j int, distance float64) bool {
		return p.points[i].minus(p.points[j]).squared() < distance*distance
	}
	company := slices.Repeat([]float64{-1}, len(p.points))
	for i := range company {
		for j, weight := range p.weights {
			if within(i, j, distance) {
				company[i] += weight
			} else if within(i, j, 2*distance) {
				company[i] -= weight / 3
			}
		}
	}
	left := indices(len(p.points))
	for range maxSites {
		if len(left) > 0 {
			centre := slices.MaxFunc(left, func(a, b int) int { return cmp.Compare(company[a], company[b]) })
			left = slices.DeleteFunc(left, func(i int) bool { return within(i, centre, distance) })
		}
	}
	total, weight := 0.0, 0.0
	for _, i := range left {
		total, weight = total+p.weights[i]*company[i], weight+p.weights[i]
	}
	// A clump or two too many do little harm.
	return total / max(weight, p.evidence/3)
}
