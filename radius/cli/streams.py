"""The standard streams, any of which may be closed or full."""

import io
import os
import sys
from contextlib import suppress
from typing import TextIO

from radius.checks import InputError
from radius.tables.sources import source_bytes


def answer(text: str, end: str = "\n") -> None:
    """Write to standard output, in UTF-8 and with line ends as given, whatever the platform."""
    if sys.stdout is None:
        raise InputError("cannot print the answer: standard output is closed")
    try:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="")
        print(text, end=end, flush=True)
    except OSError as error:
        _abandon(sys.stdout)
        if isinstance(error, BrokenPipeError):
            raise
        raise InputError(f"cannot print the answer: {error.strerror}") from None


def say(text: str) -> None:
    """Write a note or an error to standard error, if there is one."""
    if sys.stderr is None:  # print would take standard output instead
        return
    try:
        print(text, file=sys.stderr, flush=True)
    except OSError:
        _abandon(sys.stderr)


def piped_table() -> bytes:
    """Return what standard input holds."""
    if sys.stdin is None:
        raise InputError("cannot read the table: standard input is closed")
    try:
        return source_bytes(sys.stdin.buffer)
    except OSError as error:
        raise InputError(f"cannot read standard input: {error.strerror}") from None


def _abandon(stream: TextIO) -> None:
    """Send what is left in a stream's buffer nowhere, or Python would try again as it exits."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
