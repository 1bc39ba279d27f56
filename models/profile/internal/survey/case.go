package survey

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/mcmc/mcmc/internal/format"
	"github.com/mcmc/mcmc/internal/geo"
	"github.com/mcmc/mcmc/internal/prose"
	"github.com/mcmc/mcmc/models"
)

// The limits on the search that hit scores count.
const mostCells, widestMargin = 2000, 100

// A Case is a series of events, with all that the analyst brought to it. Only Events is needed.
type Case struct {
	Frame geo.Frame
	// Events lie on the frame's plane, as do the polygons. Rows are the events as their file has them.
	Events       geo.Points
	Rows         geo.Places
	Area, Window []geo.Polygon
	// Ground is the corners of what maps should cover. Without any, they cover the events with a margin.
	Ground geo.Points
	// Warnings tell of what was left out or looks mistaken.
	Warnings []string

	candidates, known geo.Places
	margin            float64
	cells             int
}

// Read reads a case from the options of the command line. With a kind of
// geo.Planar it takes coordinates as they stand, and leaves no row out.
func Read(settings models.Settings, kind geo.Kind) (*Case, error) {
	c := &Case{}
	columns, err := columnsOf(settings.Values, kind)
	if err != nil {
		return nil, err
	}
	if err := c.readSearch(settings); err != nil {
		return nil, err
	}
	data := settings.Files["data"]
	columns.Unit = settings.Values["unit"]
	if c.Rows, err = geo.ReadPlaces(data, columns); err != nil {
		return nil, err
	}
	if unit, given := settings.Values["unit"]; given && c.Rows.Geographic {
		return nil, fmt.Errorf("--unit is for x and y, but %s has longitude and latitude", data.Name)
	} else if given && cmp.Or(c.Rows.Unit, unit) != unit {
		return nil, fmt.Errorf("--unit is %s, but the header of %s says %s; leave out --unit, or correct the header", unit, data.Name, c.Rows.Unit)
	} else if given {
		c.Rows.Unit = unit
	}
	if kind != geo.Planar {
		c.dropMissing(data.Name)
	}
	c.Frame = geo.NewFrame(c.Rows)
	c.Events = c.Rows.Map(c.Frame.ToPlane)
	if kind != geo.Planar {
		c.warnOfStrays(data.Name)
	}
	if columns.Kind == geo.AnyKind && c.Rows.Unit == "" && c.mayBeDegrees() {
		c.Warnings = append(c.Warnings, fmt.Sprintf("The x and y of %s look like degrees, but were taken as planar. "+
			"If they are longitude and latitude, name them with --lon and --lat; if not, with --x and --y.", data.Name))
	}
	return c, c.readCompanions(settings.Files, columns)
}

func columnsOf(values map[string]string, kind geo.Kind) (geo.Columns, error) {
	x, y, lon, lat := values["x"], values["y"], values["lon"], values["lat"]
	switch {
	case x+y+lon+lat == "":
		return geo.Columns{Kind: kind}, nil
	case x != "" && y != "" && lon+lat == "" && !strings.EqualFold(x, y):
		return geo.Columns{X: x, Y: y, Kind: geo.Planar}, nil
	case lon != "" && lat != "" && x+y == "" && !strings.EqualFold(lon, lat):
		return geo.Columns{X: lon, Y: lat, Kind: geo.Geographic}, nil
	}
	return geo.Columns{}, models.UsageErrorf("name two different columns, either with --lon and --lat or with --x and --y")
}

func (c *Case) readSearch(settings models.Settings) (err error) {
	margin, cells := settings.Values["margin"], settings.Values["cells"]
	if _, known := settings.Files["known"]; !known && margin+cells != "" {
		return models.UsageErrorf("--margin and --cells set the area that hit scores count, so they need --known")
	}
	c.margin, err = strconv.ParseFloat(cmp.Or(margin, fmt.Sprint(geo.DefaultMargin)), 64)
	if err != nil || !(c.margin >= 0 && c.margin <= widestMargin) {
		return models.UsageErrorf("--margin must be a share of the events' width from 0 to %d, such as 0.25, not %q", widestMargin, margin)
	}
	c.cells, err = strconv.Atoi(cmp.Or(cells, fmt.Sprint(geo.DefaultCells)))
	if err != nil || c.cells < 2 || c.cells > mostCells {
		return models.UsageErrorf("--cells must be a whole number from 2 to %d, not %q", mostCells, cells)
	}
	return nil
}

func (c *Case) dropMissing(file string) {
	const mostNamed = 5
	var missing []string
	if c.Rows, missing = c.Rows.WithoutMissing(); missing == nil {
		return
	}
	c.Warnings = append(c.Warnings, fmt.Sprintf(
		"In %s, 0,0 lies far from the other events and is likely a missing value, so it was left out: %s.", file, prose.List(missing, mostNamed)))
}

// mayBeDegrees reports whether the events would fit in one region of the globe, well away from 0, 0.
func (c *Case) mayBeDegrees() bool {
	core := c.core()
	x, y := core.middle()
	return math.Abs(x) <= 180 && math.Abs(y) <= 90 && core.size() < min(2, math.Hypot(x, y)/10)
}

// readCompanions reads the other files, which must be in the events' coordinates.
func (c *Case) readCompanions(files map[string]models.File, columns geo.Columns) error {
	columns.Optional, columns.Kind, columns.Unit = true, geo.Planar, c.Rows.Unit
	if c.Frame.Geographic {
		columns.Kind = geo.Geographic
	}
	var errs []error
	places := func(option string) geo.Places {
		file, given := files[option]
		if !given {
			return geo.Places{}
		}
		places, err := geo.ReadPlaces(file, columns)
		if err == nil && places.Geographic != c.Frame.Geographic {
			err = fmt.Errorf("%s: the places are in EPSG:%d, but the events are in longitude and latitude", file.Name, places.EPSG)
		}
		stated := places.Unit
		if places = places.In(c.Rows.Unit); err == nil {
			err = c.checkNear(file.Name, places.Map(c.Frame.ToPlane))
			if err != nil && stated != places.Unit {
				err = fmt.Errorf("%w; its header says %s, and the events are in %s", err, stated, places.Unit)
			}
		}
		errs = append(errs, err)
		return places
	}
	polygons := func(option string) []geo.Polygon {
		file, given := files[option]
		if !given {
			return nil
		}
		area, err := geo.ReadArea(file, c.Frame)
		errs = append(errs, err)
		return area
	}
	c.candidates, c.known, c.Area, c.Window = places("candidates"), places("known"), polygons("area"), polygons("window")
	return errors.Join(errs...)
}

// checkNear refuses places that are all so far from the events that they must be in other coordinates.
func (c *Case) checkNear(file string, places geo.Points) error {
	const far = 30
	view, nearest := c.ground(), math.Inf(1)
	middleX, middleY := view.middle()
	for i, x := range places.X {
		nearest = min(nearest, math.Hypot(x-middleX, places.Y[i]-middleY))
	}
	if nearest <= far*view.size() {
		return nil
	}
	return fmt.Errorf("%s: the nearest place is %s from the events; give both in the same coordinates, and in the same order",
		file, c.Frame.Length(nearest))
}

// With returns the same case with other events, such as simulated ones.
func (c *Case) With(events geo.Points) *Case {
	other := *c
	other.Events, other.Rows, other.Warnings = events, geo.Places{}, nil
	return &other
}

// Data returns the events in the user's coordinates.
func (c *Case) Data() models.Table {
	places := c.Rows.Points
	if places.Len() == 0 {
		places = c.Events.Map(c.Frame.FromPlane)
	}
	x, y := c.Frame.Axes()
	return models.Table{Key: "events", Title: "Events", Columns: []models.Column{{Name: x, Numbers: places.X}, {Name: y, Numbers: places.Y}}}
}

// eventName returns what the user would call event i.
func (c *Case) eventName(i int) string {
	if c.Rows.Len() == 0 {
		return "event " + format.Count(i+1)
	}
	return c.Rows.Name(i)
}

// core returns the box around the events, less any so far off that they would shrink the rest to a dot.
func (c *Case) core() box { return c.within(8) }

// within returns the box around the events that are at most so many times as far out as three in four of them.
func (c *Case) within(far float64) box {
	middleX, middleY, radius := c.Events.Core(0.75)
	b := around()
	for i, x := range c.Events.X {
		if y := c.Events.Y[i]; math.Hypot(x-middleX, y-middleY) <= far*radius || radius == 0 {
			b = b.union(box{x, y, x, y})
		}
	}
	return b
}

// ground returns what maps cover before they look at any surface.
func (c *Case) ground() box {
	if c.Ground.Len() > 0 {
		return around(c.Ground).union(c.core())
	}
	b := c.core()
	if b.size() == 0 {
		return box{b.minX - 1, b.minY - 1, b.maxX + 1, b.maxY + 1}
	}
	return b.padded(0.25)
}
