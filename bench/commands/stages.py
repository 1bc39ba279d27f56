"""Times each command at a usual size, at ten times that and at a very large one. About three minutes."""
import pathlib
import tempfile

import numpy as np

from measure import figure, header, mcmc, row


def cell(run):
    return f"{figure(run.wall)} s, {run.megabytes:,.0f} MB" + (", exit 3" if run.status else "")


def simulated(folder, model, n, *flags):
    path = folder / f"{model}-{n}.csv"
    return path, mcmc("simulate", model, *flags, "--events", n, "--seed", 11, "--out", path)


def regression(folder, n):
    rng = np.random.default_rng(11)
    x = rng.normal(5, 2, size=(n, 2))
    path = folder / f"regression-{n}.csv"
    np.savetxt(path, np.column_stack([x, 1 + x @ [0.5, -2] + rng.normal(size=n)]), "%.6g", ",", header="u,v,y", comments="")
    return path


def table(title, sizes, make, commands):
    header(title, *(f"{n:,}" for n in sizes))
    with tempfile.TemporaryDirectory() as folder:
        folder = pathlib.Path(folder)
        made = [make(folder, n) for n in sizes]
        if made[0][1]:
            row("`simulate`", *(cell(run) for _, run in made))
        for command in commands:
            words = command.split()
            row(f"`{command}`", *(cell(run_on(words, model, folder / f"run-{n}")) for (model, _), n in zip(made, sizes)))


def run_on(words, model, out):
    if words[0] in ("summary", "report"):
        return mcmc(words[0], out)
    return mcmc(words[0], *model, *words[1:], *([out] if words[-1] == "--out" else []))


def preset(folder, n):
    path, run = simulated(folder, "profile", n, "--truth", "a[1]=0.25,x[1]=20,y[1]=60,d=10")
    return ["profile", "--preset", "numb3rs", "--data", path], run


def real_case(folder, n):
    return ["profile", "--data", simulated(folder, "profile", n, "--edge", "plane", "--truth", "x[1]=5,y[1]=75")[0]], None


def spline(folder, n):
    path, run = simulated(folder, "spline", n, "--truth", "income=42000")
    return ["spline", "--data", path], run


def bugs(folder, n):
    model = folder / "regression.bug"
    model.write_text("""model {
      for (i in 1:length(y)) { y[i] ~ dnorm(a + b * u[i] + c * v[i], tau) }
      a ~ dnorm(0, 1e-4); b ~ dnorm(0, 1e-4); c ~ dnorm(0, 1e-4); tau ~ dgamma(0.001, 0.001)
    }""")
    return [model, "--data", regression(folder, n)], None


USUAL = ["run --no-criteria", "run", "run --out", "summary", "report"]
header("start-up", "wall")
row("`--version`", cell(min((mcmc("--version") for _ in range(20)), key=lambda run: run.wall)))
table("preset profile, events", (30, 300, 100_000), preset, USUAL + ["grid --bases 1", "compare --bases 1,2"])
table("real-case profile, events", (50, 500, 100_000), real_case, USUAL)
table("spline, payments", (50, 500, 1_000_000), spline, USUAL + ["grid", "check"])
table("BUGS regression, rows", (100, 1000, 1_000_000), bugs, USUAL)
