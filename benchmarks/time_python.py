"""Times librett.transpose against a framework's own transpose into a new array.

    python time_python.py cases/speed.txt --framework torch --device cuda

Every result is checked. A 2 x 3 x 4 array gives the cost of a call. The suites "tiles" and "images"
are each timed as one transpose_batch against a loop, and "+out" gives both their outputs.
"""

from __future__ import annotations

import argparse
import os
import statistics
import sys
from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import torch

import librett
from cases import Case, geometric_mean, read_cases
from time_frameworks import (
    BATCH_SUITES,
    DTYPES,
    JAX_MAX_RANK,
    QUEUE_SECONDS,
    Buffers,
    elapsed,
    time_queued,
)

TINY = Case("tiny", 8, (4, 3, 2), (1, 2, 0))
NOT_LARGE = ("tiny", "small", *BATCH_SUITES)
JAX_QUEUE_SECONDS = 0.005  # its latency varies more, and would hide the calls of a short queue

Axes = tuple[int, ...]
Timing = tuple[float, float]  # librett's seconds, then the framework's


@dataclass
class Framework:
    adopt: Callable[[torch.Tensor], Any]
    transpose: Callable[[Any, Axes], Any]
    wait: Callable[[Any], Any]
    transpose_into: Callable[[Any, Axes, Any], Any] | None = None
    queue_seconds: float = QUEUE_SECONDS


def load(name: str, buffers: Buffers) -> Framework:
    if name == "torch":
        return Framework(
            lambda x: x,
            lambda x, axes: x.permute(axes).contiguous(),
            buffers.wait,
            lambda x, axes, out: out.copy_(x.permute(axes)),
        )
    module = __import__(name)
    if name == "jax":
        module.config.update("jax_enable_x64", True)
        return Framework(
            module.numpy.from_dlpack,
            module.numpy.transpose,
            module.block_until_ready,
            queue_seconds=JAX_QUEUE_SECONDS,
        )
    return Framework(
        module.from_dlpack,
        lambda x, axes: x.transpose(axes).copy(),
        buffers.wait,
        lambda x, axes, out: module.copyto(out, x.transpose(axes)),
    )


def check(case: Case, result: Any, source: torch.Tensor) -> None:
    found = torch.from_dlpack(result)
    if not (found.is_contiguous() and found.equal(source.permute(case.axes))):
        sys.exit(f"{case}: the result is wrong")


def time_case(case: Case, framework: Framework, buffers: Buffers) -> Timing:
    source = buffers.views(case)[0]
    x, axes = framework.adopt(source), case.axes
    check(case, librett.transpose(x, axes), source)
    return (
        time_queued(lambda: librett.transpose(x, axes), framework.wait, framework.queue_seconds),
        time_queued(lambda: framework.transpose(x, axes), framework.wait, framework.queue_seconds),
    )


def time_batch(cases: list[Case], framework: Framework, buffers: Buffers) -> dict[str, Timing]:
    """Seconds for each item."""

    def per_item(call: Callable[[], Any]) -> float:
        return statistics.median(elapsed(call, framework.wait, 1) for _ in range(9)) / len(cases)

    sources = [buffers.views(case)[0].clone() for case in cases]
    xs, axes = list(map(framework.adopt, sources)), [case.axes for case in cases]
    outs = librett.transpose_batch(xs, axes)
    for case, out, source in zip(cases, outs, sources, strict=True):
        check(case, out, source)
    timings = {
        cases[0].suite: (
            per_item(lambda: librett.transpose_batch(xs, axes)),
            per_item(lambda: list(map(framework.transpose, xs, axes))),
        )
    }
    if into := framework.transpose_into:
        timings[f"{cases[0].suite}+out"] = (
            per_item(lambda: librett.transpose_batch(xs, axes, out=outs)),
            per_item(lambda: list(map(into, xs, axes, outs))),
        )
    return timings


def report(name: str, timings: list[Timing]) -> None:
    gains = [theirs / ours for ours, theirs in timings]
    ours, theirs = (1e6 * statistics.median(column) for column in zip(*timings, strict=True))
    figures = f"{ours:12.2f} {theirs:12.2f} {geometric_mean(gains):9.2f} {min(gains):6.2f}"
    print(f"{name:11} {len(timings):5} {figures}", flush=True)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("cases", help="a case file, or - for standard input")
    parser.add_argument("--framework", choices=("torch", "numpy", "cupy", "jax"), default="torch")
    parser.add_argument("--device", choices=("cuda", "cpu"), default="cuda", help="PyTorch and JAX")
    options = parser.parse_args()
    options.device = {"numpy": "cpu", "cupy": "cuda"}.get(options.framework, options.device)
    if options.device == "cuda" and not torch.cuda.is_available():
        parser.error("PyTorch sees no GPU; --device cpu times the host")
    return options


def main() -> None:
    options = parse_options()
    os.environ.setdefault("JAX_PLATFORMS", options.device)
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    cases = [case for case in [TINY, *read_cases(options.cases)] if case.element_bytes in DTYPES]
    if options.framework == "jax":
        cases = [case for case in cases if len(case.shape) <= JAX_MAX_RANK]
    buffers = Buffers(max(case.bytes for case in cases), options.device)
    framework = load(options.framework, buffers)

    print(f"{'':17} {'median microseconds':>25} {'speed-up':>16}")
    print(f"{'suite':11} cases {'librett':>12} {options.framework:>12} geo. mean  worst")
    large: list[Timing] = []
    for suite, members in groupby(cases, lambda case: case.suite):
        if suite in BATCH_SUITES:
            for name, timing in time_batch(list(members), framework, buffers).items():
                report(name, [timing])
            continue
        timings = [time_case(case, framework, buffers) for case in members]
        report(suite, timings)
        large += [] if suite in NOT_LARGE else timings
    if large:
        report("all large", large)


if __name__ == "__main__":
    main()
