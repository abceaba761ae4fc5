"""Each numbered example prints what its closing comment says."""

import pytest
from conftest import ROOT, Program


@pytest.mark.parametrize("source", sorted(ROOT.glob("examples/0*.c")), ids=lambda path: path.stem)
def test_example(source):
    example = Program(f"example_{source.stem}")
    if "cuda" in source.stem and (not example.path.exists() or example.attempt().returncode == 77):
        pytest.skip("needs a CUDA build and a GPU")
    expected = source.read_text().split("/* Output:\n")[1].removesuffix("*/\n")
    assert example.run() == expected


def test_second_run_loads_the_tuning():
    example = Program("example_06_tuning")
    assert "measured" in example.attempt().stderr
    assert "loaded" in example.attempt().stderr
