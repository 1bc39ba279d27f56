package survey

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcmc/mcmc/internal/format"
	"github.com/mcmc/mcmc/internal/geo"
	"github.com/mcmc/mcmc/models"
)

// Roughly writes a probability for a sentence.
func Roughly(share float64) string {
	switch {
	case share > 0.99:
		return "over 99%"
	case share < 0.01:
		return "under 1%"
	}
	return format.Fixed(100*share, 0) + "%"
}

// Describe says how many events there are and where, so that exchanged coordinates show at once.
func (c *Case) Describe(places int) string {
	core, at := c.core(), ""
	x, y := core.middle()
	if places < c.Events.Len() {
		at = ", at " + format.Count(places) + " different places,"
	}
	events := format.Count(c.Events.Len()) + " events" + at
	where := fmt.Sprintf("centre on %s and span %s", c.Frame.Place(x, y, core.size()/20), c.Frame.Length(core.size()))
	strays, farthest := c.strays()
	if strays == nil {
		return fmt.Sprintf("The %s %s.", events, where)
	}
	others := "the other lies"
	if len(strays) > 1 {
		others = "the others lie up to"
	}
	return fmt.Sprintf("Of the %s, %s %s; %s %s away.",
		strings.TrimSuffix(events, ","), format.Count(c.Events.Len()-len(strays)), where, others, c.Frame.Length(farthest))
}

// TellSearch adds where to search first, and how much ground that is.
func (s *Survey) TellSearch(f *models.Findings) {
	const mostTold, leastTold = 3, 0.1
	search := s.search()
	var places []string
	var ranks, shares []float64
	for rank, peak := range s.peaks() {
		ranks, shares = append(ranks, float64(rank+1)), append(shares, peak.Share)
		if rank == 0 || rank < mostTold && peak.Share >= leastTold {
			places = append(places, "around "+s.Frame.Place(peak.X, peak.Y, search.resolution()))
		}
	}
	if len(ranks) > 1 {
		for i := range places {
			places[i] += ", with " + Roughly(shares[i])
		}
		places[0] += " of the probability"
	}
	sentence := "Search first " + strings.Join(places, "; then ") + "."
	regions := search.regions(inner, outer)
	if len(regions) == 2 {
		sentence += fmt.Sprintf(" A search of %s covers half of the probability, and %s covers 90%%.", s.Frame.Area(regions[0].Area), s.Frame.Area(regions[1].Area))
	}
	f.Answer = append(f.Answer, sentence)
	f.Tables = append(f.Tables, models.Table{Key: "peaks", Title: "Peaks of the search surface", Columns: slices.Concat(
		[]models.Column{{Name: "peak", Numbers: ranks}}, s.coordinates(s.Peaks(), search.resolution()),
		[]models.Column{{Name: "probability", Numbers: shares, Share: true}},
	)}, s.regionTable("regions", "Smallest regions that hold a base", regions))
}

// TellNext adds where another event is likely.
func (s *Survey) TellNext(f *models.Findings) {
	next := s.next()
	top := next.peaks(0, 1)[0]
	sentence := "The next event is most likely around " + s.Frame.Place(top.X, top.Y, 2*next.resolution())
	regions := next.regions(inner, outer)
	if len(regions) > 0 {
		sentence += ", with an even chance of falling in the likeliest " + s.Frame.Area(regions[0].Area)
	}
	f.Answer = append(f.Answer, sentence+".")
	f.Tables = append(f.Tables, s.regionTable("next_event_regions", "Smallest regions that hold the next event", regions))
}

func (c *Case) regionTable(key, title string, regions []geo.Region) models.Table {
	_, factor := c.Frame.Scale()
	shares, areas := models.Column{Name: "probability", Share: true}, models.Column{Name: c.Frame.AreaKey()}
	for _, region := range regions {
		shares.Numbers, areas.Numbers = append(shares.Numbers, region.Probability), append(areas.Numbers, factor*factor*region.Area)
	}
	return models.Table{Key: key, Title: title, Columns: []models.Column{shares, areas}, Detail: true}
}

// coordinates returns the columns of some places on the plane, in the user's coordinates.
func (c *Case) coordinates(places geo.Points, resolution float64) []models.Column {
	return c.columns(places.Map(c.Frame.FromPlane), resolution)
}

// columns returns the columns of some places in the user's coordinates, to show to a resolution on the plane.
func (c *Case) columns(places geo.Points, resolution float64) []models.Column {
	x, y := c.Frame.Axes()
	spread := slices.Repeat([]float64{100 * c.Frame.Step(resolution)}, places.Len())
	return []models.Column{{Name: x, Numbers: places.X, Spread: spread}, {Name: y, Numbers: places.Y, Spread: spread}}
}
