"""Sums over the number of plays n = 0, ..., T − 1, from their terms at some of the n."""

import numpy as np

from radius.checks import Array

RATIO = 1.05


def nodes_up_to(horizon: float) -> Array:
    """Return every small n, then n in a fixed ratio, to a little past the horizon."""
    steps = np.arange(np.log(horizon + 2) / np.log(RATIO) + 3)
    return np.unique(np.floor(RATIO**steps) - 1)


def upper_sums(terms: Array, nodes: Array, horizons: Array) -> Array:
    """Return Σ_{n < T} for each horizon, on the last axis, from terms given on the last axis.

    Each n between two nodes is charged the larger of their terms, which errs upward where the
    term is monotone. Next to a peak it is charged the peak plus its drop to the lower neighbour,
    to allow for a summit between the nodes.
    """
    padded = np.concatenate([terms[..., :1], terms, terms[..., -1:]], axis=-1)
    before, after = padded[..., :-2], padded[..., 2:]
    peak = (terms > before) & (terms >= after)
    raised = np.where(peak, 2 * terms - np.minimum(before, after), terms)
    between = np.maximum(raised[..., :-1], raised[..., 1:])
    blocks = terms[..., :-1] + between * (np.diff(nodes) - 1)
    earlier = np.cumsum(blocks, axis=-1) - blocks
    last = np.searchsorted(nodes, horizons - 1, side="right") - 1
    return earlier[..., last] + terms[..., last] + between[..., last] * (horizons - 1 - nodes[last])
