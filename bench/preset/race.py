"""Races the two-base preset model against NumPyro, the fastest peer on it. About two minutes.

The peer is favoured: it gets the normaliser as a polynomial, and starts at the true values.
"""
import statistics

import numpy as np
from scipy.integrate import quad

import peers
from measure import ROOT, effective_rate, figure, header, mcmc, row

UPPER = {"a": 0.45, "x1": 80, "y1": 80, "x2": 80, "y2": 80, "d": 14.5}
START = {"a": 0.35, "x1": 28.0, "y1": 28.0, "x2": 52.0, "y2": 48.0, "d": 7.2}


def series(name):
    return ROOT / "testdata" / "profile" / f"{name}.csv"


def log_mass_polynomial():
    def mass(d):
        return sum(quad(lambda r: 2 * np.pi * r * np.exp(-0.05 * r) / (10 + abs(r - d)), *span)[0] for span in ((0, d), (d, np.inf)))
    t = np.cos(np.linspace(0, np.pi, 40))
    return np.polyfit(t, np.log([mass(7.25 * (u + 1)) for u in t]), 10)


def numpyro_model(path):
    import jax.numpy as jnp
    import numpyro
    ex, ey = np.loadtxt(path, delimiter=",", skiprows=1).T
    polynomial = log_mass_polynomial()

    def model():
        a, x1, y1, x2, y2, d = (numpyro.sample(k, numpyro.distributions.Uniform(0, u)) for k, u in UPPER.items())

        def ring(x, y):
            r = jnp.sqrt((ex - x) ** 2 + (ey - y) ** 2)
            return jnp.exp(-0.05 * r) / (10 + jnp.abs(r - d))
        log_mass = 0.0
        for c in polynomial:
            log_mass = log_mass * (d / 7.25 - 1) + c
        numpyro.factor("events", jnp.sum(jnp.log(a * ring(x1, y1) + (1 - a) * ring(x2, y2))) - len(ex) * log_mass)
    return model


def job(name, edge="plane", draws=10000):
    return "profile", "--preset", "numb3rs", "--data", series(name), "--edge", edge, "--chains", 4, "--draws", draws


header("events", "mcmc", "NumPyro", "its worst R-hat", "ratio", "mcmc, AVX2", "mcmc, portable")
for events, draws in ((30, 50000), (300, 10000), (3000, 10000)):
    name = f"plane{events}"
    runs = [peers.rate(*peers.numpyro(numpyro_model(series(name)), START, draws, seed)) for seed in (1, 2, 3)]
    ours, theirs = effective_rate(*job(name)), statistics.median(rate for rate, _ in runs)
    row(events, ours, theirs, f"{max(rhat for _, rhat in runs):.3f}", figure(ours / theirs) + "x",
        effective_rate(*job(name), SIMD_DISABLE="avx512"), effective_rate(*job(name), seeds=3, SIMD_DISABLE="all"))

header("series", "plane", "window", "cost of the window")
for name in ("window30", "window300"):
    plane, window = (effective_rate(*job(name, edge)) for edge in ("plane", "window"))
    row(name, plane, window, figure(plane / window) + "x")

header("long run", "one core, s", "two cores, s", "gain")
for name, draws in (("plane30", 250000), ("plane3000", 100000)):
    one, two = (min(mcmc("run", *job(name, draws=draws), GOMAXPROCS=cores).wall for _ in range(3)) for cores in "12")
    row(f"{name}, 4 x {draws:,} draws", one, two, figure(one / two) + "x")
