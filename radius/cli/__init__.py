"""The `radius` command. It parses, calls the library and prints."""

import io
import os
import sys
from collections.abc import Sequence

from radius.checks import InputError
from radius.cli.parser import build_parser
from radius.display import printable


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. The exit status is 2 for bad input, and 130 after Ctrl-C."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # whatever the locale, as ρ⋆ must print
    try:
        arguments = build_parser().parse_args(argv)
        arguments.run(arguments)
        sys.stdout.flush()
    except InputError as error:
        print(f"radius: {printable(str(error))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
