"""Reads Stan CSV files with another tool and prints its summary as JSON.

usage: python read.py arviz|cmdstanpy CHAIN.csv...

The output is {"chains", "draws", "parameters": [{"name", "mean", "sd", "rhat",
"ess_bulk", "ess_tail"}], "elpd_loo"}. elpd_loo takes the draws as independent
(r_eff = 1), and is null without log_lik columns or from CmdStanPy.
CmdStanPy's figures come from CmdStan's stansummary, which it finds through $CMDSTAN.
"""

import itertools
import json
import math
import sys
import warnings


def number(x):
    return float(x) if math.isfinite(x) else None


def with_arviz(paths):
    import arviz as az

    if hasattr(az, "from_cmdstan"):
        data = az.from_cmdstan(paths)
        posterior = data.posterior
    else:  # ArviZ 1 leaves the files to CmdStanPy
        import cmdstanpy

        fit = cmdstanpy.from_csv(paths)
        data = az.from_cmdstanpy(fit, log_likelihood="log_lik" if "log_lik" in fit.metadata.stan_vars else None)
        posterior = data.posterior.to_dataset()
    figures = {
        "mean": posterior.mean(("chain", "draw")),
        "sd": posterior.std(("chain", "draw"), ddof=1),
        "rhat": az.rhat(posterior),
        "ess_bulk": az.ess(posterior, method="bulk"),
        "ess_tail": az.ess(posterior, method="tail", prob=(0.05, 0.95)),
    }
    parameters = []
    for name, values in posterior.items():
        for backwards in itertools.product(*map(range, reversed(values.shape[2:]))):
            index = backwards[::-1]  # the first index runs fastest, as in the files
            label = f"{name}[{','.join(str(i + 1) for i in index)}]" if index else name
            parameters.append({"name": label} | {key: number(f[name].values[index]) for key, f in figures.items()})
    elpd_loo = None
    if hasattr(data, "log_likelihood"):
        loo = az.loo(data, reff=1)
        elpd_loo = number(loo.elpd_loo if hasattr(loo, "elpd_loo") else loo.elpd)
    return posterior.sizes["chain"], posterior.sizes["draw"], parameters, elpd_loo


def with_cmdstanpy(paths):
    import cmdstanpy

    fit = cmdstanpy.from_csv(paths)
    draws, chains, _ = fit.draws().shape
    keys = {"mean": "Mean", "sd": "StdDev", "rhat": "R_hat", "ess_bulk": "ESS_bulk", "ess_tail": "ESS_tail"}
    parameters = [
        {"name": name} | {key: number(row[column]) for key, column in keys.items()}
        for name, row in fit.summary(sig_figs=17).iterrows()
        if not name.endswith("__") and name.split("[")[0] != "log_lik"
    ]
    return chains, draws, parameters, None


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    read = {"arviz": with_arviz, "cmdstanpy": with_cmdstanpy}[sys.argv[1]]
    print(json.dumps(dict(zip(("chains", "draws", "parameters", "elpd_loo"), read(sys.argv[2:]))), indent=1))
