"""The speed targets, each beside its baseline where it has one."""

import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

import moocore
import numpy as np

import plain_policies
import radius as rd
from baseline_simulator import final_regret
from radius import paper
from timing import RADIUS, fastest, process, random_means, rounded

WEIGHTS = np.array(paper.WEIGHTS)
CERTIFIED = [
    (10, "x1/x2"),
    (10, "2*x1*x2/(x1 + x2)"),
    (100, "(x1 - 0.5)^2 - (x2 - 0.5)^2 + x3*x4"),
    (100, "x1*x2*x3*x4/(x1 + x2 + x3 + x4)"),
]


def own_function(x: np.ndarray) -> np.ndarray:
    return np.minimum(x[..., 0], x[..., 1]) + np.tanh(x[..., 2:]).mean(axis=-1)


def wavy(x: np.ndarray) -> np.ndarray:
    x = np.asarray(x, dtype=float)  # which hides the arithmetic, so that only the search is timed
    return np.sin(4 * x).sum(axis=-1) - ((x - 0.5) ** 2).sum(axis=-1)


def row(work: str, seconds: float, baseline: float = np.nan) -> dict[str, object]:
    times = {"seconds": seconds, "baseline s": baseline, "baseline/ours": baseline / seconds}
    return {"work": work, **{heading: rounded(value) for heading, value in times.items()}}


def race(
    work: str, problem: rd.Problem, f: Callable, noise: rd.Gaussian, repetitions: int, horizon: int
) -> dict[str, object]:
    size, tries = {"horizon": horizon, "repetitions": repetitions}, 1 if horizon > 1e5 else 3
    ours = partial(rd.simulate, problem, noise, **size, progress=False)
    plain = partial(final_regret, problem.means, f, noise.covariances(problem)[0], **size)
    return row(
        f"simulate {work}, {repetitions:,} × {horizon:,}",
        fastest(ours, tries),
        fastest(plain, tries),
    )


def linear(x: np.ndarray) -> np.ndarray:
    return x @ WEIGHTS


def epsilon(x: np.ndarray) -> np.ndarray:
    return np.where(x[..., 0] >= 0.5, x[..., 1], 0)


def nine_options() -> Iterator[dict[str, object]]:
    """Give the least favourable of ten random instances, for each kind."""
    for is_constrained, policy in product((False, True), ("mvn-ts", "scalar-ts")):
        times = []
        for seed in range(1_000, 1_010):
            means = np.random.default_rng(seed).random((9, 2))
            problem = rd.Problem(
                means, paper.EPSILON_CONSTRAINT if is_constrained else paper.LINEAR
            )
            ours = partial(rd.simulate, problem, paper.NOISE, policy, progress=False)
            f, covariance = epsilon if is_constrained else linear, paper.NOISE.covariance
            plain = partial(final_regret, means, f, covariance, scalarised=policy == "scalar-ts")
            in_turn = [(fastest(ours, 1), fastest(plain, 1)) for _ in range(5)]  # machines drift
            times.append(np.min(in_turn, axis=0))
        work = f"simulate 9 random{', ε' if is_constrained else ''}, {policy}, worst of ten"
        yield row(work, *min(times, key=lambda pair: pair[1] / pair[0]))


def baselines() -> Iterator[dict[str, object]]:
    def outcome_of(mean: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return rng.normal(mean, 0.3)

    problem, noise, rng = paper.problem(), rd.Gaussian(sigma=0.3), np.random.default_rng(0)
    for name in plain_policies.NAMES:
        ours = partial(rd.simulate, problem, noise, name, 1_000, progress=False)
        once = partial(plain_policies.plays_of, name, problem.means, linear, outcome_of, 1_000, rng)
        plain = fastest(lambda once=once: [once() for _ in range(100)], tries=1)
        yield row(f"{name}, 100 × 1,000, against a plain loop", fastest(ours), plain)


def simulator() -> Iterator[dict[str, object]]:
    constrained = paper.problem(paper.EPSILON_CONSTRAINT)
    for size in [(100, 10_000), (1_000, 10_000), (10, 1_000_000)]:
        yield race("paper", paper.problem(), linear, paper.NOISE, *size)
        yield race("paper ε", constrained, epsilon, paper.NOISE, *size)
    means, noise = random_means(200, 5), rd.Gaussian(sigma=0.1)
    yield race(
        "200 × 5 linear", rd.Problem(means), lambda x: x @ np.full(5, 0.2), noise, 100, 2_000
    )
    yield race(
        "200 × 5 own f", rd.Problem(means, rd.Custom(own_function)), own_function, noise, 100, 2_000
    )

    yield from nine_options()
    yield from baselines()

    def figure_6() -> None:
        for problem in (paper.problem(), constrained):
            for noise in (paper.NOISE, rd.Bernoulli()):
                for policy in ("mvn-ts", "scalar-ts"):
                    rd.simulate(problem, noise, policy)

    yield row("all of Figure 6", fastest(figure_6))


def radii_and_bounds() -> Iterator[dict[str, object]]:
    def radii(means: np.ndarray, preference: rd.Preference) -> float:
        return fastest(lambda: rd.preference_radii(rd.Problem(means, preference)))

    million, weights = random_means(1_000_000, 5), np.arange(1, 6)
    for preference in (
        rd.Linear(weights),
        rd.Chebyshev(weights),
        rd.IdealPoint(weights),
        rd.EpsilonConstraint(0, {1: 0.5, 2: 0.3}),
    ):
        yield row(f"closed form 1,000,000 × 5, {preference.family}", radii(million, preference))
    yield row(
        "bisection 10,000 × 5, monotone", radii(million[:10_000], rd.Custom(own_function, True))
    )
    yield row("search 100 × 4", radii(random_means(100, 4), rd.Custom(wavy)))
    yield from widths_and_proofs(million)
    points = random_means(1_000_000, 3)
    direct = partial(moocore.is_nondominated, points, maximise=True, keep_weakly=True)
    yield row(
        "front 1,000,000 × 3, against moocore",
        fastest(partial(rd.pareto_mask, points), 7),
        fastest(direct, 7),
    )
    for preference in (paper.LINEAR, paper.EPSILON_CONSTRAINT):
        for noise in (paper.NOISE, rd.Bernoulli()):
            bounds = partial(
                rd.regret_bounds, paper.problem(preference), noise, np.geomspace(1, 1e4, 200)
            )
            work = f"bound curves, {preference.family}, {type(noise).__name__}"
            yield row(work, fastest(lambda bounds=bounds: bounds().all()))


def widths_and_proofs(million: np.ndarray) -> Iterator[dict[str, object]]:
    widths = np.random.default_rng(0).integers(0, 5, million.shape) / 2
    for family in (rd.Linear, rd.Chebyshev, rd.IdealPoint):
        plain = partial(rd.preference_radii, rd.Problem(million, family(np.arange(1, 6))))
        work = f"K × d widths 1,000,000 × 5, {family.family}, against cubes"
        yield row(work, fastest(partial(plain, widths=widths), 7), fastest(plain, 7))
    for options, text in CERTIFIED:
        formula = rd.Formula(text)
        draws = np.random.default_rng(0).uniform(0.05, 1, (10, options, len(formula.names)))
        times = [fastest(partial(rd.preference_radii, rd.Problem(m, formula)), 1) for m in draws]
        yield row(f"certify {options} × {len(formula.names)}, worst of ten: {text}", max(times))
    points = random_means(100_000, 3)
    sphere = points / np.linalg.norm(points, axis=1, keepdims=True)
    for name, means in {"uniform": points, "all on the front": sphere}.items():
        yield row(f"front's radius 100,000 × 3, {name}", fastest(partial(rd.front_radius, means)))


def commands() -> Iterator[dict[str, object]]:
    def seconds(*command: str) -> float:
        return min(process(*command)[0] for _ in range(7))

    numpy = seconds(sys.executable, "-c", "import numpy")
    yield row("radius --help, against import numpy", seconds(RADIUS, "--help"), numpy)
    yield row("radius analyze paper, likewise", seconds(RADIUS, "analyze", "paper"), numpy)
    with tempfile.TemporaryDirectory() as folder:
        yield row("radius gallery", process(RADIUS, "gallery", folder)[0])


def measure() -> list[dict[str, object]]:
    return [*simulator(), *radii_and_bounds(), *commands()]
