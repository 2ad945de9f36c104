"""Standard normal draws, which are most of a large simulation's work.

They are made on a second thread, where each call to NumPy holds up the first thread, which must
hand over the interpreter's lock. So NumPy's own method, the ziggurat, is mostly the quickest: it is
one call. Box and Muller's transform is ten, but runs as vector code and takes less time in all.
"""

import math
from collections import deque
from concurrent.futures import Executor, Future
from itertools import cycle

import numpy as np
from numpy.typing import NDArray

from radius.checks import Array

Singles = NDArray[np.float32]

_BLOCK = 2**18
_AHEAD = 2  # blocks, so that a short delay of the second thread does not stop the first
_LARGE_ARRAY = 2_500  # beyond this many, an episode's draws take longer to make than to use
_FEW = 1_000
_RANGES = np.array([[1], [2 * np.pi]], dtype=np.float32)  # of a pair's two uniform draws


def standard_normals(rng: np.random.Generator, shape: tuple[int, ...]) -> Array:
    """Draw the normals of a noise."""
    count = math.prod(shape)
    if count > _FEW:
        return rng.standard_normal(shape)
    # A saved game replays its outcomes from a seed, so these draws must never change.
    return _by_transform(rng, count, _room_for(count)).astype(np.float64).reshape(shape)


class NormalStream:
    """Arrays of standard normals, drawn in blocks ahead of their use, on another thread."""

    def __init__(self, rng: np.random.Generator, shape: tuple[int, ...], thread: Executor) -> None:
        self._rng, self._shape, self._thread = rng, shape, thread
        size = math.prod(shape)
        self.most = max(1, _BLOCK // size)
        self._count = self.most * size
        self._draw = _by_transform if size > _LARGE_ARRAY else _by_ziggurat
        # One is read while the others are filled.
        self._rooms = cycle([_room_for(self._count) for _ in range(1 + _AHEAD)])
        self._unused = _room_for(0)
        self._coming = deque(self._order() for _ in range(_AHEAD))

    def take(self, count: int) -> Array:
        """Return `count` arrays, at most `most`."""
        if count > len(self._unused):
            self._unused = self._coming.popleft().result().reshape(-1, *self._shape)
            self._coming.append(self._order())
        taken, self._unused = self._unused[:count], self._unused[count:]
        return taken.astype(np.float64)

    def _order(self) -> Future[Singles]:
        return self._thread.submit(self._draw, self._rng, self._count, next(self._rooms))


def _room_for(count: int) -> Singles:
    return np.empty(count + count % 2, dtype=np.float32)


def _by_ziggurat(rng: np.random.Generator, count: int, room: Singles) -> Singles:
    return rng.standard_normal(dtype=np.float32, out=room[:count])


def _by_transform(rng: np.random.Generator, count: int, room: Singles) -> Singles:
    """Work in place, since fresh memory would cost more than the arithmetic.

    Each pair takes 32 random bits for its length and 32 for its angle. That cuts the tails at
    6.7 standard deviations, beyond which fewer than one draw in 10^10 would fall.
    """
    # Not the generator's raw words, which for some kinds hold only 32 bits.
    bits = rng.integers(0, 2**64, (count + 1) // 2, dtype=np.uint64).view(np.uint32).reshape(2, -1)
    pairs = room[: bits.size].reshape(2, -1)
    np.add(bits, 0.5, out=pairs, dtype=np.float32)
    pairs *= _RANGES / 2**32
    length, angle = pairs
    np.log(length, out=length)
    length *= -2
    np.sqrt(length, out=length)
    sine = np.sin(angle, out=bits[0].view(np.float32))
    np.cos(angle, out=angle)
    angle *= length
    length *= sine
    return room[:count]
