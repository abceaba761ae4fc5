"""Joins librett-bench's figures with the peers', for compare.py and plot.py."""

from __future__ import annotations

import argparse
import csv
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from cases import Case

# A column of a recorded file, or a framework of time_frameworks.py, and the peer that it times.
PEER_NAMES = {
    "cutensor": "cuTENSOR",
    "librett": "LibreTT",
    "librett_measure": "LibreTT",
    "hptt": "HPTT",
    "pytorch": "PyTorch",
    "jax": "JAX",
    "xla": "JAX",
    "numpy": "NumPy",
}
PEERS = list(dict.fromkeys(PEER_NAMES.values()))


@dataclass
class Result:
    """Speeds are fractions of a copy's."""

    case: Case
    speed: float
    peers: dict[str, float] = field(default_factory=dict)

    def add_peer(self, column: str, speed: float) -> None:
        """A peer that was timed in several ways gets its best figure."""
        name = PEER_NAMES[column]
        self.peers[name] = max(speed, self.peers.get(name, 0))

    @property
    def best_peer(self) -> float:
        return max(self.peers.values())


@dataclass
class Batch:
    seconds: float
    loop_seconds: float
    pytorch_seconds: float | None = None


@dataclass
class Results:
    singles: dict[Case, Result] = field(default_factory=dict)
    batches: dict[Case, Batch] = field(default_factory=dict)  # by their first item

    def by_suite(self) -> dict[str, list[Result]]:
        suites = defaultdict(list)
        for result in self.singles.values():
            suites[result.case.suite].append(result)
        return suites


def _rows(path: Path, needs: str, delimiter: str = ",") -> Iterator[tuple[Case, dict[str, str]]]:
    lines = path.read_text(encoding="utf-8-sig").splitlines()
    reader = csv.DictReader((line for line in lines if line[:1] != "#"), delimiter=delimiter)
    if needs not in (reader.fieldnames or ()):
        sys.exit(f"{path} has no column '{needs}'; --help says which file goes where")
    for row in reader:
        yield Case.parse(row["suite"], row["bytes"], row["extents"], row["permutation"]), row


def _add_bench(results: Results, path: Path) -> None:
    for case, row in _rows(path, "mode"):
        if row["correct"] != "1":
            sys.exit(f"{path}: the result of {case} is wrong, so its speed means nothing")
        if row["mode"] == "plain":
            results.singles[case] = Result(case, float(row["ratio"]))
        elif row["mode"] == "batch":
            results.batches[case] = Batch(float(row["seconds"]), float(row["baseline_seconds"]))


def _add_recorded(results: Results, path: Path) -> None:
    for case, row in _rows(path, "suite", "\t"):
        for column in PEER_NAMES:
            if case in results.singles and row.get(column, "")[:1].isdigit():
                results.singles[case].add_peer(column, float(row[column]))


def _add_frameworks(results: Results, path: Path) -> None:
    for case, row in _rows(path, "framework"):
        if row["items"] != "1" and case in results.batches:
            results.batches[case].pytorch_seconds = float(row["seconds"])
        elif row["items"] == "1" and case in results.singles:
            results.singles[case].add_peer(row["framework"], float(row["ratio"]))


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("bench", nargs="+", type=Path, help="files from librett-bench --csv")
    parser.add_argument(
        "--recorded", type=Path, help="peers on the same hardware, such as cases/peers-h100.tsv"
    )
    parser.add_argument(
        "--frameworks",
        type=Path,
        action="append",
        default=[],
        help="a file from time_frameworks.py",
    )
    return parser


def load(options: argparse.Namespace) -> Results:
    results = Results()
    try:
        for path in options.bench:
            _add_bench(results, path)
        if options.recorded:
            _add_recorded(results, options.recorded)
        for path in options.frameworks:
            _add_frameworks(results, path)
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}")
    if not results.singles and not results.batches:
        sys.exit("librett-bench's files hold no row of mode plain or batch")
    return results
