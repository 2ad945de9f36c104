"""`python -m radius` is the `radius` command."""

import sys

from radius.cli import main

if __name__ == "__main__":
    sys.exit(main())
