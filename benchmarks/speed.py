"""Time everything: python benchmarks/speed.py [targets] [scaling] [dashboard] [class]

`targets` sets features against a baseline in the same run. `scaling` runs each feature at three
sizes through the library and the command line, each in a process of its own to get its peak memory.
`dashboard` drives the served pages in Chromium, and `class` has thirty visitors use them.
"""

import sys
from importlib import import_module

import pandas as pd

from radius.output.text import text_table

PARTS = ("targets", "scaling", "dashboard", "class")

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        rows = import_module(f"speed_{part}").measure()
        print(text_table(pd.DataFrame(rows).to_dict("list"), most=1_000), end="\n\n", flush=True)
