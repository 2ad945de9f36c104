"""Options that fail too often, and so cannot win over one that does not."""

from dataclasses import replace

import numpy as np

from radius.findings.verdict import FailedRuns
from radius.tables import Rows
from radius.tables.table import Labels


def without_unreliable(rows: Rows, most: float) -> tuple[Rows, list[FailedRuns]]:
    """Take out the options that fail more than this share of their runs, unless all do.

    Return the rows that are left, and a finding for each option that failed at all, worst first.
    """
    codes, names = rows.labels
    failed, blank, good = (
        np.bincount(each, minlength=len(names)) for each in (rows.failed, rows.blank, codes)
    )
    tried = failed + blank + good
    is_unreliable = failed > most * tried * (1 + 1e-12)
    kept = ~is_unreliable[codes]
    is_barred = is_unreliable if kept.any() else (good == 0)
    failing = np.flatnonzero(failed)
    findings = [
        FailedRuns(names[at], int(failed[at]), int(tried[at]), most, bool(is_barred[at]))
        for at in failing[np.argsort(-failed[failing] / tried[failing], kind="stable")].tolist()
    ]
    if kept.all() or not kept.any():
        return rows, findings
    labels = Labels(codes[kept], names)
    return replace(
        rows, places=rows.places[kept], labels=labels, values=rows.values[kept]
    ), findings


def blank_runs(rows: Rows, option: str) -> int:
    """Return how many of an option's rows were left out for a blank cell."""
    return sum(rows.labels.names[code] == option for code in rows.blank.tolist())
