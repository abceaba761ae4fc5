import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[3] / "benchmarks" / "time_python.py"


@pytest.mark.usefixtures("torch")
def test_the_benchmark_reports_each_suite():
    cases = "mine 4 64,32,16 2,0,1\ntiles 8 5,6 1,0\ntiles 1 3,4,5 1,2,0\n"
    command = [sys.executable, SCRIPT, "-", "--device", "cpu"]
    report = subprocess.run(command, input=cases, text=True, capture_output=True, check=True).stdout
    suites = [line.split()[0] for line in report.splitlines()[2:]]
    assert suites == ["tiny", "mine", "tiles", "tiles+out", "all"]
