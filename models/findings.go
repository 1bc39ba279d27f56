package models

// An Interpreter says what a posterior means for its model. It runs after every fit, so it must be quick.
type Interpreter interface {
	Interpret(Posterior) Findings
}

// An Illustrator draws what a posterior means for its model. It runs only for a report.
type Illustrator interface {
	// Illustrate returns figures, the most telling first. Truth is the point that the
	// data were simulated from, or nil.
	Illustrate(posterior Posterior, truth []float64) []Figure
}

// An Exporter has files of its own to keep with a run.
type Exporter interface {
	Export(Posterior) ([]File, error)
}

// Findings are a model's answer, free of any format.
type Findings struct {
	// Title heads the report, if it is not empty.
	Title string
	// Answer says it in plain sentences.
	Answer []string
	Tables []Table
	// Warnings are sentences that leave the verdict alone, such as one on a row that was left out.
	Warnings []string
	// Doubt, if not empty, says why the answer must not be trusted.
	Doubt string
}

// A Table is a set of columns of equal length.
type Table struct {
	// Key names the table in JSON and in file names, in snake case.
	Key     string
	Title   string
	Columns []Column
	// Detail keeps a long or secondary table out of the terminal. JSON and the report still have it.
	Detail bool
}

// A Column holds either numbers or text.
type Column struct {
	Name    string
	Numbers []float64
	Text    []string
	// Share marks numbers between 0 and 1 that people read as percentages.
	Share bool
	// Spread, if given, is the scale on which each number is uncertain, which decides its decimals.
	Spread []float64
}

// Rows returns the number of rows.
func (t Table) Rows() int {
	if len(t.Columns) == 0 {
		return 0
	}
	return max(len(t.Columns[0].Numbers), len(t.Columns[0].Text))
}

// A Figure is a picture, free of any format. Its surface is drawn first, then its layers in order.
type Figure struct {
	// Key names the figure's files, in lower case with hyphens.
	Key     string
	Title   string
	Caption string
	X, Y    Axis
	// Map asks for the same scale on both axes.
	Map bool
	// Ground, on a map, asks that the reader can pan and zoom it.
	Ground *Ground
	Heat   *Heat
	Layers []Layer
}

// A Ground ties a map's axes to the ground.
type Ground struct {
	// Unit is that of the scale bar, and Scale how many of it make one unit of the axes.
	Unit  string
	Scale float64
	// Earth says that the axes are km east and north of Lon and Lat, in Lambert's azimuthal equal-area projection.
	Earth    bool
	Lon, Lat float64
}

// An Axis has a label that includes its unit.
type Axis struct {
	Label string
	// Min and Max fix the range. Equal values leave it to the data.
	Min, Max float64
	// Names label the positions 0, 1, 2 and so on, in place of numbers. On the Y axis they run from the top down.
	Names []string
}

// Heat is a surface shown in colour.
type Heat struct {
	Surface Surface
	// Label goes on the colour bar, with the unit.
	Label string
	// Max fixes the top of the colour bar, so that figures can be compared. Zero leaves it to the surface.
	Max float64
	// Root colours by the square root, which shows the skirts of a sharp peak. The bar's ticks still give the values.
	Root bool
	// Regions are outlined: for each share, the smallest region that holds that share of the mass.
	Regions []float64
	// Levels, if given, are where to outline the regions, as when the surface leaves out some of the mass.
	Levels []float64
	// Details are finer surfaces of parts of this one.
	Details []Surface
}

// A Layer is one set of marks in a figure.
type Layer struct {
	// Label names the layer in the legend. Without one it is left out of the legend.
	// Layers with one label share an entry.
	Label string
	Mark  Mark
	Role  Role
	X, Y  []float64
	// Low and High are the extent of a band, or of an interval.
	Low, High []float64
	// Text is written beside each point.
	Text []string
}

// Mark is how a layer's numbers are drawn.
type Mark int

// The marks.
const (
	// Line joins the points (X, Y).
	Line Mark = iota
	// Dots marks the points (X, Y).
	Dots
	// Band fills from Low to High along X.
	Band
	// Bars stand on zero with heights Y, between edges X. There is one edge more than there are bars.
	Bars
	// Intervals marks the points (X, Y), each with a horizontal bar from Low to High.
	Intervals
	// VerticalRules crosses the figure at each X.
	VerticalRules
	// HorizontalRules crosses the figure at each Y.
	HorizontalRules
)

// Role is what a layer means, which decides how it looks in every figure.
type Role int

// The roles.
const (
	// Estimate is what was inferred.
	Estimate Role = iota
	// Data is what was observed or drawn by the user.
	Data
	// Reference is what the estimate is set against, such as a prior or a threshold.
	Reference
	// Truth is what simulated data came from.
	Truth
	// Series is one of several equals, such as chains or groups. Each gets the next colour.
	Series
)

// A Curve is a line through points. One that stands for a function has them at increasing X.
type Curve struct {
	X, Y []float64
}
