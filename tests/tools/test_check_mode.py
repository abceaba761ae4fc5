"""librett-transpose --dims, and the options that all programs share."""

import pytest
from conftest import Program


@pytest.mark.parametrize(
    ("dims", "perm", "size", "elements"),
    [
        ("3,3,3,2,4", "1,3,0,4,2", 8, 216),
        ("(37, 41, 5)", "[1 2 0]", 3, 7585),
        ("300x700", "1 0", 1, 210000),
        ("4,0,2", "2,0,1", 4, 0),
        ("()", "()", 24, 1),
    ],
)
def test_checks_every_element(transpose, dims, perm, size, elements):
    report = transpose.run("--dims", dims, "--perm", perm, "--element-size", size)
    assert f"all {elements} elements are right" in report
    assert "Device: " in report
    assert ("of copy speed" in report) == (elements > 0)


def test_explain_ranks_the_chosen_plan_first(transpose):
    lines = transpose.run("--dims", "200,300", "--explain").splitlines()
    table = [line.split(maxsplit=3) for line in lines if line[:4].strip().isdigit()]
    assert table[0][3] in lines[1]
    predicted = [float(row[2]) for row in table]
    assert predicted == sorted(predicted)


def test_auto_says_when_it_uses_the_host(transpose):
    has_gpu = transpose.attempt("--dims", "4,4", "--backend", "gpu").returncode == 0
    assert ("using the host" in transpose.attempt("--dims", "4,4").stderr) != has_gpu


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "give an input and an output"),
        ("--dims 4,5 --perm 1,1", "axis 1 twice"),
        ("--dims 4,5 --perm 1,2", "axis 2, but the axes are 0 to 1"),
        ("--dims 4,5 --perm 0", "names 1 axes"),
        ("--dims 4,-5", "extent 1 is -5"),
        ("--dims 4,,5", "found ',5'"),
        ("--dims 4.5,5", "found '4.5,5'"),
        ("--dims 99999999999999999999", "does not fit in 64 bits"),
        ("--dims 4294967296,4294967296", "overflows 64 bits"),
        ("--dims 1000000,1000000,1000", "do not fit in memory"),
        ("--dims " + "1," * 65, "more than 64"),
        ("--dims 4 5", "'5' is left over"),
        ("--dims 4 --element-size 0", "element size is '0'"),
        ("--dims 4 --backend tpu", "'tpu'"),
        ("--dims 4 --axes 0", "--axes is for files"),
        ("a.npy b.npy --perm 0", "a file takes --axes"),
        ("a.npy b.npy --memory lots", "'lots'"),
        ("--frobnicate", "--help"),
    ],
)
def test_bad_arguments_are_named(transpose, arguments, message):
    assert message in transpose.refuse(*arguments.split())


@pytest.mark.parametrize("name", ["librett-transpose", "librett-bench", "librett-plan-bench"])
def test_help_and_version(name):
    assert Program(name).run("--help").startswith(f"Usage: {name}")
    assert Program(name).run("--version").split()[0] == name
