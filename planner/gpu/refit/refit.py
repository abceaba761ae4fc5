"""Refits the weights of the GPU cost model to timed candidates, and reports its regret.

librett-bench --seed 101 --mode candidates --repeats 3 --csv fit.csv
cmake --build build --target librett-cost-terms
python planner/gpu/refit/refit.py build/bin/librett-cost-terms fit.csv --write
"""

from __future__ import annotations

import argparse
import csv
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

WEIGHTS_FILE = Path(__file__).parent.parent / "weights.def"
TERM = re.compile(r"^(RETT_TERM\((\w+), (\w+), )([^)]+)\)", re.MULTILINE)
MODES = {"candidates": 0, "accumulate-all": 1}  # and whether each accumulates
SERIAL = "RETT_SERIAL"
PHYSICAL_FLOOR = {"RETT_LIMIT_ISSUE": 0.5, "RETT_LIMIT_ACCESS": 0.5}  # their counts are in cycles
NEAR_BEST = 0.1  # a candidate this much slower than the best counts half as much
LEVEL_WEIGHT = 0.25  # of an error that all of a case's candidates share, and so changes no choice

Floats = NDArray[np.float64]


@dataclass
class Timings:
    """One entry for each candidate."""

    terms: Floats
    seconds: Floats
    case: NDArray[np.int64]
    names: list[str]  # one for each case

    def best(self) -> Floats:
        best = np.full(len(self.names), np.inf)
        np.minimum.at(best, self.case, self.seconds)
        return best


def describe(row: dict[str, str]) -> str:
    """The transpose of a row, as librett-cost-terms reads it."""
    size, rank = int(row["bytes"]), row["extents"].count(",") + 1
    usage = MODES[row["mode"]], size * int(row["input_offset"]), size * int(row["output_offset"])
    return " ".join(map(str, (*usage, size, rank, row["extents"], row["permutation"])))


def read_timings(program: str, device: str, files: list[str]) -> Timings:
    rows = []
    for file in files:
        with open(file, newline="", encoding="utf-8") as text:
            rows += [row for row in csv.DictReader(text) if row["mode"] in MODES]
    request = "".join(f"{describe(row)} {row['occupancy']} {row['plan']}\n" for row in rows)
    request = request.replace(",", " ")
    reply = subprocess.run(
        [program, device], input=request, stdout=subprocess.PIPE, text=True, check=True
    )
    lines = reply.stdout.splitlines()
    listed = [(row, line.split()) for row, line in zip(rows, lines, strict=True) if line]
    if not listed:
        raise SystemExit(f"the planner lists none of the candidates in {' '.join(files)}")
    labels = [describe(row) for row, _ in listed]
    names, case = np.unique(labels, return_inverse=True)
    terms = np.array([terms for _, terms in listed], dtype=float)
    return Timings(terms, np.array([float(row["seconds"]) for row, _ in listed]), case, list(names))


def predict(weights: Floats, limits: list[str], terms: Floats) -> Floats:
    """The formula of cost.c."""
    sums = {limit: terms @ (weights * (np.array(limits) == limit)) for limit in set(limits)}
    return np.asarray(sums.pop(SERIAL) + sum(total**4 for total in sums.values()) ** 0.25)


def fit(start: Floats, limits: list[str], timings: Timings) -> Floats:
    case = timings.case
    slower = timings.seconds / timings.best()[case] - 1
    importance = 1 / (1 + slower / NEAR_BEST)
    total = np.bincount(case, importance)

    def errors(weights: Floats) -> Floats:
        error = np.log(predict(weights, limits, timings.terms) / timings.seconds)
        level = (np.bincount(case, importance * error) / total)[case]
        return np.asarray(importance * (error - (1 - LEVEL_WEIGHT) * level))

    floor = np.array([PHYSICAL_FLOOR.get(limit, 0) for limit in limits])
    start = np.maximum(start, floor + 0.01)
    result = least_squares(
        errors, start, bounds=(floor, np.inf), x_scale=start, loss="soft_l1", f_scale=0.02
    )
    return np.asarray(result.x)


def report(title: str, predicted: Floats, timings: Timings) -> None:
    order = np.lexsort((predicted, timings.case))
    chosen = order[np.unique(timings.case[order], return_index=True)[1]]
    regret = timings.seconds[chosen] / timings.best() - 1
    print(f"{title}: {len(regret)} cases, regret mean {regret.mean():.1%}; the worst are")
    for case in np.argsort(-regret)[:5]:
        print(f"  {regret[case]:6.1%}  {timings.names[case]}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("program", help="the path of librett-cost-terms")
    parser.add_argument("csv", nargs="+", help="timings to fit")
    parser.add_argument("--check", nargs="+", help="timings to report on, but not to fit")
    parser.add_argument("--device", default="H100", help="the described device that was timed")
    parser.add_argument("--write", action="store_true", help="rewrite weights.def")
    options = parser.parse_args()

    source = WEIGHTS_FILE.read_text(encoding="utf-8")
    _, names, limits, values = (list(column) for column in zip(*TERM.findall(source), strict=True))
    timings = read_timings(options.program, options.device, options.csv)
    weights = fit(np.array(values, dtype=float), limits, timings)
    report("Fitted", predict(weights, limits, timings.terms), timings)
    if options.check:
        unseen = read_timings(options.program, options.device, options.check)
        report("Not fitted", predict(weights, limits, unseen.terms), unseen)
    fitted = {name: f"{round(weight, 4):.3g}" for name, weight in zip(names, weights, strict=True)}
    print(", ".join(f"{name} {weight}" for name, weight in fitted.items()))
    if options.write:
        text = TERM.sub(lambda term: f"{term[1]}{fitted[term[2]]})", source)
        WEIGHTS_FILE.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
