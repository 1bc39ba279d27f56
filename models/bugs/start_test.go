package bugs_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mcmc/mcmc/models"
)

// JAGS needs initial values for each of these. A start must be possible, and not absurdly large.
func TestStartsAreFound(t *testing.T) {
	for name, c := range map[string]struct {
		model, data string
		most        float64
	}{
		"counts":       {"for (i in 1:3) { y[i] ~ dbin(0.5, N[i]); N[i] ~ dpois(2) }", "y <- c(4, 30, 9)", 150},
		"large counts": {"y ~ dbin(0.5, N); N ~ dpois(m); m ~ dgamma(0.01, 0.01)", "y <- 50000", 1e6},
		"chained":      {"a ~ dpois(1); b ~ dbin(0.5, a); y ~ dbin(0.5, b)", "y <- 12", 150},
		"alive":        {"z[1] <- 1; for (t in 2:9) { z[t] ~ dbern(0.2 * z[t-1]) }; y ~ dbern(z[9] / 2)", "y <- 1", 1},
		"sum":          {"y ~ dsum(a, b); a ~ dbin(0.1, 20); b ~ dbin(0.1, 20)", "y <- 37", 20},
		"window":       {"for (i in 1:3) { y[i] ~ dunif(m * i - 1, m * i + w) }; m ~ dnorm(0, 1); w ~ dexp(1)", "y <- c(-7, -15, -21)", 1e3},
		"ceiling":      {"y ~ dunif(0, top); top ~ dexp(1)", "y <- 4000", 1e6},
		"censored":     {"y ~ dinterval(a + b, 30); a ~ dnorm(0, 1); b ~ dnorm(0, 1)", "y <- 1", 1e3},
	} {
		m, err := buildText("model {"+c.model+"}", c.data, "")
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		x, rng := make([]float64, models.Dimension(m.Params())), rand.New(rand.NewPCG(1, 2))
		for range 30 {
			err := m.(models.Starter).Start(x, rng)
			if prior, likelihood := m.LogDensity(x); err != nil || !(prior+likelihood > math.Inf(-1)) || slices.Max(x) > c.most {
				t.Errorf("%s starts at %v: %v", name, x, err)
				break
			}
		}
	}
}
