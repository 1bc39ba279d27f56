"""Measures how right the preset model's answers are, and what the grid's closing in saves. About three minutes.

Name studies, such as grids, to run only those.
"""
import collections
import concurrent.futures
import json
import os
import statistics
import sys
import tempfile

from scipy import stats

from measure import ROOT, figure, go_benchmark, header, mcmc, row

EXPECTED = json.loads((ROOT / "testdata/profile/expected.json").read_text())


def preset(series, bases=2):
    return "profile", "--preset", "numb3rs", "--data", ROOT / f"testdata/profile/{series}.csv", "--edge", series.rstrip("30"), "--bases", bases


def each(work, cases):
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(work, cases))


def seeds():
    header("100 seeds on window30", "converged", "mean z", "sd of z", "largest", "Kolmogorov-Smirnov p")
    want = EXPECTED["window30"]["bases=2"]
    runs = each(lambda seed: mcmc("run", "profile", "--seed", seed, "--no-criteria", "--json").json(), range(1, 101))
    for i, name in enumerate(want["parameters"]):
        z = [(run["parameters"][i]["mean"] - want["mean"][i]) / run["parameters"][i]["mcse_mean"] for run in runs]
        row(name, sum(run["converged"] for run in runs), *(f"{x:.2f}" for x in (statistics.mean(z), statistics.stdev(z), max(map(abs, z)), stats.kstest(z, "norm").pvalue)))


def mean_error(grid, want):
    return max(abs(p["mean"] - mean) / sd for p, mean, sd in zip(grid["parameters"], want["mean"], want["sd"]))


def grids():
    header("grid", "means, in sd", "its reported error", "elpd_waic", "log evidence", "worst WAIC term", "WBIC", "s", "MB")
    for series in ("window30", "plane30", "window300"):
        for bases in (1, 2):
            run, want = mcmc("grid", *preset(series, bases), "--json"), EXPECTED[series][f"bases={bases}"]
            got = run.json()["criteria"]
            few = "wbic" in want
            term = max(abs(a - b) for a, b in zip(got["pointwise_elpd_waic"], want["pointwise_elpd_waic"])) if few else None
            errors = [mean_error(run.json(), want), run.json()["grid"]["error"], *(abs(got[k] - want[k]) for k in ("elpd_waic", "log_evidence")),
                      term, abs(got["wbic"] - want["wbic"]) if few else None]
            row(f"{series}, {bases} base{'s' * (bases - 1)}", *("" if e is None else f"{e:.4f}" for e in errors), f"{run.wall:.2f}", round(run.megabytes))


def saving():
    """Finds the first plain grid that is as accurate as the default one, and prices its nodes at one fresh evaluation each."""
    want = EXPECTED["window30"]["bases=2"]
    ours = mcmc("grid", "profile", "--no-criteria", "--json", GOMAXPROCS="1")
    for nodes in range(14, 41, 2):
        plain = mcmc("grid", "profile", "--nodes", nodes, "--no-criteria", "--json")
        if mean_error(plain.json(), want) <= mean_error(ours.json(), want):
            break
    afresh = nodes**6 * go_benchmark("./models/profile", "PresetLogDensity/window30$")
    header("two bases on window30", "error of the means, in sd", "CPU s, on one core")
    row("the default grid", f"{mean_error(ours.json(), want):.4f}", ours.cpu)
    row(f"{nodes}⁶ nodes, each evaluated afresh", f"{mean_error(plain.json(), want):.4f}", f"{figure(afresh)}, or {figure(afresh / ours.cpu)}x")


def calibration():
    run = mcmc("check", "profile", "--sbc", 1000, "--json")
    header("calibration on 1,000 cases", "p of uniform ranks")
    for quantity in run.json()["calibration"]:
        row(quantity["name"], f"{quantity['p']:.2f}")


def comparisons(cases=100):
    def judge(case):
        bases, events, seed = case
        with tempfile.NamedTemporaryFile(suffix=".csv") as file:
            file.write(mcmc("simulate", "profile", "--bases", bases, "--events", events, "--seed", seed).output)
            file.flush()
            best, other = mcmc("compare", "profile", "--preset", "numb3rs", "--data", file.name, "--bases", "1,2", "--json").json()["models"]
        return "neither" if other["judgement"] == "cannot tell" else (best["name"] == f"bases={bases}", other["judgement"] == "clear")

    header("true bases", "events", "right (clearly)", "wrong (clearly)", "cannot tell")
    for bases in (1, 2):
        for events in (10, 30, 100, 300):
            counts = collections.Counter(each(judge, [(bases, events, seed) for seed in range(1, cases + 1)]))
            row(bases, events, *(f"{counts[right, True] + counts[right, False]} ({counts[right, True]})" for right in (True, False)), counts["neither"])


for study in (seeds, grids, saving, calibration, comparisons):
    if study.__name__ in (sys.argv[1:] or [study.__name__]):
        study()
