"""Standard normal draws, which are most of a large simulation's work."""

import math
from concurrent.futures import Executor
from itertools import cycle

import numpy as np
from numpy.typing import NDArray

from radius.checks import Array

Singles = NDArray[np.float32]

_BLOCK = 2**19  # long enough that the two threads seldom wait for the interpreter's lock
_PIECE = 2**17
_RANGES = np.array([[1], [2 * np.pi]], dtype=np.float32)  # of a pair's two uniform draws


def standard_normals(rng: np.random.Generator, shape: tuple[int, ...]) -> Array:
    """Draw by Box and Muller's transform, which unlike NumPy's ziggurat runs as vector code.

    Each pair takes 32 random bits for its length and 32 for its angle. That cuts the tails at
    6.7 standard deviations, beyond which fewer than one draw in 10^10 would fall.
    """
    draws = np.empty(math.prod(shape))
    room = _room_for(min(len(draws), _PIECE))
    for start in range(0, len(draws), _PIECE):
        piece = draws[start : start + _PIECE]
        piece[:] = _drawn(rng, len(piece), room)
    return draws.reshape(shape)


class NormalStream:
    """Arrays of standard normals, drawn a block ahead on another thread."""

    def __init__(self, rng: np.random.Generator, shape: tuple[int, ...], thread: Executor) -> None:
        self.most = max(1, _BLOCK // math.prod(shape))
        self._shape, self._used, size = shape, self.most, self.most * math.prod(shape)
        rooms = cycle([_room_for(size), _room_for(size)])  # one is read while the other is filled
        self._orders = (thread.submit(_drawn, rng, size, room) for room in rooms)
        self._next = next(self._orders)

    def take(self, count: int) -> Array:
        """Return `count` arrays, at most `most`."""
        if self._used + count > self.most:
            self._block, self._used = self._next.result().reshape(-1, *self._shape), 0
            self._next = next(self._orders)
        self._used += count
        return self._block[self._used - count : self._used].astype(np.float64)


def _room_for(count: int) -> Singles:
    return np.empty(count + count % 2, dtype=np.float32)


def _drawn(rng: np.random.Generator, count: int, room: Singles) -> Singles:
    """Work in place, since fresh memory would cost more than the arithmetic."""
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
