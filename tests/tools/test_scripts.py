"""The scripts that compare librett-bench's figures with the peers'."""

import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT

HEADING = "mode,suite,bytes,extents,permutation,seconds,baseline_seconds,ratio,correct\n"
BENCH = """plain,ttc57,4,"7248,7248","1,0",1,1,0.90,1
plain,ttc57,4,"43408,1216","1,0",1,1,0.90,1
plain,small,8,"34,366","1,0",1,1,0.10,1
batch,tiles,8,"30,40","1,0",0.001,0.006,6,1
"""
FRAMEWORKS = """framework,suite,bytes,extents,permutation,items,seconds,baseline_seconds,ratio
jax,ttc57,4,"43408,1216","1,0",1,1,1,0.5
jax,ttc57,4,"7248,7248","1,0",1,1,1,0.92
pytorch,tiles,8,"30,40","1,0",2000,0.012,1,1
"""


def script(name, *arguments):
    command = [sys.executable, "-B", ROOT / "benchmarks" / name, *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


@pytest.fixture
def inputs():
    Path("bench.csv").write_text(HEADING + BENCH)
    Path("frameworks.csv").write_text(FRAMEWORKS)
    recorded = ROOT / "benchmarks" / "cases" / "peers-h100.tsv"
    return ("bench.csv", "--frameworks", "frameworks.csv", "--recorded", recorded)


def test_compare_lists_the_large_cases_that_are_behind(inputs):
    report = script("compare.py", *inputs).stdout
    assert "1 of 2 cases" in report
    assert "`ttc57 4 7248,7248 1,0`: 0.900 against cuTENSOR's 0.926" in report
    assert "| 0.90 / 0.88 |" in report  # JAX: the better of its two figures on each case
    assert "| tiles | 1000 µs | 6000 µs (6.0x) | 12000 µs (12.0x) |" in report


def test_compare_reads_what_the_benchmark_writes(bench):
    bench.run("-", "--csv", "bench.csv", "--repeats", 1, input="mine 8 40,30 1,0")
    assert "| mine | 1 |" in script("compare.py", "bench.csv").stdout


def test_a_wrong_result_has_no_speed():
    Path("bench.csv").write_text(HEADING + BENCH.replace("0.10,1", "0.10,0"))
    assert "34,366 1,0 is wrong" in script("compare.py", "bench.csv").stderr


def test_plot_names_every_suite_and_peer(inputs):
    pytest.importorskip("matplotlib", minversion="3.7")
    assert script("plot.py", *inputs, "--output", "plot.svg").returncode == 0
    drawing = Path("plot.svg").read_text()
    for label in ("ttc57", "small", "librett", "cuTENSOR", "LibreTT", "PyTorch", "JAX"):
        assert f">{label}</text>" in drawing
