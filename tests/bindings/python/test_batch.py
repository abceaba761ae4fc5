import numpy as np
import pytest
from numpy.testing import assert_array_equal

from librett import transpose_batch


def check(framework, results, expected):
    assert isinstance(results, list)
    for result, wanted in zip(results, expected, strict=True):
        assert_array_equal(framework.to_numpy(result), wanted, strict=True)


def test_mixed_shapes_axes_and_dtypes(framework, rng, numbers):
    dtypes = ["uint8", "float16", "float32", "complex128"]
    count = 12 if "jax" in framework.name else 300
    hosts = [numbers(rng.integers(0, 12, rng.integers(5)), dtypes[i % 4]) for i in range(count)]
    axes = [rng.permutation(host.ndim) if i % 5 else None for i, host in enumerate(hosts)]
    results = transpose_batch(map(framework.array, hosts), axes)
    check(framework, results, list(map(np.transpose, hosts, axes)))


@pytest.mark.parametrize("axes", [None, (2, 0, 1), np.array([1, 0, 2])])
def test_shared_arguments(framework, numbers, axes):
    hosts = [numbers((4 + i, 5, 3), "complex64") for i in range(3)]
    results = transpose_batch(map(framework.array, hosts), axes, alpha=2j, conj=True)
    check(framework, results, [2j * np.transpose(host, axes).conj() for host in hosts])


def test_arguments_for_each_array(mutable_framework, numbers):
    x, y, z = (numbers((3, 3), "complex64") for _ in range(3))
    a, b, out = map(mutable_framework.array, (x, y, z))
    results = transpose_batch(
        [a, b], out=[None, out], alpha=[2, 1j], beta=np.array([0, -1.0]), conj=[True, False]
    )
    assert results[1] is out
    check(mutable_framework, results, [2 * x.T.conj(), 1j * y.T - z])


def test_no_arrays():
    assert transpose_batch([]) == []


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"axes": [(1, 0)]}, ValueError, "axes has 1 entries, but there are 2 arrays"),
        ({"alpha": [1, 2, 3]}, ValueError, "alpha has 3 entries"),
        ({"axes": [(1, 0), (0, 0)]}, ValueError, "repeat axis 0\nin item 1 of the batch"),
        ({"alpha": [1, 1j]}, TypeError, "complex 1j to float32\nin item 1 of the batch"),
    ],
)
def test_a_bad_item_stops_them_all(mutable_framework, numbers, arguments, error, message):
    before = [numbers((3, 2)), numbers((3, 2))]
    arrays = [mutable_framework.array(numbers((2, 3))) for _ in before]
    out = list(map(mutable_framework.array, before))
    with pytest.raises(error, match=message):
        transpose_batch(arrays, out=out, **arguments)
    check(mutable_framework, out, before)


def test_items_that_would_race_are_refused(mutable_framework, numbers):
    a, b, c = (mutable_framework.array(numbers((3, 3))) for _ in range(3))
    with pytest.raises(ValueError, match="items 0 and 1 of the batch write the same memory"):
        transpose_batch([a, b], out=[c, c], beta=1)
    with pytest.raises(ValueError, match="item 0 of the batch writes what item 1 reads"):
        transpose_batch([a, b], out=[b, c])


def test_items_may_share_an_input(mutable_framework, numbers):
    host = numbers((3, 4))
    a = mutable_framework.array(host)
    check(mutable_framework, transpose_batch([a, a], [(0, 1), (1, 0)]), [host, host.T])


def test_frameworks_do_not_mix(jax_framework, numbers):
    with pytest.raises(TypeError, match=r"does not go with a numpy\.ndarray\nin item 1"):
        transpose_batch([numbers((2, 2)), jax_framework.array(numbers((2, 2)))])
