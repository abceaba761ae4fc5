"""Times PyTorch and JAX on benchmark cases, as a fraction of a copy in the same run.

    librett-bench --seed 7 --print-cases | python time_frameworks.py - frameworks.csv

The suites "tiles" and "images" are each timed as one loop in PyTorch.
"""

from __future__ import annotations

import argparse
import csv
import os
import statistics
import sys
import time
import warnings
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
TRACED_CALLS = 9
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

    def copier(self, size: int) -> Callable[[], Any]:
        source, target = self.input[:size], self.output[:size]
        return lambda: target.copy_(source)

    def time_copy(self, size: int) -> float:
        return time_queued(self.copier(size), self.wait)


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


def trace_beside_copy(call: Callable[[], Any], copy: Callable[[], Any]) -> tuple[float, float]:
    """Device seconds of a JAX call and of a copy. PyTorch's profiler sees every kernel."""
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as trace:
        elapsed(copy, lambda _: torch.cuda.synchronize(), TRACED_CALLS)
        elapsed(call, lambda result: result.block_until_ready(), TRACED_CALLS)
    on_device = [event for event in trace.events() if event.device_type.name == "CUDA"]
    on_device.sort(key=lambda event: event.time_range.start)
    seconds = [1e-6 * event.time_range.elapsed_us() for event in on_device]
    copies, kernels = seconds[:TRACED_CALLS], seconds[TRACED_CALLS:]
    each, odd = divmod(len(kernels), TRACED_CALLS)
    if odd or not each:
        sys.exit(f"the profiler saw {len(seconds)} kernels for {2 * TRACED_CALLS} calls")
    calls = [sum(kernels[first : first + each]) for first in range(0, len(kernels), each)]
    return statistics.median(calls), statistics.median(copies)


def compile_with_jax(cases: list[Case], threads: int) -> dict[Case, Any]:
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    import jax

    jax.config.update("jax_enable_x64", True)

    def compile_case(case: Case) -> Any:
        operand = jax.ShapeDtypeStruct(case.shape, DTYPES[case.element_bytes])
        return jax.jit(lambda array: array.transpose(case.axes)).lower(operand).compile()

    cases = [case for case in cases if len(case.shape) <= JAX_MAX_RANK]
    with ThreadPoolExecutor(threads) as pool:
        return dict(zip(cases, pool.map(compile_case, cases), strict=True))


def time_jax(program: Any, case: Case, buffers: Buffers) -> tuple[float, float]:
    """Its seconds and a copy's. The output buffer holds PyTorch's result, to check against."""
    import jax

    source, expected = buffers.views(case)
    array = jax.numpy.from_dlpack(source)
    result = torch.from_dlpack(program(array).block_until_ready())
    if not (result.is_contiguous() and torch.equal(result, expected)):
        sys.exit(f"JAX and PyTorch disagree on {case}")
    if buffers.device == "cuda":  # JAX's latency varies too much for the wall clock
        return trace_beside_copy(lambda: program(array), buffers.copier(case.bytes))
    return time_queued(lambda: program(array), jax.block_until_ready), buffers.time_copy(case.bytes)


def row(framework: str, case: Case, items: int, seconds: float, copy: float) -> Row:
    figures = (f"{figure:.5g}" for figure in (seconds, copy, copy / seconds))
    return [framework, *case.fields(), items, *figures]


def time_case(case: Case, buffers: Buffers, jax_program: Any) -> Iterator[Row]:
    source, target = buffers.views(case)
    permuted = source.permute(case.axes)
    copy = buffers.time_copy(case.bytes)
    yield row("pytorch", case, 1, time_queued(lambda: target.copy_(permuted), buffers.wait), copy)
    if jax_program:
        yield row("jax", case, 1, *time_jax(jax_program, case, buffers))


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

    seconds = statistics.median(elapsed(loop, buffers.wait, 1) for _ in range(7))
    copy = buffers.time_copy(sum(case.bytes for case in cases))
    return row("pytorch", cases[0], len(cases), seconds, copy)


def time_all(cases: list[Case], device: str, jax_threads: int) -> Iterator[Row]:
    for suite in BATCH_SUITES:
        if batch := [case for case in cases if case.suite == suite]:
            yield time_loop(batch, device)
    singles = [case for case in cases if case.suite not in BATCH_SUITES]
    programs = compile_with_jax(singles, jax_threads) if jax_threads and singles else {}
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
    parser.add_argument(
        "--jax-threads",
        type=int,
        default=1,
        help="threads that compile for JAX (default: 1; 0 leaves JAX out). More are quicker, "
        "but they disturb each other's autotuning, so JAX may run slower",
    )
    options = parser.parse_args()
    if options.device == "cuda" and not torch.cuda.is_available():
        sys.exit("PyTorch sees no GPU; --device cpu times the host")
    os.environ.setdefault("JAX_PLATFORMS", options.device)
    warnings.filterwarnings("ignore", ".*Profiler clears events")  # each trace is one cycle
    cases = read_cases(options.cases)
    for case in cases:
        if case.element_bytes not in DTYPES:
            sys.exit(f"{case}: the frameworks have no type of {case.element_bytes} bytes")
    with open(options.csv, "w", newline="", buffering=1, encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(COLUMNS.split(","))
        writer.writerows(time_all(cases, options.device, options.jax_threads))


if __name__ == "__main__":
    main()
