"""A small process that runs a race's commands, and ends them when the race ends in any way.

It is a script that needs only the standard library. Each line of its input asks for a run, and each
line of its output reports one. Its input closes even if the race is killed.
"""

import contextlib
import ctypes
import json
import os
import select
import signal
import sys
import time
from pathlib import Path
from typing import Any

_KEPT_BYTES = 2**16
_STOPS = (signal.SIGTERM, signal.SIGHUP, signal.SIGINT)
_SET_CHILD_SUBREAPER = 36  # of Linux's prctl

# A shell starts and reports on descriptor 3, and the clock starts as it is released through 4.
_RUN = 'read -r _ <&4 || exit; exec 3>&- 4<&-; eval "$RADIUS_COMMAND"'
_DIRECT = f"echo $$ >&3; {_RUN}"
# Linux counts a parent's memory into its child's peak. So the shell forks, and we adopt its child.
_ADOPTED = f"({_RUN}) & echo $! >&3"


class Launcher:
    def __init__(self, *, adopts: bool) -> None:
        self._adopts = adopts and ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == 0
        self._groups: set[int] = set()
        self._lingering: list[int] = []
        self._signals, wake = os.pipe()
        os.set_blocking(wake, False)
        signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        for stop in _STOPS:
            signal.signal(stop, lambda *_: sys.exit())

    def run(self, command: str, round_: int, timeout: float | None, timed: bool) -> dict[str, Any]:
        """Run a command. What a `timed` one leaves behind is ended, as it would slow the next."""
        spared, pipes = self._adopted(), [os.pipe() for _ in range(4)]
        (out, out_end), (errors, errors_end), (ready, ready_end), (gate_end, gate) = pipes
        ends = [out_end, errors_end, ready_end, gate_end]
        places = [(os.POSIX_SPAWN_DUP2, end, at) for at, end in enumerate(ends, 1)]
        shell = os.posix_spawn(
            "/bin/sh",
            ["sh", "-c", _ADOPTED if self._adopts else _DIRECT],
            {**os.environ, "RADIUS_COMMAND": command, "RADIUS_ROUND": str(round_)},
            file_actions=[(os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0), *places],
            setpgroup=0,
            setsigdef=[signal.SIGPIPE, signal.SIGXFSZ],  # which Python ignores
        )
        self._groups.add(shell)
        for end in ends:
            os.close(end)
        runner = int(os.read(ready, 32))
        if runner != shell:
            os.waitpid(shell, 0)
        start = time.perf_counter()
        os.write(gate, b"\n")
        report = self._await(runner, shell, start, timeout, out, errors)
        for descriptor in (ready, gate):
            os.close(descriptor)
        if timed or not _is_alive(shell):
            self._end(shell)
            if timed:
                self._end_adopted(spared)
            os.close(out)
            os.close(errors)
        else:  # such as a server that was started to prepare the runs, and may write on
            self._lingering += [out, errors]
        return report

    def end_all(self) -> None:
        """End every process that a command started, also one that left its group."""
        signal.pthread_sigmask(signal.SIG_BLOCK, _STOPS)
        for group in list(self._groups):
            self._end(group)
        self._end_adopted(set())

    def _adopted(self) -> set[int]:
        children = Path(f"/proc/self/task/{os.getpid()}/children")
        return set(map(int, children.read_text().split())) if children.exists() else set()

    def _end_adopted(self, spared: set[int]) -> None:
        while orphans := self._adopted() - spared:
            for orphan in orphans:
                os.kill(orphan, signal.SIGKILL)
                os.waitpid(orphan, 0)

    def _await(
        self, runner: int, group: int, start: float, timeout: float | None, out: int, errors: int
    ) -> dict[str, Any]:
        tails, is_late = {out: b"", errors: b""}, False
        watched = [out, errors, *self._lingering]
        while not (ended := os.wait4(runner, os.WNOHANG))[0]:
            left = None if timeout is None or is_late else start + timeout - time.perf_counter()
            if left is not None and left <= 0:
                os.killpg(group, signal.SIGKILL)
                is_late, left = True, None
            self._read(watched, tails, left)
        seconds, (_, status, usage) = time.perf_counter() - start, ended
        for _ in range(32):  # a pipe holds at most so much, and a straggler may write for ever
            self._read(watched, tails, 0)
        return {
            "time": seconds,
            "cpu": usage.ru_utime + usage.ru_stime,
            "bytes": usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024),
            "code": None if is_late else os.waitstatus_to_exitcode(status),
            "output": _last_line(tails[out]),
            "complaint": _last_line(tails[errors]),
        }

    def _read(self, watched: list[int], tails: dict[int, bytes], wait: float | None) -> None:
        """Wait until there is output or a process ends, and keep the end of the output."""
        for source in select.select([sys.stdin.fileno(), self._signals, *watched], [], [], wait)[0]:
            data = os.read(source, _KEPT_BYTES)
            if source == sys.stdin.fileno():  # the race asks nothing during a run, so it is gone
                sys.exit()
            if source in tails:
                tails[source] = (tails[source] + data)[-_KEPT_BYTES:]
            if not data:
                watched.remove(source)
                if source in self._lingering:
                    self._lingering.remove(source)
                    os.close(source)

    def _end(self, group: int) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError, ChildProcessError):
            os.killpg(group, signal.SIGKILL)
            while True:
                os.waitpid(-group, 0)
        self._groups.discard(group)


def _is_alive(group: int) -> bool:
    try:
        os.killpg(group, 0)
    except ProcessLookupError, PermissionError:
        return False
    return True


def _last_line(output: bytes) -> str:
    return output.rstrip().rpartition(b"\n")[2].decode(errors="replace")


def main() -> None:
    """Answer requests until the input closes."""
    launcher = Launcher(adopts=sys.platform == "linux")
    try:
        for line in sys.stdin:
            os.write(
                sys.stdout.fileno(), json.dumps(launcher.run(*json.loads(line))).encode() + b"\n"
            )
    except BrokenPipeError:
        pass
    finally:
        launcher.end_all()


if __name__ == "__main__":
    main()
