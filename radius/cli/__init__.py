"""The `radius` command. It parses, calls the library and prints."""

import sys
from collections.abc import Sequence

from radius.checks import InputError
from radius.cli.flags import as_flag, with_formulas_attached
from radius.cli.parser import build_parser
from radius.cli.streams import say
from radius.output.cells import printable


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. The exit status is 2 after an error, and 130 after Ctrl-C."""
    try:
        arguments = build_parser().parse_args(
            with_formulas_attached(sys.argv[1:] if argv is None else argv)
        )
        return arguments.run(arguments) or 0
    except InputError as error:
        say(f"radius: {printable(error.text(as_flag))}")
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        return 0
