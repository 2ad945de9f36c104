"""Shell commands as the options of a race."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from radius.checks import InputError, assign, finite_number, whole_number
from radius.output.cells import number
from radius.racing.outcomes import RESERVED, Outcome, numbers_in
from radius.tables.table import fold

UNITS = {"time": "s", "cpu": "s", "memory": "MB"}
"""What is measured of every command."""

LONGEST_COMMAND = 100_000  # bytes, which an operating system will hand to a program


@dataclass(frozen=True)
class Shell:
    """Give this to `race` in the place of a function, and each option is run as a shell command.

    A run records `time` and `cpu` in seconds, its largest process's peak `memory` in MB, and the
    numbers of a JSON object on the last line that it prints. RADIUS_ROUND holds the round.

    Args:
        warmup: How often to run each command unmeasured, before its first run.
        prepare: A command to run unmeasured before every run, or one for each option by its name.
        timeout: The seconds after which a run is ended, and counts as failed.
    """

    warmup: int = 0
    prepare: str | Mapping[str, str] | None = None
    timeout: float | None = None

    def __post_init__(self) -> None:
        assign(self, warmup=whole_number(self.warmup, "the warm-up", least=0))
        if self.timeout is not None and not 0 < finite_number(self.timeout, "the timeout") < 1e9:
            raise InputError(
                f"the timeout must be a positive number of seconds, not {self.timeout:g}"
            )

    def identity(self, commands: Mapping[str, Any]) -> object:
        """Check these named commands, and return all that makes their runs comparable."""
        if os.name != "posix":
            raise InputError("racing commands needs Linux or macOS; on Windows, use WSL")
        if isinstance(self.prepare, Mapping) and (unknown := self.prepare.keys() - commands.keys()):
            raise InputError(f"there is no option {min(unknown)!r} to prepare")
        lines = [(name, self._preparation(name), commands[name]) for name in sorted(commands)]
        for name, *texts in lines:
            if not all(map(_is_command, texts)) or not texts[1].strip():
                raise InputError(
                    f"the command of {name} must be a text of up to {LONGEST_COMMAND:,} bytes"
                )
        return lines, self.timeout and float(self.timeout)

    @contextmanager
    def started(self) -> Iterator[Callable[[str, str, int], Outcome]]:
        """Yield a function that makes a run, from an option's name, its command and the round."""
        script, pipe = Path(__file__).with_name("launcher.py"), subprocess.PIPE
        words, warm = [sys.executable, "-I", "-S", str(script)], set()
        # In a session of its own it outlives Ctrl-C or a kill, for long enough to tidy up.
        with subprocess.Popen(words, stdin=pipe, stdout=pipe, start_new_session=True) as launcher:

            def run(name: str, command: str, round_: int) -> Outcome:
                for _ in range(0 if name in warm else self.warmup):
                    if self._prepared_run(launcher, name, command, round_)["code"] != 0:
                        break
                warm.add(name)
                return self._outcome(self._prepared_run(launcher, name, command, round_))

            try:
                yield run
            finally:
                launcher.terminate()
                launcher.wait()

    def _preparation(self, name: str) -> str:
        return (
            self.prepare.get(name, "") if isinstance(self.prepare, Mapping) else self.prepare or ""
        )

    def _prepared_run(
        self, launcher: subprocess.Popen[bytes], name: str, command: str, round_: int
    ) -> dict[str, Any]:
        if preparation := self._preparation(name):
            report = _ask(launcher, preparation, round_, None, False)
            if report["code"]:
                cause = report["complaint"] or f"exit code {report['code']}"
                raise InputError(f"the preparation of {name} failed: {cause[:200]}")
        return _ask(launcher, command, round_, self.timeout, True)

    def _outcome(self, report: dict[str, Any]) -> Outcome:
        if (code := report["code"]) is None:
            return Outcome({}, f"failed: timed out after {number(self.timeout or 0)} s")
        if code:
            cause = f"exit code {code}" if code > 0 else f"signal {-code}"
            return Outcome({}, f"failed: {cause}", report["complaint"][:200])
        measured = {
            "time": round(report["time"], 7),
            "cpu": round(report["cpu"], 6),
            "memory": report["bytes"] / 1e6,
        }
        printed = {
            f"printed_{name}" if fold(name) in {*UNITS, *RESERVED} else name: value
            for name, value in numbers_in(_json_object(report["output"])).items()
        }
        if not printed and report["output"].lstrip().startswith("{"):
            return Outcome(
                measured,
                complaint=f"Its last line is not JSON with numbers: {report['output'][:80]}",
            )
        return Outcome(measured | printed)


def _is_command(text: object) -> bool:
    return isinstance(text, str) and "\0" not in text and len(os.fsencode(text)) <= LONGEST_COMMAND


def _ask(launcher: subprocess.Popen[bytes], *request: object) -> dict[str, Any]:
    assert launcher.stdin is not None and launcher.stdout is not None
    with suppress(BrokenPipeError):
        os.write(launcher.stdin.fileno(), json.dumps(request).encode() + b"\n")
    if not (answer := launcher.stdout.readline()):
        raise InputError("the process that runs the commands was ended from outside")
    return json.loads(answer)


def _json_object(line: str) -> dict[str, Any]:
    try:
        return json.loads(line) if line.lstrip().startswith("{") else {}
    except ValueError, RecursionError:
        return {}
