"""B_a(c): a bound on the plays of an option with a sample above c (Lemma 2 of the proof).

With h_j = −ln P[f(θ_a) ≤ c_j] its *hazard* after n plays, and for any prices q_j that fall with j,

    B_a(c_j) ≤ Σ_n E[max_{i ≥ j} (1 − q_i/h_i)₊] + Σ_{i ≥ j} (q_i − q_{i+1})·H(c_{i+1}).

The first sum counts the *unpaid* plays, and the second the *paid* ones. The prices tried are the
option's own typical hazards after some number of plays, which is called their *anchor*.
"""

import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import ndtr

from radius.bounds.numerical.cells import Posteriors, cell_ends, cell_masses, joint_masses
from radius.bounds.numerical.levels import Levels
from radius.bounds.numerical.play_counts import upper_sums
from radius.checks import Array, Indices
from radius.noise import Noise
from radius.preferences.gates import Gates

_MOST_LEVELS = 48
_MOST_PRICES = 40
_NEGLIGIBLE = 1e-30  # hazards and prices are raised to this, within the range of float32
# By the number of gates in a part: the widths of their cells, and the normal score of the estimate
# whose hazards count as typical. Any choice is valid.
_CELL_WIDTHS = {1: [0.025], 2: [0.07, 0.11]}
_TYPICAL_SCORE = {1: 0.0, 2: 0.5}
_THREADS = 2
_NODES_BEFORE_ANCHOR = {1: 60, 2: 30}  # earlier than that, every play is counted as unpaid


@dataclass(frozen=True, eq=False)
class HighPlays:
    """An option's bounds under each set of prices that is tried, on the levels that are `used`."""

    horizons: Array
    used: Indices
    unpaid: Array
    """Anchors × levels j × horizons."""
    drops: Array
    """Anchors × levels i of q_i − q_{i+1}."""

    def bound(self, low: Array) -> Array:
        """Return levels × horizons of B_a, given the same of H."""
        plays = np.tile(self.horizons, (len(low), 1))
        plays[self.used] = np.minimum(plays[self.used], self._totals(low).min(axis=0))
        return np.minimum.accumulate(plays)

    def terms(self, low: Array) -> Array:
        """Return B_a as a linear function of H, with the prices that are best for this H.

        The result is levels j × horizons × (levels + 1): each level's factor, and then a constant.
        """
        terms = np.zeros((*low.shape, len(low) + 1))
        terms[..., -1] = self.horizons
        best, each = self._totals(low).argmin(axis=0), np.arange(len(self.horizons))
        for place, level in enumerate(self.used.tolist()):
            drops = self.drops[best[place], place:]
            terms[level][:, self.used[place + 1 :]] = drops[:, :-1]
            terms[level, :, -1] = (
                self.unpaid[best[place], place, each] + drops[:, -1] * self.horizons
            )
        if len(self.used):
            terms[self.used[-1] + 1 :] = terms[self.used[-1]]
        return terms

    def _totals(self, low: Array) -> Array:
        """Add Σ_{i ≥ j} (q_i − q_{i+1})·H(c_{i+1}) to the unpaid plays."""
        paid = self.drops[:, :, None] * np.vstack([low[self.used[1:]], self.horizons])
        return self.unpaid + np.flip(np.cumsum(np.flip(paid, axis=1), axis=1), axis=1)


def high_plays_of_each(
    levels: Levels, noise: Noise, options: list[int], nodes: Array, horizons: Array
) -> Iterator[HighPlays]:
    """Yield each option's `high_plays`, worked out on several threads where that is safe."""
    of_option = partial(high_plays, levels, noise, nodes=nodes, horizons=horizons)
    if not levels.exact:  # the gates then come from calls to f, which may be a user's own
        yield from map(of_option, options)
        return
    with ThreadPoolExecutor(_THREADS) as threads:
        yield from threads.map(of_option, options, buffersize=2 * _THREADS)


def high_plays(
    levels: Levels, noise: Noise, option: int, nodes: Array, horizons: Array
) -> HighPlays:
    """Integrate an option's unpaid plays."""
    problem = levels.problem
    used = np.flatnonzero(levels.values >= problem.values[option])[:_MOST_LEVELS]
    if not len(used):
        return HighPlays(horizons, used, np.zeros((1, 0, len(horizons))), np.zeros((1, 0)))
    outer = levels.outer(option)
    gates = Gates(outer.directions, outer.offsets[used], outer.union)
    posteriors = Posteriors(problem, noise, option, nodes)
    parts = [
        _part(posteriors, gates, group, horizons.max()) for group in _groups(gates, posteriors)
    ]

    prices, anchors = _prices(parts, horizons.max())
    shares = sum(
        _unpaid_shares(part, own, anchors) for part, own in zip(parts, prices, strict=True)
    )
    unpaid = upper_sums(np.minimum(shares, 1), nodes, horizons)
    return HighPlays(horizons, used, unpaid, -np.diff(prices.sum(axis=0), append=0))


def rounded_up(chances: Array) -> Array:
    """Return chances in single precision, so that neither they nor a product of two is lower.

    Near 1 a hazard is so steep that rounding to the nearest could lower it by several percent.
    """
    return np.minimum(chances * (1 + 2.0**-21), 1).astype(np.float32)


def _hazard(chances: Array) -> Array:
    """Return −ln(1 − G)."""
    with np.errstate(divide="ignore"):
        return -np.log1p(-np.maximum(chances, _NEGLIGIBLE))


@dataclass(frozen=True, eq=False)
class _Part:
    """One gate, or two that a sample must both pass. The hazards of parts add up."""

    passing: list[Array]
    """For each gate, levels × nodes × cells: the most that the chance to pass it can be."""
    masses: Array
    """The probability of each cell, or of each pair of cells."""
    beyond: float
    """The probability of an estimate beyond the last cell."""
    typical_hazard: Array
    """Levels × nodes."""

    def chances(self, level: int, nodes: slice) -> Array:
        """Return nodes × cells (or pairs of cells) of the chance to pass the whole part."""
        chances = self.passing[0][level, nodes]
        if len(self.passing) == 2:
            chances = chances[:, :, None] * self.passing[1][level, nodes, None]
        return chances.reshape(len(chances), len(self.masses))


def _groups(gates: Gates, posteriors: Posteriors) -> list[list[int]]:
    """Return each part's gates: every gate alone if one is enough, or else the tightest two."""
    if gates.union:
        return [[gate] for gate in range(len(gates.directions))]
    tightest, *others = np.argsort(gates.margins(posteriors.mean)[-1]).tolist()
    # A sample passes two gates independently only if they share no objective.
    overlaps = gates.directions @ gates.directions[tightest]
    in_step = np.abs(posteriors.correlations(gates.directions)[tightest]) > 1 - 1e-6
    apart = [gate for gate in others if overlaps[gate] == 0 and not in_step[gate]]
    return [[tightest, *apart[:1]]]


def _part(posteriors: Posteriors, gates: Gates, group: list[int], horizon: float) -> _Part:
    """Tabulate the chances to pass one gate or two, and the masses of their cells."""
    ends = [cell_ends(width, 1e-3 / horizon) for width in _CELL_WIDTHS[len(group)]]
    passing, typical = [], np.ones(1)
    for gate, cells in zip(group, ends, strict=True):
        chances = ndtr(
            posteriors.gate_z_scores(gates.directions[gate], gates.offsets[:, gate], cells, 1)
        )
        passing.append(rounded_up(chances))
        typical = typical * chances[:, :, np.searchsorted(cells, _TYPICAL_SCORE[len(group)])]
    if len(group) == 1:
        masses = cell_masses(ends[0])
    else:
        correlation = posteriors.correlations(gates.directions[group])[0, 1]
        masses = joint_masses(ends[0], ends[1], correlation)
    beyond = sum(float(ndtr(-cells[-1])) for cells in ends)
    return _Part(passing, masses.ravel().astype(np.float32), beyond, _hazard(typical))


def _prices(parts: list[_Part], horizon: float) -> tuple[Array, Indices]:
    """Return parts × anchors × levels of prices to try, and the nodes that anchor them."""
    prices = np.clip([part.typical_hazard for part in parts], _NEGLIGIBLE, 10)
    if len(parts) > 1:
        # A gate that rarely opens gets a little of the others' price, so that it costs no plays.
        prices = prices + prices.mean(axis=0) / 4
    # Lemma 2 needs prices that fall with the level, which the hazards of chords need not do.
    prices = np.maximum.accumulate(prices[:, ::-1], axis=1)[:, ::-1]
    anchors = _anchors(prices.sum(axis=0)[-1], horizon)
    return prices[:, :, anchors].transpose(0, 2, 1), anchors


def _anchors(top_prices: Array, horizon: float) -> Indices:
    """Return the nodes whose prices may be the best for some horizon."""
    cheap = np.flatnonzero(top_prices * horizon < 0.01)
    end = cheap[0] + 1 if len(cheap) else len(top_prices)
    useful = np.flatnonzero(top_prices[:end] < 0.6)
    stride = max(3, math.ceil(len(useful) / _MOST_PRICES))
    return useful[::-stride] if len(useful) else np.array([0])


def _unpaid_shares(part: _Part, prices: Array, anchors: Indices) -> Array:
    """Return anchors × levels j × nodes of E[max_{i ≥ j} (1 − q_i/h_i)₊]."""
    levels, nodes = part.typical_hazard.shape
    starts, stops = _open_nodes(part, prices, anchors)
    unpaid = np.full((len(anchors), levels, nodes), part.beyond)
    # For each anchor, min(1, q_i/h_i) over the levels so far, in each open node and cell.
    paid = [np.ones((size, len(part.masses)), np.float32) for size in stops - starts]
    first = starts.min()
    for level in reversed(range(levels)):
        per_hazard = 1 / _hazard(part.chances(level, slice(first, stops.max())))
        for anchor, (share, start, stop) in enumerate(zip(paid, starts, stops, strict=True)):
            price = np.float32(prices[anchor, level])
            np.minimum(share, per_hazard[start - first : stop - first] * price, out=share)
            unpaid[anchor, level, start:stop] += (1 - share) @ part.masses
    return np.where(np.arange(nodes) < starts[:, None, None], 1, unpaid)


def _open_nodes(part: _Part, prices: Array, anchors: Indices) -> tuple[Indices, Indices]:
    """Return for each anchor the first and the end of the nodes that need integrating.

    From the end on, the price covers the hazard of even the luckiest cell.
    """
    luckiest = _hazard(np.prod([chances[:, :, -1] for chances in part.passing], axis=0))
    uncovered = (luckiest > prices[:, :, None]).any(axis=1)
    stops = np.where(uncovered, np.arange(1, uncovered.shape[1] + 1), 0).max(axis=1)
    return np.clip(anchors - _NODES_BEFORE_ANCHOR[len(part.passing)], 0, stops), stops
