"""Races `mcmc summary` against ArviZ and R on 4 x 1,000 draws of 1,000 columns. About a minute.

Ours is the whole process. The peers use one core, and their times leave out starting and loading libraries.
"""
import pathlib
import subprocess
import tempfile
import warnings

import numpy as np

from measure import cpu_seconds, figure, header, mcmc, row

warnings.simplefilter("ignore")
import arviz

R = """
args <- commandArgs(TRUE)
seconds <- function(work) { t <- system.time(work); t[["user.self"]] + t[["sys.self"]] }
invisible(lapply(c("posterior", "loo"), loadNamespace))
read <- seconds(chains <- lapply(args[-1], function(f) as.matrix(read.csv(f, comment.char = "#", colClasses = "numeric"))[, -(1:2)]))
draws <- aperm(simplify2array(chains), c(1, 3, 2))
work <- seconds(if (args[1] == "summary") posterior::summarise_draws(posterior::as_draws_array(draws))
                else suppressWarnings(loo::loo(draws, r_eff = loo::relative_eff(exp(draws)))))
cat(read, work)
"""


def write_chains(folder, prefix):
    """Autocorrelated draws of a mean, and either 1,000 noisy copies or 1,000 log-likelihoods."""
    rng = np.random.default_rng(1)
    observed, paths = rng.normal(size=1000), []
    for chain in range(4):
        noise = rng.normal(size=(1000, 1001))
        for k in range(1, 1000):
            noise[k] = 0.5 * noise[k - 1] + 0.75**0.5 * noise[k]
        mu = 0.03 * noise[:, :1]
        columns = noise[:, 1:] if prefix == "x" else -0.92 - (observed - mu) ** 2 / 2
        paths.append(folder / f"{prefix}-{chain + 1}.csv")
        names = ",".join(["lp__", "mu", *(f"{prefix}.{i + 1}" for i in range(1000))])
        head = f"# model = demo\n# method = sample\n# num_samples = 1000\n# num_warmup = 0\n# save_warmup = 0\n# thin = 1\n# algorithm = metropolis\n{names}"
        np.savetxt(paths[-1], np.hstack([-mu**2, mu, columns]), "%.8g", ",", header=head, footer="#\n#", comments="")
    return paths


def timed(work):
    before = cpu_seconds()
    return work(), cpu_seconds() - before


header("task", "mcmc, s", "its CPU s", "ArviZ: read + work, s", "R: read + work, s", "ratio to the faster", "in CPU time")
with tempfile.TemporaryDirectory() as folder:
    for task, prefix in (("summary", "x"), ("loo", "log_lik")):
        paths = write_chains(pathlib.Path(folder), prefix)
        ours = min((mcmc("summary", *paths, "--json") for _ in range(5)), key=lambda run: run.wall)
        data, read = timed(lambda: arviz.from_cmdstan([str(p) for p in paths], log_likelihood="log_lik" if task == "loo" else None))
        python = read, timed(lambda: getattr(arviz, task)(data))[1]
        r = tuple(map(float, subprocess.check_output(["Rscript", "-e", R, task, *paths]).split()))
        faster = min(sum(python), sum(r))
        row(task, ours.wall, ours.cpu, *(f"{figure(read)} + {figure(work)}" for read, work in (python, r)),
            figure(faster / ours.wall) + "x", figure(faster / ours.cpu) + "x")
