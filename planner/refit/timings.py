"""Timed candidates from librett-bench, each with the terms of its cost model."""

from __future__ import annotations

import csv
import os
import re
import subprocess
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

MODES = {"candidates": 0, "accumulate-all": 1}  # and whether each accumulates
HOST = re.compile(r"host \((\w+)\)")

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

    def total(self, values: Floats) -> Floats:
        """For each candidate, the sum over its case."""
        return np.asarray(np.bincount(self.case, values)[self.case], dtype=float)

    def importance(self, near_best: float) -> Floats:
        """A candidate that is `near_best` slower than the best counts half as much."""
        return 1 / (1 + (self.seconds / self.best()[self.case] - 1) / near_best)


def describe(row: dict[str, str]) -> str:
    """The transpose of a row, as librett-cost-terms reads it."""
    size, rank = int(row["bytes"]), row["extents"].count(",") + 1
    offsets = size * int(row["input_offset"]), size * int(row["output_offset"])
    usage = row["threads"], MODES[row["mode"]], *offsets
    return " ".join(map(str, (*usage, size, rank, row["extents"], row["permutation"])))


def list_terms(program: str, device: str, rows: list[dict[str, str]]) -> list[str]:
    """The rows are from one run, and so of one instruction set."""
    host = HOST.fullmatch(rows[0]["device"])
    if bool(host) != (device == "host"):
        raise SystemExit(f"timings of {rows[0]['device']} cannot fit --device {device}")
    request = "".join(f"{describe(row)} {row['occupancy']} {row['plan']}\n" for row in rows)
    return subprocess.run(
        [program, device],
        input=request.replace(",", " "),
        env=os.environ | {"LIBRETT_HOST_ISA": host[1] if host else ""},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout.splitlines()


def read_timings(program: str, device: str, files: list[str]) -> Timings:
    labels, terms, seconds = [], [], []
    for file in files:
        with open(file, newline="", encoding="utf-8") as text:
            rows = [row for row in csv.DictReader(text) if row["mode"] in MODES]
        for row, line in zip(rows, list_terms(program, device, rows) if rows else [], strict=True):
            if line:
                labels.append(f"{file}: {describe(row)}")
                terms.append(np.array(line.split(), dtype=float))
                seconds.append(float(row["seconds"]))
    if not labels:
        raise SystemExit(f"the planner lists none of the candidates in {' '.join(files)}")
    names, case = np.unique(labels, return_inverse=True)
    return Timings(np.array(terms), np.array(seconds), case, list(names))
