"""Times PyTorch and JAX on benchmark cases, as a fraction of a copy in the same run.

    librett-bench --seed 7 --print-cases | python time_frameworks.py - frameworks.csv

The suites "tiles" and "images" are each timed as one loop in PyTorch.
"""

from __future__ import annotations

import argparse
import csv
import os
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import torch

from cases import Case, read_cases

BATCH_SUITES = ("tiles", "images")
DTYPES = {1: "uint8", 2: "float16", 4: "float32", 8: "float64", 16: "complex128"}
JAX_MAX_RANK = 11  # above this, compiling takes minutes
ROUNDS = 2
QUEUE_SECONDS = 0.001
JAX_QUEUE_SECONDS = 0.005  # its latency varies more, and would hide the calls of a short queue
COLUMNS = "framework,suite,bytes,extents,permutation,items,seconds,baseline_seconds,ratio"

Row = list[object]


class Buffers:
    """One input and one output that serve every case."""

    def __init__(self, size: int, device: str) -> None:
        self.device = device
        self.input = torch.randint(1, 64, (size,), dtype=torch.uint8, device=device)
        self.output = torch.empty_like(self.input)

    def views(self, case: Case, start: int = 0) -> tuple[torch.Tensor, torch.Tensor]:
        dtype = getattr(torch, DTYPES[case.element_bytes])
        source, target = (
            buffer[start : start + case.bytes].view(dtype) for buffer in (self.input, self.output)
        )
        return source.view(case.shape), target.view([case.shape[axis] for axis in case.axes])

    def wait(self, _result: object = None) -> None:
        if self.device == "cuda":
            torch.cuda.synchronize()

    def time_copy(self, size: int) -> float:
        source, target = self.input[:size], self.output[:size]
        return time_queued(lambda: target.copy_(source), self.wait)


def elapsed(call: Callable[[], Any], wait: Callable[[Any], Any], calls: int) -> float:
    start = time.perf_counter()
    for _ in range(calls):
        result = call()
    wait(result)
    return time.perf_counter() - start


def time_queued(
    call: Callable[[], Any], wait: Callable[[Any], Any], queue_seconds: float = QUEUE_SECONDS
) -> float:
    """Seconds that one more queued call adds: no latency of starting or waiting is counted."""
    elapsed(call, wait, 2)
    calls = max(1, round(queue_seconds / elapsed(call, wait, 2) * 2))
    short, long = (min(elapsed(call, wait, n) for _ in range(ROUNDS)) for n in (calls, 3 * calls))
    return (long - short) / (2 * calls) if long > short else long / (3 * calls)


def compile_with_jax(cases: list[Case]) -> dict[Case, Any]:
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    import jax

    jax.config.update("jax_enable_x64", True)

    def compile_case(case: Case) -> Any:
        operand = jax.ShapeDtypeStruct(case.shape, DTYPES[case.element_bytes])
        return jax.jit(lambda array: array.transpose(case.axes)).lower(operand).compile()

    cases = [case for case in cases if len(case.shape) <= JAX_MAX_RANK]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return dict(zip(cases, pool.map(compile_case, cases), strict=True))


def time_jax(program: Any, source: torch.Tensor, expected: torch.Tensor) -> float:
    import jax

    array = jax.numpy.from_dlpack(source)
    result = torch.from_dlpack(program(array).block_until_ready())
    if not (result.is_contiguous() and torch.equal(result, expected)):
        sys.exit(f"JAX and PyTorch disagree on shape {tuple(source.shape)}")
    return time_queued(lambda: program(array), jax.block_until_ready, JAX_QUEUE_SECONDS)


def row(framework: str, case: Case, items: int, seconds: float, copy: float) -> Row:
    figures = (f"{figure:.5g}" for figure in (seconds, copy, copy / seconds))
    return [framework, *case.fields(), items, *figures]


def time_case(case: Case, buffers: Buffers, jax_program: Any) -> Iterator[Row]:
    source, target = buffers.views(case)
    permuted = source.permute(case.axes)
    copy = buffers.time_copy(case.bytes)
    yield row("pytorch", case, 1, time_queued(lambda: target.copy_(permuted), buffers.wait), copy)
    if jax_program:
        yield row("jax", case, 1, time_jax(jax_program, source, target), copy)


def time_loop(cases: list[Case], device: str) -> Row:
    """The views and outputs are made beforehand, so the loop holds nothing but the copies."""
    starts = [0]
    for case in cases:
        starts.append(starts[-1] + -(-case.bytes // 256) * 256)
    buffers = Buffers(starts.pop(), device)
    pairs = []
    for case, start in zip(cases, starts, strict=True):
        source, target = buffers.views(case, start)
        pairs.append((target, source.permute(case.axes)))

    def loop() -> None:
        for target, permuted in pairs:
            target.copy_(permuted)

    seconds = sorted(elapsed(loop, buffers.wait, 1) for _ in range(7))[3]
    copy = buffers.time_copy(sum(case.bytes for case in cases))
    return row("pytorch", cases[0], len(cases), seconds, copy)


def time_all(cases: list[Case], device: str, with_jax: bool) -> Iterator[Row]:
    for suite in BATCH_SUITES:
        if batch := [case for case in cases if case.suite == suite]:
            yield time_loop(batch, device)
    singles = [case for case in cases if case.suite not in BATCH_SUITES]
    programs = compile_with_jax(singles) if with_jax and singles else {}
    buffers = Buffers(max((case.bytes for case in singles), default=0), device)
    for done, case in enumerate(singles, 1):
        yield from time_case(case, buffers, programs.get(case))
        if sys.stderr.isatty():
            print(f"{done} of {len(singles)}", end="\r", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("cases", help="a case file, or - for standard input")
    parser.add_argument("csv", help="where to write the figures")
    parser.add_argument("--device", choices=("cuda", "cpu"), default="cuda")
    parser.add_argument("--no-jax", action="store_true", help="time only PyTorch")
    options = parser.parse_args()
    if options.device == "cuda" and not torch.cuda.is_available():
        sys.exit("PyTorch sees no GPU; --device cpu times the host")
    os.environ.setdefault("JAX_PLATFORMS", options.device)
    cases = read_cases(options.cases)
    for case in cases:
        if case.element_bytes not in DTYPES:
            sys.exit(f"{case}: the frameworks have no type of {case.element_bytes} bytes")
    with open(options.csv, "w", newline="", buffering=1, encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(COLUMNS.split(","))
        writer.writerows(time_all(cases, options.device, not options.no_jax))


if __name__ == "__main__":
    main()
