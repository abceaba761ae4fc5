"""Benchmark cases, as the scripts beside this file share them."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

MIB = 1 << 20


@dataclass(frozen=True)
class Case:
    """A column-major transpose: extent 0 is the fastest."""

    suite: str
    element_bytes: int
    extents: tuple[int, ...]
    permutation: tuple[int, ...]

    @classmethod
    def parse(cls, suite: str, element_bytes: str, extents: str, permutation: str) -> Case:
        return cls(suite, int(element_bytes), _integers(extents), _integers(permutation))

    @property
    def bytes(self) -> int:
        return self.element_bytes * math.prod(self.extents)

    @property
    def shape(self) -> tuple[int, ...]:
        """The same input as a row-major array."""
        return self.extents[::-1]

    @property
    def axes(self) -> tuple[int, ...]:
        """The permutation as numpy.transpose takes it for `shape`."""
        return tuple(len(self.extents) - 1 - axis for axis in reversed(self.permutation))

    def fields(self) -> list[str]:
        lists = (",".join(map(str, values)) for values in (self.extents, self.permutation))
        return [self.suite, str(self.element_bytes), *lists]

    def __str__(self) -> str:
        return " ".join(self.fields())


def _integers(text: str) -> tuple[int, ...]:
    return tuple(int(value) for value in text.strip("()").split(",") if value)


def read_cases(path: str | Path) -> list[Case]:
    """Reads what `librett-bench --print-cases` writes. "-" is standard input."""
    text = sys.stdin.read() if path == "-" else Path(path).read_text(encoding="utf-8-sig")
    cases = []
    for number, line in enumerate(text.splitlines(), 1):
        fields = line.partition("#")[0].split()
        try:
            cases += [Case.parse(*fields)] if fields else []
        except (TypeError, ValueError):
            sys.exit(
                f"{path}:{number}: expected a case such as 'mine 8 64,32,16 2,0,1'. "
                "`librett-bench FILE --print-cases` writes a file in that form."
            )
    return cases


def geometric_mean(values: Iterable[float]) -> float:
    logarithms = [math.log(value) for value in values]
    return math.exp(sum(logarithms) / len(logarithms))
