"""Times librett-transpose on .npy files beside NumPy's load, transpose and save, and `cp`.

NumPy runs inside this process, so unlike the two programs it pays nothing to start.
"""

from __future__ import annotations

import argparse
import filecmp
import math
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

ARRAYS = (
    ("float64", (40, 50, 60), (2, 0, 1)),
    ("uint8", (1080, 1920, 3), (2, 0, 1)),
    ("float32", (7001, 9001), (1, 0)),
    ("uint8", (40, 1080, 1920, 3), (0, 3, 1, 2)),
    ("complex64", (61, 83, 71, 89), (3, 1, 0, 2)),
    ("int16", (500, 600, 420), (1, 0, 2)),
)


def median_seconds(write: Callable[[], object], target: Path, repeats: int) -> float:
    samples = []
    for _ in range(repeats):
        target.unlink(missing_ok=True)
        start = time.perf_counter()
        write()
        samples.append(time.perf_counter() - start)
    return statistics.median(samples)


def time_file(program: str, source: Path, axes: tuple[int, ...], repeats: int) -> list[float]:
    ours, theirs = source.with_name("librett.npy"), source.with_name("numpy.npy")
    command = [program, str(source), str(ours), "--axes", str(axes), "--quiet"]

    def with_numpy() -> None:
        np.save(theirs, np.ascontiguousarray(np.load(source).transpose(axes)))

    copy = median_seconds(lambda: subprocess.check_call(["cp", source, ours]), ours, repeats)
    librett = median_seconds(lambda: subprocess.check_call(command), ours, repeats)
    numpy = median_seconds(with_numpy, theirs, repeats)
    if not filecmp.cmp(ours, theirs, shallow=False):
        sys.exit(f"the outputs differ for axes {axes}")
    return [librett, numpy, copy]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of librett-transpose")
    parser.add_argument("--folder", help="on the file system to time (default: the temporary one)")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    print("| Array | Axes | MiB | librett-transpose | NumPy | cp |\n" + "| --- " * 6 + "|")
    for dtype, shape, axes in ARRAYS:
        size = math.prod(shape) * np.dtype(dtype).itemsize
        with tempfile.TemporaryDirectory(dir=options.folder) as folder:
            source = Path(folder, "input.npy")
            np.save(source, np.ndarray(shape, dtype, np.random.default_rng(0).bytes(size)))
            seconds = time_file(options.program, source, axes, options.repeats)
        times = " | ".join(f"{1e3 * value:.1f} ms" for value in seconds)
        print(f"| {dtype} {shape} | {axes} | {size / 2**20:.1f} | {times} |", flush=True)


if __name__ == "__main__":
    main()
