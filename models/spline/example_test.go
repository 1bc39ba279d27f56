package spline_test

import (
	"fmt"
	"log"

	"github.com/mcmc/mcmc/models"
	"github.com/mcmc/mcmc/models/spline"
	"gonum.org/v1/gonum/stat/distuv"
)

// A drawn distribution is the prior on the chance that a coin lands heads.
func Example() {
	curve, err := spline.Fit([]spline.Point{{X: 0, Y: 0}, {X: 0.5, Y: 10}, {X: 1, Y: 0}}, 0)
	if err != nil {
		log.Fatal(err)
	}
	belief, err := spline.NewDistribution(curve)
	if err != nil {
		log.Fatal(err)
	}
	coin := models.Func(func(x []float64) (prior, likelihood float64) {
		return belief.LogProb(x[0]), distuv.Binomial{N: 10, P: x[0]}.LogProb(7)
	}, models.Bounded("heads", 0, 1))

	prior, likelihood := coin.LogDensity([]float64{0.5})
	fmt.Printf("90%% of the prior is from %.2f to %.2f\n", belief.Quantile(0.05), belief.Quantile(0.95))
	fmt.Printf("at 0.5: log prior %.3f, log likelihood %.3f\n", prior, likelihood)
	// Output:
	// 90% of the prior is from 0.15 to 0.85
	// at 0.5: log prior 0.470, log likelihood -2.144
}

func ExampleNewDiscrete() {
	curve, err := spline.Fit([]spline.Point{{X: 1, Y: 1}, {X: 4, Y: 4}}, 0)
	if err != nil {
		log.Fatal(err)
	}
	die, err := spline.NewDiscrete(curve, []float64{1, 2, 3, 4})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f %.1f\n", die.Prob(4), die.CDF(2))
	// Output: 0.4 0.3
}
