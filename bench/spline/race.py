"""Races the spline example against R's smooth.spline on a grid, and against three samplers. About two minutes."""
import json
import pathlib
import subprocess
import tempfile

import numpy as np
from scipy.interpolate import CubicSpline

import peers
from measure import ROOT, effective_rate, figure, go_benchmark, header, mcmc, row

HERE = pathlib.Path(__file__).resolve().parent

header("nodes", "mcmc, ms", "R, ms", "ratio")
for nodes in (100, 10000):
    ours = 1000 * go_benchmark("./models/spline", f"OnAGrid/^{nodes}$")
    seconds, mean = map(float, subprocess.check_output(["Rscript", HERE / "grid.R", str(nodes)]).split())
    assert abs(mean / 13344.7 - 1) < 1e-3
    row(nodes, ours, 1000 * seconds, figure(1000 * seconds / ours) + "x")


def share_curve():
    """The example's curve, as the natural spline through its values at the knots."""
    curve = next(c for c in json.loads((ROOT / "testdata/spline/expected.json").read_text())["curves"] if c["df"] == 4)
    knots = [x for x, _ in curve["points"]]
    return CubicSpline(knots, np.interp(knots, curve["x"], curve["exact"]), bc_type="natural")


def numpyro_model(paid, curve):
    import jax.numpy as jnp
    import numpyro

    def model():
        income = numpyro.sample("income", numpyro.distributions.Uniform(paid.max(), 100000))
        t, height = 100 * paid / income, 0.0
        for knot, c in zip(curve.x, curve.c.T):
            u = t - knot
            height = jnp.where(u >= 0, ((c[0] * u + c[1]) * u + c[2]) * u + c[3], height)
        numpyro.factor("paid", jnp.sum(jnp.log(height)) - len(paid) * jnp.log(income))
    return model


curve = share_curve()
header("payments", "mcmc", "NumPyro", "CmdStan", "JAGS", "ratio to the fastest")
with tempfile.NamedTemporaryFile(suffix=".csv") as file:
    for text in (b"payment\n3000\n2000\n1000\n10000\n2500\n", mcmc("simulate", "spline", "--truth", "income=30000", "--events", 5000).output):
        pathlib.Path(file.name).write_bytes(text)
        paid = np.loadtxt(file.name, skiprows=1)
        n, start = len(paid), {"income": 1.001 * paid.max()}
        data = {"n": n, "paid": paid, "knot": curve.x[:4]}
        runs = [
            peers.numpyro(numpyro_model(paid, curve), start, 10000, 1),
            peers.stan(HERE / "payments.stan", data | {"coefficient": curve.c}, start, 10000, 1),
        ]
        # JAGS takes minutes over its warm-up alone on 5,000 payments.
        if n == 5:
            coefficients = {f"c{3 - k}": c for k, c in enumerate(curve.c)}
            runs.append(peers.jags(HERE / "payments.bug", data | coefficients | {"one": np.ones(n, int)}, start, 10000, 1))
        exact = mcmc("grid", "spline", "--data", file.name, "--json").json()["parameters"][0]
        assert all(abs(samples["income"].mean() - exact["mean"]) < 0.2 * exact["sd"] for samples, _ in runs)
        ours, rates = effective_rate("spline", "--data", file.name, "--draws", 10000), [peers.rate(*run)[0] for run in runs]
        row(n, ours, *(rates + ["not run"])[:3], figure(ours / max(rates)) + "x")
