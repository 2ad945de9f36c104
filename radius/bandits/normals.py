"""Standard normal draws, which are most of a large simulation's work."""

import numpy as np

from radius.checks import Array

_PIECE = 12_288  # larger temporaries come fresh from the system each time, at thrice the cost


def standard_normals(rng: np.random.Generator, shape: tuple[int, ...]) -> Array:
    """Draw by Box and Muller's transform, which unlike NumPy's ziggurat runs as vector code.

    Each pair takes 32 random bits for its length and 32 for its angle. That cuts the tails at
    6.7 standard deviations, beyond which one draw in 10^10 would fall.
    """
    return fill_normals(rng, np.empty(shape))


def fill_normals(rng: np.random.Generator, out: Array) -> Array:
    """Like `standard_normals`, into a contiguous array that is already there."""
    flat = out.reshape(-1)
    for start in range(0, len(flat), _PIECE):
        piece = flat[start : start + _PIECE]
        bits = rng.bit_generator.random_raw((len(piece) + 1) // 2).view(np.uint32)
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
