"""librett-bench and librett-plan-bench. No test depends on how fast anything runs."""

import csv
import math
import statistics
from collections import Counter
from pathlib import Path

import pytest
from conftest import ROOT, Program

SPEED = ROOT / "benchmarks" / "cases" / "speed.txt"
CLEAN = "mine 8 40,30,20 2,0,1\nother 4 70,90 1,0\n"
MODES = (
    "plain,candidates,scale,conjugate,accumulate,accumulate-all,"
    "read-block,write-block,batch,measured"
)


def sizes_by_suite(listing):
    sizes = {}
    for suite, element, extents, _ in map(str.split, listing.splitlines()):
        size = int(element) * math.prod(map(int, extents.split(",")))
        sizes.setdefault(suite, []).append(size)
    return sizes


def read_rows():
    with open("out.csv", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("seed", [1, 2, 77])
def test_a_seed_gives_fresh_cases_of_the_same_sizes(bench, seed):
    fixed = bench.run(SPEED, "--print-cases")
    fresh = bench.run("--seed", seed, "--print-cases")
    assert bench.run("-", "--print-cases", input=fresh) == fresh
    assert bench.run("--seed", seed, "--print-cases") == fresh
    assert len(set(fresh.splitlines()) & set(fixed.splitlines())) <= 2
    for suite, sizes in sizes_by_suite(fixed).items():
        drawn = sizes_by_suite(fresh)[suite]
        assert len(drawn) == len(sizes)
        ratio = statistics.median(drawn) / statistics.median(sizes)
        assert 0.3 < ratio < 3 if suite == "small" else 0.85 < ratio < 1.15


def test_batch_and_sweep_suites(bench):
    sizes = sizes_by_suite(bench.run("--suite", "tiles,images,sweep", "--print-cases"))
    assert (len(sizes["tiles"]), len(sizes["images"])) == (2000, 256)
    assert 4096 <= min(sizes["tiles"]) < max(sizes["tiles"]) <= 65536
    assert (min(sizes["sweep-matrix"]), max(sizes["sweep-matrix"])) == (1 << 10, 16 << 30)


@pytest.mark.parametrize(
    "typed",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(" ", "\t").rstrip(),
        CLEAN.replace(" ", ";"),
        CLEAN.replace(" ", "\u00a0"),
        CLEAN.replace(",", ", "),
        "# mine\n\nsuite bytes extents permutation\n" + CLEAN.replace("\n", "  # why\n\n"),
        '  mine  8  (40 30 20)  [2, 0, 1]\n"other" "4" "70 90" "1,0"\n',
    ],
)
def test_case_files_as_people_save_them(bench, typed):
    Path("cases.txt").write_bytes(typed.encode())
    assert bench.run("cases.txt", "--print-cases") == CLEAN


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.encode("utf-16"), "UTF-16"),
        (b"# nothing\n", "no cases"),
        (b"\r\nmine 8 40 30 1 0\r\n", "cases.txt:2: found 6 fields"),
        (b"mine eight 4,3 1,0", "cases.txt:1: the element size is 'eight'"),
        (b"mine 8 4,3,2 1,0", "names 2 axes"),
        (b"mine 8 4,0 1,0", "nothing to time"),
    ],
)
def test_bad_case_files_are_explained(bench, content, message):
    Path("cases.txt").write_bytes(content)
    assert message in bench.refuse("cases.txt")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--suite small,huge", "suite 'huge'; the suites are: ttc57"),
        ("--mode plain,quick", "'plain,quick'"),
        ("--seed 3 cases.txt", "second source"),
        ("--max-size 1", "no case is left"),
        ("--csv missing/out.csv", "missing/out.csv"),
    ],
)
def test_bad_options_are_named(bench, arguments, message):
    assert message in bench.refuse(*arguments.split())


@pytest.mark.parametrize("offset", [0, 1])
def test_every_mode_is_checked_and_reported(bench, offset):
    cases = "".join(f"all {size} 260,3,257 2,0,1\n" for size in (1, 2, 3, 4, 8, 16))
    options = f"--mode {MODES} --candidates 2 --repeats 1 --csv out.csv"
    offsets = ("--input-offset", offset, "--output-offset", 3 * offset)
    summary = bench.run("-", *options.split(), *offsets, input=cases)
    rows = read_rows()
    counts = Counter(row["mode"] for row in rows if row["candidate"] == "0")
    assert [counts[mode] for mode in MODES.split(",")] == [6, 6, 4, 2, 4, 4, 6, 6, 1, 6]
    assert {row["correct"] for row in rows} == {"1"}
    assert "regret mean" in summary
    ratios = [float(row["ratio"]) for row in rows if row["mode"] == "plain"]
    line = next(line for line in summary.splitlines() if line.startswith("plain"))
    expected = [statistics.geometric_mean(ratios), min(ratios)]
    assert list(map(float, line.split()[3:5])) == pytest.approx(expected, rel=0.05, abs=0.001)


@pytest.mark.parametrize("mode", MODES.split(","))
def test_one_wrong_byte_is_caught(mode):
    options = f"--backend host --mode {mode} --candidates 2 --repeats 1 --csv out.csv"
    message = Program("test_bench_with_a_fault").refuse("-", *options.split(), input=CLEAN)
    assert "WRONG RESULT" in message
    assert {row["correct"] for row in read_rows()} == {"0"}


def test_plan_bench_on_a_described_device(plan_bench):
    device = plan_bench.run("--device", "list").splitlines()[0]
    report = plan_bench.run("--device", device, "--calls", 1000, "--threads", 2)
    assert f"described device, {device}" in report
    hits = {line.split()[0]: line.split()[-1] for line in report.splitlines() if "shape:" in line}
    assert hits == {"new": "0.0%", "cached": "100.0%"}


def test_plan_bench_times_the_whole_call(plan_bench):
    report = plan_bench.run("-", "--backend", "host", "--calls", 1000, input="small 8 30,20 1,0")
    assert "Plan + execute + destroy on the small suite" in report
