"""What the benchmarks share: running the mcmc binary named by $MCMC, and printing Markdown tables."""
import dataclasses
import json
import os
import pathlib
import re
import resource
import statistics
import subprocess
import tempfile
import time

ROOT = pathlib.Path(__file__).resolve().parent.parent


@dataclasses.dataclass
class Run:
    cpu: float
    wall: float
    megabytes: float
    status: int
    output: bytes

    def json(self):
        return json.loads(self.output)

    def ess_per_second(self):
        return min(p["ess_bulk"] for p in self.json()["parameters"]) / self.cpu


def mcmc(*args, **env):
    """Runs the binary, and measures the whole process."""
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err, tempfile.NamedTemporaryFile("r") as peak:
        # GNU time starts the process, since a child of this one would inherit its peak memory.
        command = ["time", "-q", "-f", "%M", "-o", peak.name, os.environ["MCMC"], *map(str, args)]
        cpu, start = cpu_seconds(resource.RUSAGE_CHILDREN), time.perf_counter()
        status = subprocess.run(command, stdout=out, stderr=err, env=os.environ | env).returncode
        cpu, wall = cpu_seconds(resource.RUSAGE_CHILDREN) - cpu, time.perf_counter() - start
        out.seek(0)
        err.seek(0)
        if status not in (0, 3):
            raise RuntimeError(f"mcmc {args}: {err.read().decode()}")
        return Run(cpu, wall, int(peak.read()) / 1024, status, out.read())


def effective_rate(*args, seeds=9, **env):
    """The median over seeds of effective draws per CPU second."""
    return statistics.median(mcmc("run", *args, "--no-criteria", "--json", "--seed", seed + 1, **env).ess_per_second() for seed in range(seeds))


def go_benchmark(package, pattern):
    """The seconds that one operation of a Go benchmark takes on one core."""
    output = subprocess.check_output(["go", "test", package, "-run=^$", f"-bench={pattern}", "-cpu=1"], cwd=ROOT, text=True)
    return float(re.search(r"([\d.]+) ns/op", output)[1]) / 1e9


def cpu_seconds(who=resource.RUSAGE_SELF):
    usage = resource.getrusage(who)
    return usage.ru_utime + usage.ru_stime


def figure(x):
    """Three significant digits."""
    return f"{float(f'{x:.3g}'):,.10g}"


def header(*names):
    print("\n| " + " | ".join(names) + " |\n|" + "---|" * len(names), flush=True)


def row(*cells):
    print("| " + " | ".join(figure(c) if isinstance(c, float) else f"{c:,}" if isinstance(c, int) else c for c in cells) + " |", flush=True)
