"""Slow work, done in other processes and shared between visitors.

The processes run at a low priority, so that nobody's radii wait for a simulation. A result is found
only by the very same arguments, so none passes to a visitor who does not have the options.
"""

import hashlib
import os
import pickle
import threading
from collections import Counter, OrderedDict
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache
from typing import Any, Self

import msgspec
import streamlit as st
from joblib import cpu_count
from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from . import jobs

MOST_BYTES = 96 * 2**20
"""Of results that are kept. The least recently used go first."""

_PROCESSES = min(cpu_count(), 4)
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
_PATIENCE = 0.25  # seconds between looks at whether the visitor still wants a result


# Jobs wait here and not in the processes' own queue, where they could not be called off.
_queue = ThreadPoolExecutor(_PROCESSES)
_lock = threading.Lock()
_futures: OrderedDict[bytes, Future[bytes]] = OrderedDict()
_wanted: Counter[bytes] = Counter()


class Job[Value]:
    """A call that starts on entering a `with` block, and is called off if nobody waits for it."""

    def __init__(self, function: Callable[..., Value], *arguments: Any) -> None:
        self._call = function, *arguments
        self._key = hashlib.sha256(msgspec.json.encode([function.__name__, *arguments])).digest()

    def __enter__(self) -> Self:
        with _lock:
            if self._key not in _futures:
                _futures[self._key] = _queue.submit(_in_a_process, *self._call)
            _futures.move_to_end(self._key)
            _wanted[self._key] += 1
            self._future = _futures[self._key]
        return self

    def __exit__(self, *_: object) -> None:
        future = self._future
        with _lock:
            _wanted[self._key] -= 1
            if not _wanted[self._key]:
                del _wanted[self._key]
                if future.cancel() or (future.done() and future.exception()):
                    del _futures[self._key]
            _forget_oldest()

    def result(self) -> Value:
        """Wait for the result."""
        while not wait([self._future], _PATIENCE).done:
            # Streamlit stops a run that a newer change has outdated only when that run draws.
            st.session_state.heartbeat.empty()
        return pickle.loads(self._future.result())


def result[Value](function: Callable[..., Value], *arguments: Any) -> Value:
    """Run one function of `jobs`, or find what it gave before."""
    with Job(function, *arguments) as job:
        return job.result()


def warm_up() -> None:
    """Start the processes, which takes a second, before anyone needs them."""
    for _ in range(_PROCESSES):
        _queue.submit(_in_a_process, os.getpid)


def _in_a_process(*call: Any) -> bytes:
    with _lock:
        processes = _processes()
    try:
        return processes.submit(jobs.pickled, *call).result()
    except BrokenProcessPool:  # one was killed, so the next job gets new ones
        _processes.cache_clear()
        raise


@cache
def _processes() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(_PROCESSES, initializer=jobs.prepare_process, env=_ONE_THREAD)


def _forget_oldest() -> None:
    kept = 0
    for key, future in reversed(list(_futures.items())):
        if future.done() and key not in _wanted:
            kept += 0 if future.exception() else len(future.result())
            if kept > MOST_BYTES or future.exception():
                del _futures[key]
