"""The GPU's cost model: sums of weighted terms, combined as limits that overlap."""

from __future__ import annotations

import re
from pathlib import Path

import numpy as np
from scipy.optimize import least_squares

from timings import Floats, Timings

WEIGHTS_FILE = Path(__file__).parent.parent / "gpu" / "weights.def"
WEIGHTS = re.compile(r"^(RETT_TERM\(\w+, (?P<limit>\w+), )(?P<weights>[^)]+)", re.MULTILINE)
SERIAL = "RETT_SERIAL"
PHYSICAL_FLOOR = {"RETT_LIMIT_ISSUE": 0.5, "RETT_LIMIT_ACCESS": 0.5}  # their counts are in cycles
NEAR_BEST = 0.1
LEVEL_WEIGHT = 0.25  # of an error that all of a case's candidates share, and so changes no choice
LIMITS = [term["limit"] for term in WEIGHTS.finditer(WEIGHTS_FILE.read_text(encoding="utf-8"))]


def predict(weights: Floats, terms: Floats) -> Floats:
    """The formula of gpu/cost.c."""
    sums = {limit: terms @ (weights * (np.array(LIMITS) == limit)) for limit in set(LIMITS)}
    return np.asarray(sums.pop(SERIAL) + sum(total**4 for total in sums.values()) ** 0.25)


def fit(start: Floats, timings: Timings) -> Floats:
    importance = timings.importance(NEAR_BEST)
    total = timings.total(importance)

    def errors(weights: Floats) -> Floats:
        error = np.log(predict(weights, timings.terms) / timings.seconds)
        level = timings.total(importance * error) / total
        return np.asarray(importance * (error - (1 - LEVEL_WEIGHT) * level))

    floor = np.array([PHYSICAL_FLOOR.get(limit, 0) for limit in LIMITS])
    start = np.maximum(start, floor + 0.01)
    result = least_squares(
        errors, start, bounds=(floor, np.inf), x_scale=start, loss="soft_l1", f_scale=0.02
    )
    return np.asarray(result.x)
