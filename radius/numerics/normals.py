"""Standard normal draws, which are most of a large simulation's work."""

import math
from concurrent.futures import Executor

import numpy as np

from radius.checks import Array

_BLOCK = 2**18  # long enough that the two threads seldom wait for the interpreter's lock


def standard_normals(rng: np.random.Generator, shape: tuple[int, ...]) -> Array:
    """Draw by Box and Muller's transform, which unlike NumPy's ziggurat runs as vector code.

    Each pair takes 32 random bits for its length and 32 for its angle. That cuts the tails at
    6.7 standard deviations, beyond which fewer than one draw in 10^10 would fall.
    """
    return _filled(rng, np.empty(shape))


class NormalStream:
    """Arrays of standard normals, drawn a block ahead on another thread."""

    def __init__(self, rng: np.random.Generator, shape: tuple[int, ...], thread: Executor) -> None:
        self.most = max(1, _BLOCK // math.prod(shape))
        self._rng, self._thread = rng, thread
        self._block: Array = np.empty((self.most, *shape))
        self._used = self.most
        self._next = thread.submit(_filled, rng, np.empty_like(self._block))

    def take(self, count: int) -> Array:
        """Return `count` arrays, at most `most`. They are the caller's until the next call."""
        if self._used + count > self.most:
            spent, self._block, self._used = self._block, self._next.result(), 0
            self._next = self._thread.submit(_filled, self._rng, spent)
        self._used += count
        return self._block[self._used - count : self._used]


def _filled(rng: np.random.Generator, out: Array) -> Array:
    flat = out.reshape(-1)
    for start in range(0, len(flat), _BLOCK // 2):
        piece = flat[start : start + _BLOCK // 2]
        # Not the generator's raw words, which for some kinds hold only 32 bits.
        bits = rng.integers(0, 2**64, (len(piece) + 1) // 2, dtype=np.uint64).view(np.uint32)
        length, angle = pair = bits.astype(np.float32).reshape(2, -1)
        length += 0.5
        length *= 2.0**-32
        np.log(length, out=length)
        length *= -2
        np.sqrt(length, out=length)
        angle *= 2 * np.pi * 2.0**-32
        sine = np.sin(angle)
        np.cos(angle, out=angle)
        angle *= length
        length *= sine
        piece[:] = pair.reshape(-1)[: len(piece)]
    return out
