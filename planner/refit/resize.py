"""Shrinks cases to sizes drawn from a range, so that every level of the host's memory is timed.

librett-bench --seed 101 --print-cases | python planner/refit/resize.py 2e4 1e7 > cached.txt
"""

from __future__ import annotations

import argparse
import math
import random
import sys


def shrink(extents: list[int], elements: float, dice: random.Random) -> None:
    """Mostly takes from long, slow axes, which keeps the kind of the case."""
    while math.prod(extents) > max(elements, 1):
        weights = [(extent - 1) * (axis + 1) for axis, extent in enumerate(extents)]
        axis = max(range(len(extents)), key=lambda axis: weights[axis] * dice.uniform(0.3, 1))
        extents[axis] = int(extents[axis] * 0.8)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("least", type=float, help="bytes")
    parser.add_argument("most", type=float, help="bytes")
    parser.add_argument("--powers-of-two", action="store_true", help="round the extents to them")
    options = parser.parse_args()
    for line in sys.stdin:
        suite, size, listed, permutation = line.split()
        dice = random.Random(line)
        extents = [int(extent) for extent in listed.split(",")]
        size = dice.choice([size, size, size, size, "1", "2", "8"])
        target = math.exp(dice.uniform(math.log(options.least), math.log(options.most)))
        shrink(extents, target / int(size), dice)
        if options.powers_of_two:
            extents = [1 << (extent * 4 // 3).bit_length() - 1 for extent in extents]
        if math.prod(extents) * int(size) >= options.least / 2:
            print(suite, size, ",".join(map(str, extents)), permutation)


if __name__ == "__main__":
    main()
