#!/usr/bin/env python3
"""Races the default sampler beside CmdStan and NumPyro on six posteriors from posteriordb.

    MCMC_SHARED=path/to/shared python3 bench/posteriordb/race.py

It needs Go, and a Python with arviz, cmdstanpy and numpyro. CMDSTAN names CmdStan's folder, if
cmdstanpy does not find it. It takes about two minutes, and the first time some more to compile
the Stan models, which are kept in MCMC_BENCH_CACHE (default ~/.cache/mcmc-bench).

Every sampler runs four chains in double precision with its own defaults. A figure is the least bulk
ESS, by ArviZ, over CPU seconds, and the median over the seeds. Warm-up counts and compilation does
not. Our time also holds the diagnostics, and the peers' does not.
"""

import argparse
import csv
import json
import logging
import os
import re
import resource
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean, median

# A pool of threads would only add CPU time to models this small.
os.environ["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false"

import arviz
import cmdstanpy
import jax
import numpy as np
import numpyro
from numpyro.infer.hmc import hmc
from numpyro.infer.util import initialize_model

import numpyro_models

HERE = Path(__file__).resolve().parent
CACHE = Path(os.environ.get("MCMC_BENCH_CACHE", Path.home() / ".cache/mcmc-bench")) / "posteriordb"
CHAINS, WARMUP, DRAWS = 4, 1000, 1000


def element(draws, name):
    """Picks a name such as beta[2] from arrays that are indexed by chain and draw first."""
    variable, _, index = name.rstrip("]").partition("[")
    return np.asarray(draws[variable][:, :, int(index) - 1] if index else draws[variable])


def ours(_model, folder):
    def run(seed, names):
        result = json.loads(subprocess.check_output([CACHE / "ours", "-seed", str(seed), folder]))
        return [np.array(result["draws"][name]) for name in names], result["cpu_seconds"]

    return run


def children_cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cmdstan(model, folder):
    source, cached = (HERE / "stan" / f"{model}.stan").read_text(), CACHE / f"{model}.stan"
    if not cached.exists() or cached.read_text() != source:
        cached.write_text(source)
    program = cmdstanpy.CmdStanModel(stan_file=cached, stanc_options={"O1": True})

    def run(seed, names):
        with tempfile.TemporaryDirectory() as out:
            before = children_cpu()
            fit = program.sample(str(folder / "data.json"), chains=CHAINS, parallel_chains=1, seed=seed, output_dir=out, show_progress=False)
            used = children_cpu() - before
            # Stan's own clock leaves out starting the program, but runs on while the machine is busy.
            clocked = sum(float(re.search(r"(\S+) seconds \(Total\)", Path(f).read_text())[1]) for f in fit.runset.csv_files)
            return [fit.draws()[:, :, fit.column_names.index(name)].T for name in names], min(used, clocked)

    return run


def numpyro_nuts(model, folder):
    data = {k: np.array(v, float) if isinstance(v, list) else v for k, v in json.loads((folder / "data.json").read_text()).items()}

    # MCMC.run compiles on every call, so the same kernel is driven here by a loop that is compiled once.
    def chain(key):
        start_key, key = jax.random.split(key)
        info = initialize_model(start_key, getattr(numpyro_models, model), model_args=(data,))
        start, step = hmc(info.potential_fn, algo="NUTS")
        state = start(info.param_info, WARMUP, rng_key=key)
        _, free = jax.lax.scan(lambda s, _: (s := step(s), s.z), state, length=WARMUP + DRAWS)
        return jax.vmap(info.postprocess_fn)(jax.tree.map(lambda z: z[WARMUP:], free))

    compiled = jax.jit(chain).lower(jax.random.PRNGKey(0)).compile()

    def run(seed, names):
        keys = list(jax.random.split(jax.random.PRNGKey(seed), CHAINS))
        before = time.process_time()
        chains = [jax.block_until_ready(compiled(key)) for key in keys]
        used = time.process_time() - before
        draws = jax.tree.map(lambda *each: np.stack(each), *chains)
        return [element(draws, name) for name in names], used

    return run


def measure(run, folder, seeds):
    """Returns the median speed, and the largest error of a mean in its Monte Carlo standard errors."""
    with open(folder / "reference.csv") as file:
        reference = list(csv.DictReader(file))
    speeds, worst = [], 0
    for seed in range(1, seeds + 1):
        draws, seconds = run(seed, [row["parameter"] for row in reference])
        speeds.append(min(float(arviz.ess(d, method="bulk")) for d in draws) / seconds)
        for d, row in zip(draws, reference):
            worst = max(worst, abs(d.mean() - float(row["mean"])) / np.hypot(np.asarray(arviz.mcse(d)).item(), float(row["mcse_mean"])))
    return median(speeds), worst


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seeds", type=int, default=3)
    seeds = parser.parse_args().seeds
    if "MCMC_SHARED" not in os.environ:
        parser.error("set MCMC_SHARED to the folder that holds reference/posteriordb")
    folders = sorted(p.parent for p in Path(os.environ["MCMC_SHARED"]).glob("reference/posteriordb/*/data.json"))
    numpyro.enable_x64()
    cmdstanpy.utils.get_logger().setLevel(logging.ERROR)
    CACHE.mkdir(parents=True, exist_ok=True)
    subprocess.run(["go", "build", "-o", CACHE / "ours", "."], cwd=HERE, check=True)

    print("| posterior | mcmc | CmdStan | NumPyro | over the faster peer | worst error in MCSE: mcmc, CmdStan, NumPyro |")
    print("|---|--:|--:|--:|--:|--:|")
    ratios = []
    for folder in folders:
        model = folder.name.split("-")[0]
        speeds, errors = zip(*(measure(sampler(model, folder), folder, seeds) for sampler in (ours, cmdstan, numpyro_nuts)))
        ratios.append(speeds[0] / max(speeds[1:]))
        cells = [model, *(f"{s:,.0f}" for s in speeds), f"{ratios[-1]:.1f}x", ", ".join(f"{e:.1f}" for e in errors)]
        print("|", " | ".join(cells), "|", flush=True)
    print(f"| geometric mean | | | | {geometric_mean(ratios):.1f}x | |")


if __name__ == "__main__":
    main()
