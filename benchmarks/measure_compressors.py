"""Measure the `compressors` example: python benchmarks/measure_compressors.py > compressors.csv

Each of the standard library's compressors packs the same 2 MB of the standard library's own source.
A round runs every compressor once, in shuffled order, so that runs of one round can be paired.
"""

import bz2
import csv
import lzma
import random
import sys
import sysconfig
import time
import zlib
from functools import partial
from pathlib import Path

ROUNDS = 5
COMPRESSORS = {
    **{f"zlib {n}": (partial(zlib.compress, level=n), zlib.decompress) for n in (1, 3, 6, 9)},
    **{f"bz2 {n}": (partial(bz2.compress, compresslevel=n), bz2.decompress) for n in (1, 9)},
    **{f"lzma {n}": (partial(lzma.compress, preset=n), lzma.decompress) for n in (0, 1, 3, 6)},
}


def main() -> None:
    sources = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    text = b"".join(source.read_bytes() for source in sources)[:2_000_000]
    shuffler, rows = random.Random(0), []
    for round_ in range(ROUNDS + 1):
        for name in shuffler.sample(list(COMPRESSORS), len(COMPRESSORS)):
            compress, decompress = COMPRESSORS[name]
            start = time.perf_counter()
            packed = compress(text)
            middle = time.perf_counter()
            unpacked = decompress(packed)
            end = time.perf_counter()
            assert unpacked == text
            times = round(1000 * (middle - start), 3), round(1000 * (end - middle), 3)
            if round_:  # the first one warms the caches
                rows.append((name, round_, round(len(text) / len(packed), 4), *times))
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(["compressor", "round", "ratio", "compress_ms", "decompress_ms"])
    writer.writerows(sorted(rows))


if __name__ == "__main__":
    main()
