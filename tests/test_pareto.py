import re
import subprocess
import sys
from itertools import permutations

import numpy as np
import pytest

import radius as rd


def dominated(points, by):
    return ((by[None] >= points[:, None]).all(-1) & (by[None] > points[:, None]).any(-1)).any(1)


def test_paper_front():
    assert (np.flatnonzero(rd.pareto_mask(rd.paper.MEANS)) + 1).tolist() == [3, 6, 8, 9]


@pytest.mark.parametrize("seed", range(36))
def test_against_the_definitions(seed):
    points = np.random.default_rng(seed).integers(0, 5, (1 + seed, 1 + seed % 6))
    assert (rd.pareto_mask(points) == ~dominated(points, points)).all()

    ranks = rd.pareto_ranks(points)
    for rank in range(ranks.max() + 1):
        left = points[ranks >= rank]
        assert ((ranks[ranks >= rank] == rank) == ~dominated(left, left)).all()

    regret = rd.pareto_regret(points)[:, None]
    assert not dominated(points + regret + 1e-9, points).any()
    assert dominated(points + regret - 1e-9, points).all()

    cells = np.indices([4] * points.shape[1]).reshape(points.shape[1], -1).T + 0.5
    assert rd.hypervolume(points) == dominated(cells, points).sum()


def test_weak_dominance_in_every_row_order():
    for rows in permutations([(3, 7), (9, 7), (9, 2)]):
        assert rd.pareto_mask(rows).tolist() == [row == (9, 7) for row in rows]


def test_many_equal_rows_stay_together():
    mask = rd.pareto_mask(np.tile([[1, 4], [1, 4], [4, 1], [1, 1]], (2000, 1)))
    assert mask.tolist() == [True, True, True, False] * 2000


@pytest.mark.parametrize(
    ("shape", "message"), [((200, 15), "a front of at most 30"), ((2, 32), "at most 31 objectives")]
)
def test_a_hypervolume_that_would_never_end_is_refused(shape, message):
    call = f"import numpy, radius; radius.hypervolume(numpy.random.default_rng(0).random({shape}))"
    ended = subprocess.run([sys.executable, "-c", call], capture_output=True, text=True, timeout=30)
    assert re.search(f"InputError: .*{message}", ended.stderr)


def test_only_the_front_counts_towards_the_limit():
    points = np.random.default_rng(0).random((200, 15))
    points[7] = 2
    assert rd.hypervolume(points) == 2**15
    assert rd.hypervolume(points, 3) == 0


@pytest.mark.skipif(sys.platform == "win32", reason="uses a POSIX timer")
def test_a_long_hypervolume_hears_signals():
    script = """
import os, signal, moocore, numpy as np, radius
def stop(number, frame):
    os._exit(7 if frame.f_code.co_name == "wait" else 1)  # still waiting, or already done
signal.signal(signal.SIGALRM, stop)
points, hypervolume = np.random.default_rng(0).random((30, 15)), radius.hypervolume
signal.setitimer(signal.ITIMER_REAL, 0.3)
hypervolume(points)
"""
    assert subprocess.run([sys.executable, "-c", script], timeout=120).returncode == 7
