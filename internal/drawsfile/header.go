package drawsfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcmc/mcmc/models"
)

const (
	countKey = "# num_samples = "
	// countFormat pads the number of iterations, so that it can be rewritten in place.
	countFormat = "%-16d"
	// longestCell is the length of -1.2345678901234567e-123 and a comma.
	longestCell = 25
)

// A Header describes one chain's file.
type Header struct {
	Model     string
	Algorithm string
	// Chain counts from 1.
	Chain int
	Seed  uint64
	// Thin is the number of iterations from one draw to the next.
	Warmup, Thin int
	// Adaptation gives the file the form of Stan's NUTS, whose Statistics it must then have. It may be nil.
	Adaptation *models.Adaptation
	// A row holds Statistics, of which the first is lp__, and then Names, such as beta[1,2].
	Statistics, Names []string
	// Observations is the number of pointwise log-likelihoods that follow, which may be zero.
	Observations int
}

// Size returns the most bytes that the rows of a chain of the given length take.
func (h Header) Size(draws int) int64 {
	return int64(draws) * int64(len(h.Statistics)+len(h.Names)+h.Observations) * longestCell
}

// Text returns a whole file that has no draws yet.
func (h Header) Text() []byte {
	text := fmt.Appendf(nil, "# model = %s\n# method = sample\n"+countKey+countFormat+"\n# num_warmup = %d\n# save_warmup = 0\n# thin = %d\n",
		safeName(h.Model), 0, h.Warmup, max(h.Thin, 1))
	a := h.Adaptation
	if a == nil {
		text = fmt.Appendf(text, "# algorithm = %s\n", safeName(h.Algorithm))
	} else {
		// Each chain chooses the form of its metric, but CmdStanPy needs one form for all.
		text = fmt.Appendf(text, "# algorithm = hmc\n# engine = nuts\n# max_depth = %d\n# metric = diag_e\n", a.MaxDepth)
	}
	text = fmt.Appendf(text, "# id = %d\n# seed = %d\n%s\n", h.Chain, h.Seed, strings.Join(slices.Concat(h.Statistics, h.quantities()), ","))
	if a != nil {
		text = fmt.Appendf(text, "# Adaptation terminated\n# Step size = %v\n# Diagonal elements of inverse mass matrix:\n", a.StepSize)
		separator := "# "
		for _, x := range a.Diagonal() {
			text, separator = appendFloat(append(text, separator...), x), ", "
		}
		text = append(text, '\n')
	}
	return append(text, trailer...)
}

// quantities names the columns that follow the statistics.
func (h Header) quantities() []string {
	columns := stanNames(h.Names)
	for i := range h.Observations {
		columns = append(columns, fmt.Sprintf("%s.%d", logLikName, i+1))
	}
	return columns
}
