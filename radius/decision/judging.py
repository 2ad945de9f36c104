"""From the statistics to a verdict and its findings. Importing this loads SciPy."""

from collections.abc import Iterator

import numpy as np

from radius.checks import Indices
from radius.decision.measurements import alphabetical_ranks
from radius.decision.request import Request
from radius.decision.verdict import Verdict
from radius.findings import Finding
from radius.findings import verdict as found
from radius.preferences import Constrained
from radius.problem import TIE, Problem
from radius.statistics.chances import chances_of_being_best
from radius.statistics.evidence import Evidence
from radius.statistics.plan import MOST_EXTRA_RUNS, MOST_OPEN_RIVALS, plan_runs
from radius.statistics.samples import Sample


def judge(problem: Problem, sample: Sample, champion: int | None, request: Request) -> Verdict:
    """Settle the choice if the champion's worst case beats every rival's best, less the margin."""
    preference = problem.preference
    evidence = Evidence(sample, preference, champion, request.confidence, request.sequential)
    everyone, now = np.arange(len(problem.means)), np.zeros(1, dtype=np.intp)
    tie = TIE * preference.magnitude(problem.means[champion or 0])
    rivals, margin = everyone[everyone != champion], request.indifference + tie
    leads = evidence.leads(rivals, now, now)
    open_rivals = rivals[np.argsort(leads, kind="stable")[: np.count_nonzero(leads < -margin)]]
    low, high = (evidence.corner(everyone, now, sign) for sign in (-1, 1))
    open_thresholds = []
    if champion is not None and isinstance(preference, Constrained):
        may_miss = (low[champion] < preference.lower) | (high[champion] > preference.upper)
        open_thresholds = _objectives(problem, np.flatnonzero(may_miss))
    settled = not len(open_rivals) and not open_thresholds
    more_runs = np.zeros_like(everyone) if settled else plan_runs(evidence, open_rivals, margin)
    ranks = alphabetical_ranks(list(problem.options))
    p_best, draws = chances_of_being_best(sample, preference, evidence.unknown, ranks, request.seed)

    name = None if champion is None else problem.option_name(champion)
    findings: list[Finding] = [
        found.Ruling(settled, name, request.confidence, request.indifference)
    ]
    if len(open_rivals):
        findings.append(found.OpenRivals(_options(problem, open_rivals), champion is not None))
    if open_thresholds:
        findings.append(found.OpenThresholds(open_thresholds))
    if not settled and champion is not None and p_best[champion] > request.confidence:
        findings.append(found.StricterThanChance())
    findings += _about_errors(problem, evidence, open_rivals)
    if not settled:
        findings.append(_about_plan(problem, evidence, open_rivals, more_runs))
    findings.append(found.Assumptions(request.sequential, draws, bool(evidence.unknown.any())))
    return Verdict(
        problem=problem,
        settled=settled,
        open_rivals=open_rivals,
        open_thresholds=open_thresholds,
        runs=sample.summaries.counts,
        more_runs=more_runs,
        p_best=p_best,
        draws=draws,
        low=low,
        high=high,
        findings=findings,
    )


def _about_errors(problem: Problem, evidence: Evidence, open_rivals: Indices) -> Iterator[Finding]:
    """Yield the unknown errors, and where pairing fails or tells another story than the means."""
    unknown, champion = evidence.unknown, evidence.champion
    if unknown.any():
        objectives, options = (np.flatnonzero(unknown.any(axis=axis)) for axis in (0, 1))
        yield found.UnknownErrors(_objectives(problem, objectives), _options(problem, options))
    if not evidence.is_paired or champion is None:
        return
    differences, counts = evidence.differences, evidence.sample.summaries.counts
    partly_shared = differences.counts < np.maximum(counts, counts[champion])
    if partly_shared.any():
        yield found.FoldsNotAllShared()
    ahead = np.flatnonzero(
        partly_shared & (differences.means.sum(axis=1) < -TIE) & problem.feasible
    )
    if len(ahead):
        yield found.BehindOnSharedFolds(problem.option_name(champion), _options(problem, ahead))
    if len(unpaired := open_rivals[np.isnan(differences.spreads[open_rivals]).all(axis=1)]):
        yield found.PairingUnused(_options(problem, unpaired))


def _about_plan(
    problem: Problem, evidence: Evidence, open_rivals: Indices, more_runs: Indices | None
) -> Finding:
    champion = evidence.champion
    involved = open_rivals if champion is None else np.append(open_rivals, champion)
    errors_unknown = bool(evidence.unknown[involved].any())
    if more_runs is not None:
        order = np.argsort(-more_runs, kind="stable")[: np.count_nonzero(more_runs)]
        runs = list(zip(_options(problem, order), more_runs[order].tolist(), strict=True))
        return found.Plan(runs, errors_unknown, evidence.is_paired)
    if len(open_rivals) > MOST_OPEN_RIVALS:
        return found.TooManyRivalsToPlan(MOST_OPEN_RIVALS)
    if errors_unknown:
        return found.NoPlanWithoutErrors()
    return found.NoPracticalPlan(MOST_EXTRA_RUNS, has_open_rivals=len(open_rivals) > 0)


def _options(problem: Problem, positions: Indices) -> list[str]:
    return [problem.option_name(at) for at in positions.tolist()]


def _objectives(problem: Problem, positions: Indices) -> list[str]:
    return [problem.objectives[at] for at in positions.tolist()]
