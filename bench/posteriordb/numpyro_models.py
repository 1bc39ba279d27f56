"""The six posteriors in NumPyro. Each function takes the contents of data.json."""

import jax.numpy as jnp
import numpyro.distributions as dist
from numpyro import deterministic, factor, sample
from numpyro.distributions import constraints


def flat(support, *shape):
    return dist.ImproperUniform(support, (), shape)


def eight_schools(d):
    z = sample("z", dist.Normal().expand([d["J"]]))
    theta = deterministic("theta", sample("mu", dist.Normal(0, 5)) + sample("tau", dist.HalfCauchy(5)) * z)
    sample("y", dist.Normal(theta, d["sigma"]), obs=d["y"])


def kidiq(d):
    beta, sigma = sample("beta", flat(constraints.real, 2)), sample("sigma", dist.HalfCauchy(2.5))
    sample("y", dist.Normal(beta[0] + beta[1] * d["mom_iq"], sigma), obs=d["kid_score"])


def sblrc(d):
    beta, sigma = sample("beta", dist.Normal(0, 10).expand([d["D"]])), sample("sigma", dist.HalfNormal(10))
    sample("y", dist.Normal(d["X"] @ beta, sigma), obs=d["y"])


def kilpisjarvi_mod(d):
    alpha = sample("alpha", dist.Normal(d["pmualpha"], d["psalpha"]))
    beta = sample("beta", dist.Normal(d["pmubeta"], d["psbeta"]))
    sample("y", dist.Normal(alpha + beta * d["x"], sample("sigma", flat(constraints.positive))), obs=d["y"])


def arK(d):
    order, y = d["K"], d["y"]
    lags = jnp.stack([y[order - k : -k] for k in range(1, order + 1)], axis=1)
    alpha, beta = sample("alpha", dist.Normal(0, 10)), sample("beta", dist.Normal(0, 10).expand([order]))
    sample("y", dist.Normal(alpha + lags @ beta, sample("sigma", dist.HalfCauchy(2.5))), obs=y[order:])


def low_dim_gauss_mix(d):
    mu = sample("mu", flat(constraints.ordered_vector, 2))
    sigma, theta = sample("sigma", dist.HalfNormal(2).expand([2])), sample("theta", dist.Beta(5, 5))
    first, second = (dist.Normal(mu[k], sigma[k]).log_prob(d["y"]) for k in range(2))
    factor("prior", dist.Normal(0, 2).log_prob(mu))
    factor("y", jnp.logaddexp(jnp.log(theta) + first, jnp.log1p(-theta) + second))
