"""B_a(c): a bound on the plays of an option with a sample above c (Lemma 2 of the proof).

With h_j = −ln P[f(θ_a) ≤ c_j] its *hazard* after n plays, and for any prices q_j that fall with j,

    B_a(c_j) ≤ Σ_n E[max_{i ≥ j} (1 − q_i/h_i)₊] + Σ_{i ≥ j} (q_i − q_{i+1})·H(c_{i+1}).

The prices tried are the option's own typical hazards after some number of plays.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from radius.bounds.numerical.cells import Posteriors, cell_ends, cell_masses, joint_masses
from radius.bounds.numerical.levels import Levels
from radius.bounds.numerical.play_counts import upper_sums
from radius.checks import Array, Indices
from radius.noise import Noise
from radius.preferences.region import Region

_MOST_LEVELS = 48
_MOST_PRICES = 40
_NEGLIGIBLE = 1e-30  # hazards and prices are raised to this, within the range of float32


def high_plays(
    levels: Levels, noise: Noise, option: int, nodes: Array, horizons: Array, low: Array
) -> Array:
    """Return levels × horizons of B_a, given the same of H."""
    problem = levels.problem
    plays = np.tile(horizons, (len(levels.values), 1))
    used = np.flatnonzero(levels.values >= problem.values[option])[:_MOST_LEVELS]
    if not len(used):
        return plays
    outer = levels.outer(option)
    region = Region(outer.directions, outer.offsets[used], outer.union)
    posteriors = Posteriors(problem, noise, option, nodes)
    parts = [
        _Part.of(posteriors, region, gates, horizons.max()) for gates in _split(region, posteriors)
    ]

    typical = np.clip([part.typical for part in parts], _NEGLIGIBLE, 10)
    # A gate that rarely opens gets a little of the others' price, so that it costs no plays.
    prices = typical + (len(parts) > 1) * typical.mean(axis=0) / 4
    anchors = _anchors(prices.sum(axis=0)[-1], horizons.max())
    prices = prices[:, :, anchors].transpose(0, 2, 1)
    unpaid = sum(part.unpaid(q, anchors) for part, q in zip(parts, prices, strict=True))
    free = upper_sums(np.minimum(unpaid, 1), nodes, horizons)

    drops = -np.diff(prices.sum(axis=0), append=0)
    episodes = np.vstack([low[used[1:]], horizons])
    paid = np.cumsum((drops[:, :, None] * episodes)[:, ::-1], axis=1)[:, ::-1]
    plays[used] = np.minimum(plays[used], (free + paid).min(axis=0))
    return np.minimum.accumulate(plays)


def _split(region: Region, posteriors: Posteriors) -> list[list[int]]:
    """Cover the region by parts of one gate, or of two that a sample passes independently."""
    if region.union:
        return [[gate] for gate in range(len(region.directions))]
    order = np.argsort(region.margins(posteriors.mean)[-1]).tolist()
    overlaps = region.directions @ region.directions[order[0]]
    in_step = np.abs(posteriors.correlations(region.directions)[order[0]]) > 1 - 1e-6
    apart = [gate for gate in order if overlaps[gate] == 0 and not in_step[gate]]
    return [[order[0], *apart[:1]]]


def _anchors(top_prices: Array, horizon: float) -> Indices:
    """Return the nodes whose prices may be the best for some horizon."""
    cheap = np.flatnonzero(top_prices * horizon < 0.01)
    end = cheap[0] + 1 if len(cheap) else len(top_prices)
    useful = np.flatnonzero(top_prices[:end] < 0.6)
    stride = max(3, -(-len(useful) // _MOST_PRICES))
    return useful[::-stride] if len(useful) else np.array([0])


@dataclass(frozen=True, eq=False)
class _Part:
    """One or two gates. The arrays of each are levels × nodes × cells."""

    passing: list[Array]
    """The most that the chance to pass each gate can be, in each of its cells."""
    masses: Array
    beyond: float
    typical: Array

    @classmethod
    def of(
        cls, posteriors: Posteriors, region: Region, gates: list[int], horizon: float
    ) -> "_Part":
        # The cells' widths, and the normal score of the estimate whose hazards serve as prices.
        # Any choice is valid.
        steps, luck = ([0.025], 0.0) if len(gates) == 1 else ([0.07, 0.11], 0.5)
        ends = [cell_ends(step, 1e-3 / horizon) for step in steps]
        directions, passing, typical = region.directions[gates], [], np.ones(1)
        for direction, offsets, cells in zip(
            directions, region.offsets.T[gates], ends, strict=True
        ):
            chances = ndtr(
                posteriors.scores(direction, offsets, posteriors.luck(direction, cells, 1))
            )
            passing.append(chances.astype(np.float32))
            typical = typical * chances[:, :, np.searchsorted(cells, luck)]
        if len(gates) == 1:
            masses = cell_masses(ends[0])
        else:
            masses = joint_masses(ends[0], ends[1], posteriors.correlations(directions)[0, 1])
        beyond = sum(float(ndtr(-cells[-1])) for cells in ends)
        return cls(passing, masses.ravel().astype(np.float32), beyond, _hazard(typical))

    def unpaid(self, prices: Array, anchors: Indices) -> Array:
        """Return prices × levels × nodes of E[max_{i ≥ j} (1 − q_i/h_i)₊]."""
        luckiest = _hazard(np.prod([chances[:, :, -1] for chances in self.passing], axis=0))
        reached = (luckiest > prices[:, :, None]).any(axis=1)
        stops = (reached * np.arange(1, reached.shape[1] + 1)).max(axis=1)
        starts = np.clip(anchors - 30, 0, stops)  # long before its anchor, every play is unpaid
        unpaid = np.full((*prices.shape, reached.shape[1]), self.beyond)
        span = slice(starts.min(), stops.max())
        paid = [
            np.ones((stop - start, len(self.masses)), np.float32)
            for start, stop in zip(starts, stops, strict=True)
        ]
        for level in reversed(range(prices.shape[1])):
            chances = self.passing[0][level, span]
            if len(self.passing) == 2:
                chances = chances[:, :, None] * self.passing[1][level, span, None]
            ease = 1 / _hazard(chances.reshape(len(chances), len(self.masses)))
            for index, (share, start, stop) in enumerate(zip(paid, starts, stops, strict=True)):
                window = ease[start - span.start : stop - span.start]
                np.minimum(share, window * np.float32(prices[index, level]), out=share)
                unpaid[index, level, start:stop] += (1 - share) @ self.masses
        early = np.arange(reached.shape[1]) < starts[:, None, None]
        return np.where(early, 1, unpaid)


def _hazard(chances: Array) -> Array:
    with np.errstate(divide="ignore"):
        return -np.log1p(-np.maximum(chances, _NEGLIGIBLE))
