"""Options that fail too often, and so cannot win over one that does not."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from radius.checks import Mask
from radius.findings import Finding
from radius.findings.verdict import AllFailTooOften, BlankRuns, FailedRuns
from radius.tables import Rows


def without_unreliable(rows: Rows, most: float) -> tuple[Rows, list[FailedRuns]]:
    """Take out the options that fail more than this share of their runs, unless all do.

    Return the rows that are left, and a finding for each option that failed at all, worst first.
    """
    codes, names = rows.labels
    failed, blank, good = (
        np.bincount(each, minlength=len(names)) for each in (rows.failed, rows.blank, codes)
    )
    tried = failed + blank + good
    is_unreliable = is_too_often(failed, tried, most)
    kept = ~is_unreliable[codes]
    is_barred = is_unreliable if kept.any() else (good == 0)
    failing = np.flatnonzero(failed)
    with np.errstate(invalid="ignore"):
        means = np.transpose(
            [np.bincount(codes, each, len(names)) / good for each in rows.values.T]
        )
    findings = [
        FailedRuns(
            names[at], int(failed[at]), int(tried[at]), most, bool(is_barred[at]), tuple(means[at])
        )
        for at in failing[np.argsort(-failed[failing] / tried[failing], kind="stable")].tolist()
    ]
    if kept.all() or not kept.any():
        return rows, findings
    return rows.select(kept), findings


def may_be_bad_luck(failure: FailedRuns, confidence: float) -> bool:
    """Say whether an option that fails no more than is allowed could well have failed so often."""
    from scipy.special import bdtrc

    return bool(bdtrc(failure.failed - 1, failure.runs, failure.most) > 1 - confidence)


def doubts_about(
    option: str, rows: Rows, failures: list[FailedRuns], most: float
) -> Iterator[Finding]:
    """Yield what keeps an option that was not left out from being settled: failures, or blanks."""
    if any(
        each.option == option and is_too_often(each.failed, each.runs, most) for each in failures
    ):
        yield AllFailTooOften()
    code = rows.labels.names.index(option)
    blank, good = (np.count_nonzero(codes == code) for codes in (rows.blank, rows.labels.codes))
    if is_too_often(blank, blank + good, most):
        yield BlankRuns(option, int(blank), int(blank + good))


def is_too_often(count: ArrayLike, runs: ArrayLike, most: float) -> Mask:
    """Say whether counts are over the share `most` of their runs."""
    return np.asarray(count) > np.asarray(runs) * (most * (1 + 1e-12))  # 0.29 × 100 is under 29
