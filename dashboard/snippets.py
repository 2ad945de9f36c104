"""The Python that reproduces a page. Users' text goes in through `repr`."""

from pprint import pformat

import numpy as np

from radius.output.cells import Columns
from radius.preferences import FAMILIES

from .jobs import TypedGaps
from .scenario import Scenario

_IMPORTS = "import radius as rd\nfrom radius import figures\n"
_MOST_INLINE = 300


def options_table(scenario: Scenario) -> Columns:
    """Return the table that the snippets call options.csv."""
    heading = "option" if "option" not in scenario.objectives else "option name"
    return {
        heading: scenario.options,
        **dict(zip(scenario.objectives, np.transpose(scenario.means), strict=True)),
    }


def instance(scenario: Scenario) -> str:
    """Return the lines that define `problem` and `noise`."""
    if len(scenario.means) * len(scenario.objectives) > _MOST_INLINE:
        means = 'import pandas as pd\n\nmeans = pd.read_csv("options.csv", index_col=0)'
        names = ""
    else:
        means = (
            "\nmeans = "
            f"{pformat([list(row) for row in scenario.means], width=80, compact=True, indent=1)}"
        )
        names = (
            f",\n    options={list(scenario.options)!r},\n    "
            f"objectives={list(scenario.objectives)!r}"
        )
    gaussian = scenario.sigma, scenario.correlation, len(scenario.objectives)
    noise = {
        "gaussian": f"rd.Gaussian.correlated{gaussian!r}",
        "bernoulli": "rd.Bernoulli()",
        "estimated": f"rd.Gaussian({scenario.covariances!r})",
    }[scenario.noise]
    return (
        f"{_IMPORTS}{means}\nproblem = rd.Problem(\n    means,\n    "
        f"{_preference(scenario)}{names},\n)\nnoise = {noise}\n"
    )


def _preference(scenario: Scenario) -> str:
    floor = "" if scenario.floor is None else f", floor={scenario.floor!r}"
    if scenario.family == "epsilon-constraint":
        return f"rd.EpsilonConstraint({scenario.target}, {scenario.limits!r}{floor})"
    if scenario.family == "formula":
        inner = f"rd.Formula({scenario.formula!r})"
    elif scenario.family == "target":
        inner = f"rd.Target({list(scenario.goal_point)!r}, {list(scenario.weights)!r})"
    else:
        exponent = f", p={scenario.p!r}" if scenario.family == "lp" else ""
        inner = f"rd.{FAMILIES[scenario.family].__name__}({list(scenario.weights)!r}{exponent})"
    return f"rd.Constrained({inner}, {scenario.limits!r}{floor})" if scenario.limits else inner


def _widths(scenario: Scenario) -> str:
    if scenario.widths_by == "percent":
        return "abs(problem.means)"
    if scenario.widths_by == "errors":
        return "noise.covariances(problem).diagonal(axis1=1, axis2=2) ** 0.5"
    widths = scenario.ball_widths()
    return "None" if widths is None else repr(widths.tolist())


def explore(scenario: Scenario, rho_star: float | None, cubes_rho_star: float | None) -> str:
    """Return the Explore page."""
    picture = "balls" if len(scenario.objectives) == 2 else "bands"
    size = f"{scenario.horizon}, {scenario.repetitions}, seed={scenario.seed}"
    return f"""{instance(scenario)}widths = {_widths(scenario)}

radii = rd.preference_radii(problem, rho_star={rho_star!r}, widths=widths)
front = rd.front_radius(problem, widths=widths)
runs = [rd.simulate(problem, noise, policy, {size})
        for policy in {list(scenario.policies or ["mvn-ts"])!r}]
bounds = rd.regret_bounds(problem, noise, runs[0].episodes, rho_star={cubes_rho_star!r})
print(radii, front, *runs, sep="\\n\\n")
figures.save([figures.{picture}.chart(radii), figures.regret.chart(runs, bounds)], "explore.pdf")
"""


def calculator(
    scenario: Scenario, source: Scenario | TypedGaps, rho_star: float | None, r_share: float
) -> str:
    """Return the calculator's page."""
    settings = (
        f"{scenario.bound_horizon!r},\n    rho_star={rho_star!r}, r_share={r_share!r}, "
        f"constant={scenario.constant!r}"
    )
    if isinstance(source, TypedGaps):
        start = f"{_IMPORTS}\nbounds = rd.bounds_from_gaps({', '.join(map(repr, source))}, "
    else:
        start = f"{instance(source)}\nbounds = rd.regret_bounds(problem, noise, "
    return f"""{start}{settings})
print(bounds, rd.worked_out(bounds, {scenario.which!r}), sep="\\n\\n")
figures.save(figures.swept.chart(rd.sweep(bounds, "sigma")), "bounds.pdf")
"""


def expert(scenario: Scenario) -> str:
    """Return the rounds that were played."""
    ending = "print(rd.agreeing_weights(problem, shown, picks))\n" if scenario.picks else ""
    return f"""import numpy as np
{instance(scenario)}
sampler = rd.Sampler(problem.options, problem.objectives, seed={scenario.seed})
world = np.random.default_rng([{scenario.seed}, 1])
picks, shown = {list(scenario.picks)!r}, []
for pick in picks:
    shown.append(sampler.propose().samples)
    sampler.observe(pick, rd.draw_outcome(problem, noise, pick, world))
{ending}"""


def own_data(scenario: Scenario) -> str:
    """Return the call of `decide`."""
    arguments = "".join(
        f"    {key}={value!r},\n" for key, value in scenario.request.changes().items()
    )
    return (
        "import radius as rd\n\ndecision = rd.decide(\n    "
        f"{scenario.example or 'your-table.csv'!r},\n{arguments})\nprint(decision)\n"
    )
