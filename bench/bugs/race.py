"""Runs the classic BUGS examples in mcmc and in JAGS. About five minutes on two cores.

$MCMC is the binary, and $MCMC_BUGS_EXAMPLES the folder classic-bugs of the R package nimble. Each sampler runs
four chains from the script's starting values, and is charged its whole process: compiling, warm-up and output.
The rate is the least bulk ESS among the script's monitors, per CPU second. mcmc has its default settings, but
skips WAIC and LOO, which JAGS does not compute. JAGS has the run lengths of testdata/bugs/trials.csv, and counts
with or without its glm module, whichever is faster.
"""
import argparse
import concurrent.futures
import csv
import dataclasses
import json
import math
import os
import pathlib
import re
import statistics
import subprocess
import sys
import tempfile

sys.path.insert(0, str(pathlib.Path(__file__).resolve().parent.parent))
from measure import ROOT, figure, header, row

CHAINS = 4
# Means agree when they are within this many joint Monte Carlo errors. Among some 500, chance seldom exceeds it.
MOST_ERRORS = 4
# JAGS did not converge on these, so they have no reference.
UNSETTLED = re.compile(r"cervix|inhaler|kidney|lsat/test2|schools|stagnant/notest")
# This mean is known exactly: log 3 + digamma(s) - digamma(S - s), where s is the total at the fourth visit and S that of all.
# The recorded one, from JAGS with its glm module, is 4.4 of its errors away. A long run of JAGS without the module agrees.
EXACT = {("epil/test1", "alpha.V4"): -0.160601}


def recorded(name, example=None):
    with open(ROOT / "testdata/bugs" / name, newline="") as file:
        return [r for r in csv.DictReader(file) if example in (None, r["example"])]


@dataclasses.dataclass
class Script:
    name: str
    model: pathlib.Path
    data: pathlib.Path
    inits: list
    monitors: list
    modules: list

    @staticmethod
    def read(speed):
        name = speed["example"]
        model = pathlib.Path(os.environ["MCMC_BUGS_EXAMPLES"]).resolve() / speed["model_file"]
        text = re.sub(r"(?s)/\*.*?\*/", "", (model.parent.parent / f"{name}.cmd").read_text())

        def after(command):
            return [rest.strip().strip('"') for rest in re.findall(rf"(?m)^\s*(?:{command}) (.*)", text)]

        # JAGS itself refuses one script's starting values.
        usable = not any(trial["error"] for trial in recorded("trials.csv", name) if trial["stage"] == "probe")
        monitors = [re.sub(r"\s*,\s*thin.*", "", m) for m in after("monitor")]
        return Script(name, model, model.parent / after("data in")[0], [model.parent / f for f in after("inits in|parameters in") if usable],
                      [m for m in monitors if m != "deviance"], [m for m in after("load") if m not in ("glm", "dic")])


def timed(command, folder, limit=600):
    """Returns the exit status, the CPU seconds, and what was printed on each stream."""
    with open(folder / "out", "w") as out, open(folder / "err", "w") as err:
        process = subprocess.Popen(["prlimit", f"--cpu={limit}", *map(str, command)], cwd=folder, stdout=out, stderr=err,
                                   env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"})
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return process.returncode, usage.ru_utime + usage.ru_stime, (folder / "out").read_text(), (folder / "err").read_text()


def least_ess(summaries, reference):
    return min(summaries[r["parameter"]]["ess_bulk"] or 0 for r in reference)


def by_name(output):
    return {p["name"]: p for p in json.loads(output)["parameters"]}


@dataclasses.dataclass
class Result:
    name: str
    verdict: str
    seconds: float
    ess: float = 0.0
    errors: float = math.nan
    worst: str = ""
    jags: float = math.nan
    glm: str = ""

    def ratio(self):
        return self.ess / self.seconds / self.jags


def ours(script, reference, folder, options):
    command = [options.binary, "run", script.model, "--data", script.data, "--monitor", ",".join(script.monitors), "--json", "--no-criteria"]
    command += [word for path in script.inits for word in ("--inits", path)] + options.flags
    if options.verbose:
        print(*command, file=sys.stderr)
    status, seconds, output, messages = timed(command, folder, options.limit)
    if options.verbose or status not in (0, 3):
        print(script.name, json.loads(output)["method"] if output else "", messages[:1000], file=sys.stderr)
    if status not in (0, 3):
        return Result(script.name, "out of time" if status < 0 else "FAILS", seconds)
    summaries = by_name(output)
    if missing := [r["parameter"] for r in reference if r["parameter"] not in summaries]:
        return Result(script.name, "FAILS", seconds, worst=f"no {missing[0]}")

    def errors(r):
        p = summaries[r["parameter"]]
        exact = EXACT.get((script.name, r["parameter"]))
        mean, error = (exact, 0) if exact else (float(r["mean"]), float(r["mcse_mean"]))
        return math.inf if p["mean"] is None else abs(p["mean"] - mean) / math.hypot(p["mcse_mean"] or 0, error)

    worst = max(reference, key=errors)
    if status == 3:
        verdict = "exit 3"
    elif UNSETTLED.match(script.name):
        verdict = "converged"
    else:
        verdict = "agrees" if errors(worst) <= MOST_ERRORS else "WRONG AND PASSED"
    return Result(script.name, verdict, seconds, least_ess(summaries, reference), errors(worst), worst["parameter"])


def jags(script, reference, folder, options, glm, burn_in, iterations, thin):
    """Returns JAGS's rate, with the ESS that mcmc computes from its draws."""
    chains = range(1, CHAINS + 1)
    for c in chains:
        (folder / f"seed{c}.R").write_text(f'".RNG.name" <- "base::Mersenne-Twister"\n".RNG.seed" <- {c}\n')
    (folder / "run.cmd").write_text("\n".join([
        *(f"load {module}" for module in script.modules + ["glm"] * glm), f'model in "{script.model}"', f'data in "{script.data}"',
        f"compile, nchains({CHAINS})", *(f'parameters in "{path}"' for path in script.inits), *(f'parameters in "seed{c}.R", chain({c})' for c in chains),
        "initialize", f"update {burn_in}", *(f"monitor {m}, thin({thin})" for m in script.monitors), f"update {iterations}", "coda *", "exit\n"]))
    (folder / "CODAindex.txt").unlink(missing_ok=True)
    status, seconds, _, _ = timed(["jags", "run.cmd"], folder)
    if status != 0 or not (folder / "CODAindex.txt").exists():
        return 0.0
    spans = {name: slice(int(first) - 1, int(last)) for name, first, last in map(str.split, (folder / "CODAindex.txt").read_text().splitlines())}
    names = [r["parameter"] for r in reference]
    with open(folder / "draws.csv", "w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["chain", *names])
        for c in chains:
            values = (folder / f"CODAchain{c}.txt").read_text().split()[1::2]
            writer.writerows((c, *draw) for draw in zip(*(values[spans[name]] for name in names)))
    return least_ess(by_name(timed([options.binary, "summary", "draws.csv", "--json"], folder)[2]), reference) / seconds


def jags_runs(speed):
    """Yields the recorded run, and one with the other choice of module where that changes the samplers."""
    last = {trial["glm_module"]: trial for trial in recorded("trials.csv", speed["example"]) if not trial["error"]}
    for glm, trial in last.items():
        burn_in, iterations, thin = (int(float(trial[key])) for key in ("burn_in", "iterations", "thin"))
        if glm != speed["glm_module"]:
            # Its trial was short. It gets as much time as the other, up to four seconds.
            stretch = max(1, min(4, float(speed["cpu_seconds"])) / float(trial["cpu_seconds"]))
            iterations = round((burn_in + iterations) * stretch) - burn_in
            thin = max(thin, math.ceil(iterations / 4000))
        yield glm == "yes", burn_in, iterations, thin


def race(speed, options):
    script, reference = Script.read(speed), recorded("reference.csv", speed["example"])
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        result = ours(script, reference, folder, options)
        if options.no_jags:
            result.jags, glm = float(speed["min_ess_per_cpu_second"]), speed["glm_module"] == "yes"
        else:
            result.jags, glm = max((jags(script, reference, folder, options, *run), run[0]) for run in jags_runs(speed))
    result.glm = "yes" if glm else "no"
    return result


def summarise(results):
    def mean(some):
        ratios = [r.ratio() for r in some if r.ess > 0]
        return f"{figure(statistics.geometric_mean(ratios))}x over {len(ratios)}" if ratios else "none"

    def names(verdicts):
        return ", ".join(r.name for r in results if r.verdict in verdicts) or "none"

    settled = [r for r in results if not UNSETTLED.match(r.name)]
    slowest = min(results, key=Result.ratio)
    header("measure", "result")
    row("converge and agree, of those with a reference", f"{sum(r.verdict == 'agrees' for r in settled)} of {len(settled)}")
    row("wrong and passed", names(["WRONG AND PASSED"]))
    row("exit 3", names(["exit 3"]))
    row("no result", names(["FAILS", "out of time"]))
    row("ratio, geometric mean", mean(results))
    row("the same, where JAGS makes under 100 a second", mean(r for r in results if r.jags < 100))
    row("least ratio", f"{figure(slowest.ratio())}x, {slowest.name}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("filter", nargs="?", default="", help="a regular expression for names such as rats/test1")
    parser.add_argument("--no-jags", action="store_true", help="take JAGS's rates from testdata/bugs/speed.csv, which another machine measured")
    parser.add_argument("--jobs", type=int, default=2, help="scripts to run at once")
    parser.add_argument("--limit", type=int, default=120, help="CPU seconds after which mcmc is stopped")
    parser.add_argument("--flags", type=str.split, default=[], help="more flags for mcmc, as in --flags='--seed 2'")
    parser.add_argument("--verbose", action="store_true", help="print each command of mcmc, with its method and warnings")
    options = parser.parse_args()
    options.binary = os.path.abspath(os.environ["MCMC"])
    speeds = [speed for speed in recorded("speed.csv") if re.search(options.filter, speed["example"])]
    if not speeds:
        parser.error("no script has such a name")
    header("script", "verdict", "worst mean, in errors", "least ESS", "CPU seconds", "mcmc", "JAGS", "with glm", "ratio")
    results = []
    with concurrent.futures.ThreadPoolExecutor(options.jobs) as pool:
        for r in pool.map(lambda speed: race(speed, options), speeds):
            worst = "" if UNSETTLED.match(r.name) and not options.verbose else f"{r.errors:.1f} ({r.worst})"
            row(r.name, r.verdict, worst, round(r.ess), r.seconds, r.ess / r.seconds, r.jags, r.glm, figure(r.ratio()) + "x")
            results.append(r)
    summarise(results)


if __name__ == "__main__":
    main()
