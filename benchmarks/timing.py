"""Timers, and the inputs that the speed benchmarks share."""

import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

RADIUS = str(Path(sys.executable).with_name("radius"))
# A child's peak starts at its parent's size, so a small process stands between.
_MEASURER = """
import resource, subprocess, sys, time
start = time.perf_counter()
out = subprocess.run(sys.argv[1:], check=True, stdout=subprocess.PIPE).stdout
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
megabytes = peak >> (20 if sys.platform == "darwin" else 10)
print(time.perf_counter() - start, megabytes, out[-40:].hex())
"""


def fastest(work: Callable[[], object], tries: int = 3) -> float:
    """Return the least of a few times, in seconds."""
    times = []
    for _ in range(tries):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def process(*command: object) -> tuple[float, int, str]:
    """Run a command. Return its seconds, its largest process's peak MB, and its last output."""
    words = [sys.executable, "-c", _MEASURER, *map(str, command)]
    report = subprocess.run(words, check=True, capture_output=True, text=True).stdout
    seconds, megabytes, *ending = report.split()
    return float(seconds), int(megabytes), bytes.fromhex("".join(ending)).decode(errors="ignore")


def random_means(options: int, objectives: int) -> np.ndarray:
    return np.random.default_rng([options, objectives]).random((options, objectives))


def options_table(options: int) -> pd.DataFrame:
    frame = pd.DataFrame(random_means(options, 3).round(6), columns=["a", "b", "c"])
    return frame.assign(name="option " + frame.index.astype(str))


def runs_table(rows: int, options: int) -> pd.DataFrame:
    rng, option = np.random.default_rng(rows), np.arange(rows) % options
    values = random_means(options, 3)[option] + rng.normal(0, 0.1, (rows, 3))
    frame = pd.DataFrame(values.round(5), columns=["a", "b", "c"])
    return frame.assign(
        name=np.char.add("model ", option.astype(str)), fold=np.arange(rows) // options
    )


def rounded(value: float) -> float:
    """Keep the two digits that a timing can vouch for."""
    return float(f"{value:.2g}")
