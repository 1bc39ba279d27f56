"""Runs four chains of a model in other samplers, one after another on one core.

Each function returns the draws by name, as chains by iterations, and the CPU seconds of warm-up and sampling.
Compilation is left out.
"""
import logging
import os
import pathlib
import resource
import shutil
import subprocess
import sys
import tempfile
import warnings

warnings.simplefilter("ignore")
logging.disable(logging.WARNING)
os.environ["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false intra_op_parallelism_threads=1"

import arviz
import numpy as np

from measure import cpu_seconds

CHAINS, WARMUP = 4, 1000


def rate(samples, seconds):
    """The least bulk ESS per CPU second, and the worst R-hat."""
    return min(float(arviz.ess(v)) for v in samples.values()) / seconds, max(float(arviz.rhat(v)) for v in samples.values())


def numpyro(model, start, draws, seed):
    import jax
    import numpyro as npr
    npr.enable_x64()

    def chain(key):
        kernel = npr.infer.NUTS(model, init_strategy=npr.infer.init_to_value(values=start))
        run = npr.infer.MCMC(kernel, num_warmup=WARMUP, num_samples=draws, progress_bar=False)
        run.run(key)
        return run.get_samples()

    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    keys = jax.random.split(jax.random.PRNGKey(seed), CHAINS)
    compiled = jax.jit(chain).lower(keys[0]).compile()
    before = cpu_seconds()
    chains = [jax.block_until_ready(compiled(key)) for key in keys]
    seconds = cpu_seconds() - before
    os.sched_setaffinity(0, cores)
    return {k: np.array([c[k] for c in chains]) for k in start}, seconds


def stan(source, data, start, draws, seed):
    os.environ.setdefault("CMDSTAN", f"{sys.prefix}/bin/cmdstan")
    import cmdstanpy
    cached = pathlib.Path(tempfile.gettempdir()) / f"mcmc-bench-{source.name}"
    if not cached.exists() or cached.read_bytes() != source.read_bytes():
        shutil.copy(source, cached)
    model = cmdstanpy.CmdStanModel(stan_file=cached, stanc_options={"O1": True}, cpp_options={"STAN_NO_RANGE_CHECKS": True})
    before = cpu_seconds(resource.RUSAGE_CHILDREN)
    fit = model.sample(data, CHAINS, 1, iter_warmup=WARMUP, iter_sampling=draws, seed=seed, inits=start, show_progress=False)
    seconds = cpu_seconds(resource.RUSAGE_CHILDREN) - before
    return {k: fit.stan_variable(k).reshape(CHAINS, -1) for k in start}, seconds


def jags(source, data, start, draws, seed):
    with tempfile.TemporaryDirectory() as folder:
        folder = pathlib.Path(folder)

        def dump(name, values, tail=""):
            (folder / name).write_text("".join(f'"{k}" <- c({",".join(map(str, np.ravel(v)))})\n' for k, v in values.items()) + tail)

        def run(*commands):
            starts = (f'parameters in "start{c}.R", chain({c})' for c in range(1, CHAINS + 1))
            script = [f'model in "{source}"', 'data in "data.R"', f"compile, nchains({CHAINS})", *starts, "initialize", *commands, "exit\n"]
            (folder / "run.cmd").write_text("\n".join(script))
            before = cpu_seconds(resource.RUSAGE_CHILDREN)
            subprocess.run(["jags", "run.cmd"], cwd=folder, check=True, capture_output=True)
            return cpu_seconds(resource.RUSAGE_CHILDREN) - before

        dump("data.R", data)
        for c in range(1, CHAINS + 1):
            dump(f"start{c}.R", {**start, ".RNG.seed": 10 * seed + c}, '".RNG.name" <- "base::Mersenne-Twister"\n')
        seconds = run(f"adapt {WARMUP}", *(f"monitor {k}" for k in start), f"update {draws}", "coda *") - run()
        chains = np.array([np.loadtxt(folder / f"CODAchain{c}.txt")[:, 1].reshape(len(start), -1) for c in range(1, CHAINS + 1)])
    return {k: chains[:, i] for i, k in enumerate(start)}, seconds
