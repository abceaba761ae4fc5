"""Times the host backend beside HPTT, PyTorch and NumPy: one process, the same two buffers.

    OMP_NUM_THREADS=2 python time_cpu_peers.py cases/speed.txt peers.csv \\
        --librett ../build/src/librett.so --hptt /opt/hptt/lib/libhptt.so

librett must be a host-only shared build. It and HPTT plan, execute and destroy in every call.
Cases that the CSV file holds already are not timed again, so a run can be stopped and resumed.
"""

from __future__ import annotations

import argparse
import csv
import ctypes
import mmap
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch

from cases import Case, geometric_mean, read_cases
from compare import mean_and_worst, print_table
from time_frameworks import DTYPES

PEERS = ("hptt", "pytorch", "numpy")
COLUMNS = ("suite", "bytes", "extents", "permutation", "librett", *PEERS)
ROUNDS = 3
ROUND_SECONDS = 0.005
HOPELESS = 2  # a peer this many times slower than another gets one round

Call = Callable[[], object]


class Buffers:
    """Mapped directly, since NumPy would ask for huge pages, which C programs seldom have."""

    def __init__(self, size: int) -> None:
        self.input, self.output, self.expected = (
            np.frombuffer(mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE), np.uint8) for _ in range(3)
        )
        # Such bytes make ordinary numbers of every type. The period is a prime.
        period = np.random.default_rng(1).integers(16, 64, 1_000_003, np.uint8)
        self.input[:] = np.resize(period, size)

    def views(self, case: Case) -> tuple[np.ndarray, np.ndarray]:
        source, target = (
            buffer[: case.bytes].view(DTYPES[case.element_bytes])
            for buffer in (self.input, self.output)
        )
        shape = [case.shape[axis] for axis in case.axes]
        return source.reshape(case.shape), target.reshape(shape)


def int_array(values: tuple[int, ...]) -> ctypes.Array[ctypes.c_int]:
    return (ctypes.c_int * len(values))(*values)


def address(array: np.ndarray) -> ctypes.c_void_p:
    return ctypes.c_void_p(array.ctypes.data)


def librett_call(library: ctypes.CDLL, case: Case, buffers: Buffers) -> Call:
    plan = ctypes.c_uint()
    lists = int_array(case.extents), int_array(case.permutation)
    problem = (
        ctypes.byref(plan),
        len(case.extents),
        *lists,
        ctypes.c_size_t(case.element_bytes),
    )
    source, target = address(buffers.input), address(buffers.output)

    def call() -> None:
        if library.librettPlan(*problem, None) or library.librettExecute(plan, source, target):
            library.librettLastError.restype = ctypes.c_char_p
            sys.exit(f"{case}: {library.librettLastError().decode()}")
        library.librettDestroy(plan)

    return call


class Complex(ctypes.Structure):
    """Passed in the same registers as C's double _Complex."""

    _fields_ = (("real", ctypes.c_double), ("imag", ctypes.c_double))


def hptt_call(library: ctypes.CDLL, case: Case, buffers: Buffers) -> Call:
    function, scalar = {
        4: (library.sTensorTranspose, ctypes.c_float),
        8: (library.dTensorTranspose, ctypes.c_double),
        16: (library.zTensorTranspose, Complex),
    }[case.element_bytes]
    conjugate = [ctypes.c_bool(False)] if scalar is Complex else []
    arguments = [int_array(case.permutation), len(case.extents), scalar(1), *conjugate]
    arguments += [address(buffers.input), int_array(case.extents), None]
    arguments += [scalar(0), address(buffers.output), None, torch.get_num_threads(), 0]
    return lambda: function(*arguments)


def peer_calls(hptt: ctypes.CDLL | None, case: Case, buffers: Buffers) -> dict[str, Call]:
    source, target = buffers.views(case)
    permuted = source.transpose(case.axes)
    torch_permuted, torch_target = torch.from_numpy(permuted), torch.from_numpy(target)
    calls = {"hptt": hptt_call(hptt, case, buffers)} if hptt and case.element_bytes >= 4 else {}
    calls["pytorch"] = lambda: torch_target.copy_(torch_permuted)
    calls["numpy"] = lambda: np.copyto(target, permuted)
    return calls


def time_round(call: Call) -> float:
    start = time.perf_counter()
    calls, elapsed = 0, 0.0
    while elapsed < ROUND_SECONDS:
        call()
        calls, elapsed = calls + 1, time.perf_counter() - start
    return elapsed / calls


def time_case(case: Case, calls: dict[str, Call], buffers: Buffers) -> dict[str, float]:
    """The best of a few rounds, taken in turn. Every library must give the first one's result."""
    output, expected = buffers.output[: case.bytes], buffers.expected[: case.bytes]
    seconds: dict[str, float] = {}
    for name, call in calls.items():
        output[:] = 0
        seconds[name] = time_round(call)
        if len(seconds) == 1:
            expected[:] = output
        elif not torch.equal(torch.from_numpy(output), torch.from_numpy(expected)):
            sys.exit(f"{case}: {name} and librett disagree")
    for _ in range(ROUNDS - 1):
        best_peer = min(value for name, value in seconds.items() if name in PEERS)
        for name, call in calls.items():
            if name not in PEERS or seconds[name] < HOPELESS * best_peer:
                seconds[name] = min(seconds[name], time_round(call))
    return seconds


def read_timings(path: Path) -> dict[Case, dict[str, float]]:
    if not path.exists():
        path.write_text(",".join(COLUMNS) + "\n", encoding="utf-8")
    heading, *rows = csv.reader(path.read_text(encoding="utf-8").splitlines() or [""])
    if tuple(heading) != COLUMNS:
        sys.exit(f"{path} was not written by this script")
    return {
        Case.parse(*row[:4]): {
            name: float(cell) for name, cell in zip(COLUMNS[4:], row[4:], strict=True) if cell
        }
        for row in rows
    }


def gain(seconds: dict[str, float]) -> float:
    return min(seconds[peer] for peer in PEERS if peer in seconds) / seconds["librett"]


def print_summary(timings: dict[Case, dict[str, float]]) -> None:
    suites = defaultdict(list)
    for case in timings:
        suites[case.suite].append(case)
    suites["all but small"] = [case for case in timings if case.suite != "small"]
    rows = []
    for suite, cases in suites.items():
        row = [suite, str(len(cases))]
        for name in COLUMNS[4:]:
            rates = [2e-9 * c.bytes / timings[c][name] for c in cases if name in timings[c]]
            row.append(f"{geometric_mean(rates):.1f}" if rates else "-")
        rows.append([*row, mean_and_worst([gain(timings[case]) for case in cases])])
    print("GB/s read plus written, geometric mean. The last column also gives the worst case.\n")
    print_table(["Suite", "Cases", *COLUMNS[4:], "librett ÷ best peer"], rows)
    for case, seconds in timings.items():
        if gain(seconds) < 1:
            print(f"Behind, at {gain(seconds):.2f}: {case}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("cases", help="a case file, or - for standard input")
    parser.add_argument("csv", type=Path, help="where to add the seconds of each call")
    parser.add_argument("--librett", required=True, help="the path of librett.so")
    parser.add_argument("--hptt", help="the path of libhptt.so; without it HPTT is left out")
    options = parser.parse_args()
    try:
        librett = ctypes.CDLL(options.librett)
        hptt = ctypes.CDLL(options.hptt) if options.hptt else None
        timings = read_timings(options.csv)
        cases = [case for case in read_cases(options.cases) if case not in timings]
    except OSError as error:
        sys.exit(str(error))
    for case in cases:
        if case.element_bytes not in DTYPES:
            sys.exit(f"{case}: the peers have no type of {case.element_bytes} bytes")
    buffers = Buffers(max((case.bytes for case in cases), default=1))
    with options.csv.open("a", newline="", buffering=1, encoding="utf-8") as file:
        for done, case in enumerate(cases, 1):
            calls = {"librett": librett_call(librett, case, buffers)}
            seconds = time_case(case, calls | peer_calls(hptt, case, buffers), buffers)
            cells = [f"{seconds[name]:.4g}" if name in seconds else "" for name in COLUMNS[4:]]
            csv.writer(file).writerow([*case.fields(), *cells])
            timings[case] = seconds
            print(f"{done} of {len(cases)}: {gain(seconds):.2f}x  {case}", file=sys.stderr)
    print_summary(timings)


if __name__ == "__main__":
    main()
