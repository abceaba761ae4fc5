"""What holds for every framework."""

import itertools
import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from librett import transpose

FLOATS = ["float16", "float32", "float64", "complex64", "complex128"]


def check(framework, result, like, expected):
    assert type(result) is type(like)
    assert framework.device_of(result) == framework.device_of(like)
    assert_array_equal(framework.to_numpy(result), expected, strict=True)


@pytest.mark.parametrize("dtype", ["bool", "uint8", "int16", "int32", "int64", *FLOATS])
def test_dtypes(framework, numbers, dtype):
    host = numbers((5, 33, 7), dtype)
    a = framework.array(host)
    check(framework, transpose(a, (2, 0, 1)), a, host.transpose(2, 0, 1))


@pytest.mark.parametrize(
    ("shape", "axes"),
    [
        ((2, 3, 4), None),
        ((2, 3, 4), [-1, 0, -2]),
        ((2, 3, 4), range(3)),
        ((2, 3, 4), np.array([1, 2, 0])),
        ((7,), (0,)),
        ((), None),
        ((), ()),
        ((3, 0, 2), (1, 2, 0)),
        ((1, 5, 1), (2, 1, 0)),
        ((70, 130, 90), (1, 2, 0)),
    ],
)
def test_shapes_and_axes(framework, numbers, shape, axes):
    host = numbers(shape)
    a = framework.array(host)
    check(framework, transpose(a, axes), a, np.transpose(host, axes))


@pytest.mark.parametrize("dtype", FLOATS)
def test_scaling_and_conjugating(framework, numbers, dtype):
    host = numbers((6, 10), dtype)
    a, alpha = framework.array(host), 2 - 3j if "complex" in dtype else -0.5
    check(framework, transpose(a, alpha=alpha, conj=True), a, alpha * host.T.conj())


def test_arithmetic_that_changes_nothing_suits_integers(framework, numbers):
    host = numbers((3, 4), "int32")
    a = framework.array(host)
    check(framework, transpose(a, alpha=np.float64(1), beta=0.0, conj=True), a, host.T)


@pytest.mark.parametrize(
    ("dtype", "arguments", "error", "message"),
    [
        ("float32", {"axes": (0, 1)}, (ValueError, TypeError), r"\(0, 1\)"),
        ("float32", {"axes": (0, 1, 3)}, ValueError, "axis 3 is out of bounds"),
        ("float32", {"axes": (0, 1, -4)}, ValueError, "axis -4 is out of bounds"),
        ("float32", {"axes": (0, 2, -1)}, (ValueError, TypeError), "repeat|isn't a permutation"),
        ("float32", {"axes": (0, 1, 2.0)}, TypeError, "'float' object cannot be interpreted"),
        ("float32", {"alpha": "2"}, TypeError, "alpha must be a number, not str"),
        ("float32", {"alpha": 2j}, TypeError, "complex 2j to float32"),
        ("float32", {"beta": 1}, ValueError, "beta is 1, but there is no out"),
        ("int32", {"alpha": 2}, TypeError, "to int32"),
    ],
)
def test_bad_arguments(framework, numbers, dtype, arguments, error, message):
    with pytest.raises(error, match=message):
        transpose(framework.array(numbers((2, 3, 4), dtype)), **arguments)


def test_an_array_is_no_scalar(framework, numbers):
    with pytest.raises(TypeError, match="alpha must be a number"):
        transpose(framework.array(numbers((2, 3))), alpha=framework.array(numbers(())))


@pytest.mark.parametrize("value", [[[1, 2]], None, 3.0, b"bytes"])
def test_other_objects_are_refused(value):
    with pytest.raises(TypeError, match=f"NumPy, PyTorch, CuPy or JAX.*{type(value).__name__}"):
        transpose(value)


def test_every_permutation(mutable_framework, numbers):
    host = numbers((2, 3, 4, 5))
    a = mutable_framework.array(host)
    for axes in itertools.permutations(range(4)):
        check(mutable_framework, transpose(a, axes), a, host.transpose(axes))


def random_view(rng, shape, steps):
    """The shape of a larger array, and the slices that cut `shape` out of it."""
    steps = [int(rng.choice(steps)) for _ in shape]
    whole = [extent * abs(step) + 2 for extent, step in zip(shape, steps, strict=True)]
    slices = [slice(1, -1, step) if step > 0 else slice(-2, 0, step) for step in steps]
    return whole, tuple(slices)


def test_random_views(mutable_framework, rng, numbers):
    steps = [1, 1, 2, 3] if "torch" in mutable_framework.name else [1, 1, 2, -1, -3]
    for _ in range(150):
        shape = rng.integers(1, 7, rng.integers(1, 5))
        axes, dtype = rng.permutation(len(shape)), rng.choice(FLOATS)
        alpha, beta, conj = [(1, 0, False), (2, 0, True), (-1, 0.5, False)][rng.integers(3)]
        in_shape, in_slices = random_view(rng, shape, steps)
        out_shape, out_slices = random_view(rng, shape[axes], steps)
        host, expected = numbers(in_shape, dtype), numbers(out_shape, dtype)
        a, whole_out = mutable_framework.array(host), mutable_framework.array(expected)
        out = whole_out[out_slices]

        assert transpose(a[in_slices], axes, out=out, alpha=alpha, beta=beta, conj=conj) is out

        permuted = (host.conj() if conj else host)[in_slices].transpose(axes)
        expected[out_slices] = alpha * permuted + beta * expected[out_slices]
        check(mutable_framework, whole_out, a, expected)


def test_out_is_not_read_without_beta(mutable_framework, numbers):
    host = numbers((4, 5))
    out = mutable_framework.array(np.full((5, 4), np.nan, np.float32))
    transpose(mutable_framework.array(host), out=out, alpha=2)
    check(mutable_framework, out, out, 2 * host.T)


@pytest.mark.parametrize(
    ("shape", "dtype", "error", "message"),
    [
        ((2, 3), "float32", ValueError, r"out has shape \(2, 3\).*result has shape \(3, 2\)"),
        ((3, 2, 1), "float32", ValueError, r"out has shape \(3, 2, 1\)"),
        ((3, 2), "int32", TypeError, "out has dtype .*int32, but the array has dtype .*float32"),
    ],
)
def test_unsuitable_out_is_untouched(mutable_framework, numbers, shape, dtype, error, message):
    before = numbers(shape, dtype)
    out = mutable_framework.array(before)
    with pytest.raises(error, match=message):
        transpose(mutable_framework.array(numbers((2, 3))), out=out)
    check(mutable_framework, out, out, before)


def test_out_of_another_kind_is_refused(framework, numbers):
    if framework.name == "numpy":
        out, message = [[0, 0]] * 3, "not list"
    else:
        out, message = numbers((3, 2)), "out is a numpy.ndarray"
    with pytest.raises(TypeError, match=message):
        transpose(framework.array(numbers((2, 3))), out=out)


def test_in_place_is_refused_and_disjoint_blocks_are_not(mutable_framework, numbers):
    host = numbers((4, 8))
    a = mutable_framework.array(host)
    with pytest.raises(ValueError, match="overlaps the input"):
        transpose(a[:, :4], out=a[:, 3:7])
    transpose(a[:, :4], out=a[:, 4:])
    check(mutable_framework, a, a, np.hstack([host[:, :4], host[:, :4].T]))


def test_no_reference_is_leaked(mutable_framework, numbers):
    a, out = (mutable_framework.array(numbers((3, 3))) for _ in range(2))
    axes, bad_axes, control = [1, 0], [1, 1], [0]
    before = [sys.getrefcount(value) for value in (a, out, axes, bad_axes)]
    for _ in range(10):
        transpose(a, axes, out=out, alpha=2)
        with pytest.raises(ValueError, match="repeat"):
            transpose(a, bad_axes, out=out)
    assert [sys.getrefcount(value) for value in (a, out, axes, bad_axes)] == before
    result = transpose(a)
    assert sys.getrefcount(result) == sys.getrefcount(control)
