"""Prints jags.json: log densities and distribution functions, as JAGS computes them. Matrices are lists of columns."""
import json
import pathlib
import re
import subprocess
import tempfile

A = [[2, 0.5, -0.3], [0.5, 1.5, 0.2], [-0.3, 0.2, 0.8]]
B = [[1, -0.4, 0.1], [-0.4, 3, 0.6], [0.1, 0.6, 0.5]]
# Each case is a distribution, its parameters and some values.
CASES = [
    ("dbeta", [2.5, 0.7], [1e-9, 0.3, 0.999]), ("dbeta", [1, 1], [0, 0.5, 1]), ("dbeta", [3e4, 2e4], [0.59, 0.6]),
    ("dchisqr", [3.5], [1e-5, 2, 40]), ("dchisqr", [2], [0]),
    ("ddexp", [1, 2.5], [-3, 1.1, 7]), ("dexp", [0.3], [0, 2, 90]),
    ("df", [3, 7.5], [1e-4, 1.3, 200]), ("dgamma", [2.5, 0.4], [1e-6, 5, 100]), ("dgamma", [0.05, 0.001], [1e-30, 1, 3000]),
    ("dgamma", [1, 2], [0]), ("dgen.gamma", [2, 0.5, 1.7], [0.01, 3, 12]),
    ("dlnorm", [0.5, 3], [0.01, 2, 50]), ("dlogis", [-1, 2], [-30, 0, 9]),
    ("dnchisqr", [3, 2.5], [0.01, 4, 30]), ("dnchisqr", [1.5, 60], [30, 70]), ("dnchisqr", [4, 0], [3]),
    ("dnorm", [1, 0.25], [-20, 1, 4]), ("dnt", [1.5, 2, 5], [-0.5, 1.4, 9]), ("dnt", [-3, 1, 1], [-50, -2]),
    ("dpar", [2.5, 1.5], [1.5, 2, 300]), ("dscaled.gamma", [2.5, 3], [0.001, 0.2, 50]),
    ("dt", [1, 2, 4], [-40, 1.01, 3]), ("dt", [0, 0.16, 1], [-1e4, 2]), ("dt", [0, 1, 1e6], [2]),
    ("dunif", [-1, 3], [-1, 0.5, 3]), ("dweib", [1.7, 0.3], [1e-3, 2, 15]), ("dweib", [1, 2], [0]),
    ("dnormmix", [[-2, 0, 3], [1, 4, 0.5], [0.2, 0.5, 0.3]], [-3, 0.1, 9]),
    ("dbern", [0.3], [0, 1]), ("dbern", [0], [0]), ("dbern", [1], [1]),
    ("dbin", [0.3, 12], [0, 4, 12]), ("dbin", [0.7, 50000], [34900, 35100]), ("dbin", [0, 5], [0]), ("dbin", [1, 5], [5]), ("dbin", [0.4, 0], [0]),
    ("dbetabin", [2, 3.5, 10], [0, 4, 10]), ("dcat", [[2, 0, 1, 5]], [1, 3, 4]),
    ("dhyper", [8, 5, 7, 1.8], [2, 5, 7]), ("dhyper", [30, 40, 20, 1], [0, 9]),
    ("dnegbin", [0.3, 2.5], [0, 6, 70]), ("dnegbin", [1, 2], [0]), ("dnegbin", [0.5, 0], [0]), ("dnegbin", [0.9999, 5e4], [4]),
    ("dpois", [3.5], [0, 3, 30]), ("dpois", [0], [0]), ("dpois", [1200], [1100, 1250]), ("dpois", [33], [30]),
    ("dordered.logit", [0.4, [-1, 0.5, 2]], [1, 2, 4]), ("dordered.probit", [0.4, [-1, 0.5, 2]], [1, 3, 4]),
    ("ddirch", [[2, 0.5, 4]], [[0.2, 0.1, 0.7]]), ("ddirch", [[2, 0, 4]], [[0.3, 0, 0.7]]),
    ("dmulti", [[2, 1, 5], 9], [[2, 3, 4], [0, 0, 9]]), ("dmulti", [[0.5, 0, 0.5], 400], [[190, 0, 210]]),
    ("dsample", [[1, 2, 3, 0.5], 2], [[1, 0, 1, 0], [0, 1, 0, 1]]),
    ("dmnorm", [[1, -1, 0], A], [[0.3, 0.2, -2]]), ("dmnorm.vcov", [[1, -1, 0], A], [[0.3, 0.2, -2]]),
    ("dmt", [[1, -1, 0], A, 6.5], [[0.3, 0.2, -2]]), ("dwish", [A, 4.5], [B]), ("dscaled.wishart", [[1, 2, 0.5], 3], [A, B]),
]


def flat(value):
    return [x for part in value for x in flat(part)] if isinstance(value, list) else [value]


def shape(value):
    return shape(value[0]) + [len(value)] if isinstance(value, list) else []


def evaluate(function, arguments):
    """Returns None if JAGS has no such function. It prints six digits, so a second run finds the next six."""
    rough = remainder(function, arguments, 0)
    return rough and float(f"{rough + remainder(function, arguments, rough):.12g}")


def remainder(function, arguments, known):
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        names = [f"a{i}" for i in range(len(arguments))]
        (folder / "data.R").write_text("".join(
            f"{n} <- structure(c({str(flat(a))[1:-1]}), .Dim=c({str(shape(a) or [1])[1:-1]}))\n" for n, a in zip(names, arguments)))
        (folder / "m.bug").write_text(f"data {{ y <- {function}({','.join(names)}) - ({known}) }} model {{ z ~ dnorm(y, 1) }}")
        (folder / "run").write_text("load glm\nload mix\nmodel in m.bug\ndata in data.R\ncompile\ninitialize\ndata to out.R\nexit\n")
        subprocess.run(["jags", "run"], cwd=folder, capture_output=True)
        found = (folder / "out.R").exists() and re.search(r"`y` <-\s*([-+.\de]+)\s", (folder / "out.R").read_text())
        return float(found[1]) if found else None


print("[\n" + ",\n".join(json.dumps({
    "name": name, "shapes": [shape(p) for p in params], "p": flat(params),
    "points": [{"x": flat(x), "log_density": evaluate("logdensity." + name[1:], [x, *params]), "cdf": evaluate("p" + name[1:], [x, *params])} for x in values],
}) for name, params, values in CASES) + "\n]")
