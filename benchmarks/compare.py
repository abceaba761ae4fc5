"""Prints librett's speed beside its peers' as Markdown, and lists the cases where it is behind."""

from __future__ import annotations

from collections.abc import Sequence

from cases import MIB, Case, geometric_mean
from results import PEERS, Batch, Result, argument_parser, load

LARGE_BYTES = 32 * MIB  # smaller tensors stay in the cache and are bound by the launch
TOLERANCE = 0.02


def print_table(heading: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    for cells in (heading, ["---"] * len(heading), *rows):
        print("| " + " | ".join(cells) + " |")
    print()


def mean_and_worst(speeds: list[float]) -> str:
    return f"{geometric_mean(speeds):.2f} / {min(speeds):.2f}" if speeds else "-"


def suite_row(name: str, results: list[Result], peers: list[str]) -> list[str]:
    cells = [name, str(len(results)), mean_and_worst([result.speed for result in results])]
    for peer in peers:
        speeds = [result.peers[peer] for result in results if peer in result.peers]
        partial = f" ({len(speeds)})" if 0 < len(speeds) < len(results) else ""
        cells.append(mean_and_worst(speeds) + partial)
    gains = [result.speed / result.best_peer for result in results if result.peers]
    return [*cells, mean_and_worst(gains)]


def print_suites(suites: dict[str, list[Result]], large: list[Result]) -> None:
    timed = {peer for results in suites.values() for result in results for peer in result.peers}
    peers = [peer for peer in PEERS if peer in timed]
    rows = [suite_row(name, results, peers) for name, results in suites.items()]
    if large:
        rows.append(suite_row(f"{LARGE_BYTES // MIB} MiB and up", large, peers))
    print("Fraction of copy speed, geometric mean / worst. In brackets: cases timed, if not all.\n")
    print_table(["Suite", "Cases", "librett", *peers, "librett ÷ best peer"], rows)


def print_behind(large: list[Result]) -> None:
    compared = [result for result in large if result.peers]
    behind = [result for result in compared if result.speed < (1 - TOLERANCE) * result.best_peer]
    print(
        f"{len(behind)} of {len(compared)} cases of {LARGE_BYTES // MIB} MiB or more are over "
        f"{TOLERANCE:.0%} behind the best peer."
    )
    for result in sorted(behind, key=lambda result: result.speed / result.best_peer):
        peer = max(result.peers, key=result.peers.__getitem__)
        print(f"- `{result.case}`: {result.speed:.3f} against {peer}'s {result.best_peer:.3f}")
    print()


def print_batches(batches: dict[Case, Batch]) -> None:
    rows = []
    for case, batch in batches.items():
        loops = [
            f"{1e6 * seconds:.0f} µs ({seconds / batch.seconds:.1f}x)" if seconds else "-"
            for seconds in (batch.loop_seconds, batch.pytorch_seconds)
        ]
        rows.append([case.suite, f"{1e6 * batch.seconds:.0f} µs", *loops])
    print_table(["Batch", "One call", "Loop of single calls", "PyTorch's loop"], rows)


def main() -> None:
    results = load(argument_parser(__doc__).parse_args())
    if results.singles:
        large = [result for result in results.singles.values() if result.case.bytes >= LARGE_BYTES]
        print_suites(results.by_suite(), large)
        print_behind(large)
    if results.batches:
        print_batches(results.batches)


if __name__ == "__main__":
    main()
