"""The host's cost model: a sum of counts, with a weight for each event at each level of memory.

A sum fits the times only roughly, so the weights are also fitted to the choices that they make.
"""

from __future__ import annotations

import re
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from timings import Floats, Timings

WEIGHTS_FILE = Path(__file__).parent.parent / "host" / "weights.def"
WEIGHTS = re.compile(r"^(RETT_EVENT\(\w+, )(?P<weights>[^)]+)", re.MULTILINE)
LEVELS = 5
NEAR_BEST = 0.2
NOISE = 0.06  # errors beyond this count in proportion, not squared
LEVEL_WEIGHT = 0.5  # of an error that all of a case's candidates share, and so changes no choice
REGRET_WEIGHT = 2
TOSS_UP = 0.03  # predictions this close could go either way
LEVEL_TIE = 1e-4  # draws an event's weights together, which sets those that no case shows


def predict(weights: Floats, terms: Floats) -> Floats:
    return terms @ weights


def fit(start: Floats, timings: Timings) -> Floats:
    shares = timings.terms / timings.seconds[:, None]
    by_event = shares.reshape(len(shares), -1, LEVELS).sum(2)
    typical = np.sqrt((by_event**2).sum(0) / np.maximum((by_event > 0).sum(0), 1))
    scale = np.repeat(0.1 / np.maximum(typical, 1e-9), LEVELS)
    shares *= scale
    importance = timings.importance(NEAR_BEST)
    importance /= timings.total(importance)
    slower = np.log(timings.seconds / timings.best()[timings.case])
    regret = slower * (1 + np.minimum(slower, 1))
    cases = len(timings.names)

    def loss_and_gradient(scaled: Floats) -> tuple[float, Floats]:
        ratio = shares @ scaled + 1e-9
        error = np.log(ratio)
        residual = error - (1 - LEVEL_WEIGHT) * timings.total(importance * error)
        softened = np.hypot(residual, NOISE)
        slope = importance * residual / softened
        slope -= (1 - LEVEL_WEIGHT) * importance * timings.total(slope)

        chance = np.exp(np.clip(-(error + slower) / TOSS_UP, -300, 300))
        chance /= timings.total(chance)
        slope -= REGRET_WEIGHT * chance * (regret - timings.total(chance * regret)) / TOSS_UP

        levels = scaled.reshape(-1, LEVELS)
        apart = (levels - levels.mean(1, keepdims=True)).ravel()
        loss = (importance @ softened + REGRET_WEIGHT * chance @ regret) / cases
        gradient = (slope / ratio) @ shares / cases
        return float(loss + LEVEL_TIE * apart @ apart), gradient + 2 * LEVEL_TIE * apart

    bounds = [(0, None)] * len(start)
    result = minimize(loss_and_gradient, start / scale, jac=True, method="L-BFGS-B", bounds=bounds)
    return np.asarray(result.x * scale)
