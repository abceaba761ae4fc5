import importlib.metadata
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import ml_dtypes
import numpy as np
import pytest
from numpy.testing import assert_array_equal

import librett
from librett import transpose


@pytest.mark.parametrize(
    "dtype",
    [
        *(">f8", ">i2", "clongdouble", "datetime64[ns]", "timedelta64[D]", "S3", "U5", "V24"),
        ml_dtypes.bfloat16,
        ml_dtypes.float8_e4m3fn,
        [("id", "u1"), ("when", "M8[s]"), ("position", "f4", 3)],
    ],
)
def test_any_dtype_moves_bit_for_bit(rng, dtype):
    size = np.dtype(dtype).itemsize
    raw = rng.integers(0, 256, (5, 7, size), np.uint8)
    result = transpose(raw.view(dtype)[..., 0])
    assert (result.dtype, result.shape) == (np.dtype(dtype), (7, 5))
    assert result.tobytes() == raw.transpose(1, 0, 2).tobytes()


def test_elements_of_no_bytes():
    assert transpose(np.empty((2, 3), "V0")).shape == (3, 2)


@pytest.mark.parametrize("dtype", [object, [("name", object)], np.dtypes.StringDType()])
def test_references_are_refused(dtype):
    with pytest.raises(TypeError, match="holds references"):
        transpose(np.zeros((2, 3), dtype))


@pytest.mark.parametrize("dtype", ["clongdouble", [("z", "c8")]])
def test_conj_is_never_ignored(dtype):
    with pytest.raises(TypeError, match="cannot apply"):
        transpose(np.zeros((2, 3), dtype), conj=True)


def test_bfloat16_arithmetic(numbers):
    a = numbers((4, 9))
    assert_array_equal(transpose(a.astype(ml_dtypes.bfloat16), alpha=2).astype(a.dtype), 2 * a.T)


def byte_swapped(values):
    return values.astype(values.dtype.newbyteorder())


def unaligned(values):
    return np.ndarray(values.shape, values.dtype, bytearray(b"\0" + values.tobytes()), offset=1)


def field_after(padding):
    def field(values):
        records = np.zeros(values.shape, [("padding", padding), ("value", values.dtype)])
        records["value"] = values
        return records["value"]

    return field


@pytest.mark.parametrize("store", [byte_swapped, unaligned, field_after("u1"), field_after("f8")])
def test_awkward_storage(numbers, store):
    x, y = numbers((5, 6), complex), numbers((6, 5), complex)
    a, out = store(x), store(y)
    assert transpose(a, out=out, alpha=1j, beta=2, conj=True) is out
    assert_array_equal(out, 1j * x.T.conj() + 2 * y)
    assert_array_equal(transpose(a, alpha=3), (3 * x.T).astype(a.dtype), strict=True)
    assert_array_equal(transpose(a[::-1]), x[::-1].T)
    assert_array_equal(transpose(a, out=out), x.T)
    out.flags.writeable = False
    with pytest.raises(ValueError, match="out is read-only"):
        transpose(a, out=out, alpha=2)


def test_writing_a_field_spares_the_others(numbers):
    a, records = numbers((4, 3), "f8"), np.ones((3, 4), "u1, f8, i2")
    transpose(a, out=records["f1"])
    assert_array_equal(records["f1"], a.T)
    assert (records["f0"] == 1).all()
    assert (records["f2"] == 1).all()


def test_broadcast_and_overlapping_inputs(numbers):
    row = numbers(9)
    for a in np.broadcast_to(row, (4, 9)), np.lib.stride_tricks.sliding_window_view(row, 3):
        assert_array_equal(transpose(a), a.T)


def test_out_that_overlaps_itself_is_refused(numbers):
    out = np.lib.stride_tricks.as_strided(numbers(3), (3, 2), (4, 0))
    with pytest.raises(ValueError, match="overlaps itself"):
        transpose(numbers((2, 3)), out=out)


def test_read_only_out_is_refused(numbers):
    with pytest.raises(ValueError, match="out is read-only"):
        transpose(numbers((2, 3)), out=np.frombuffer(bytes(24), np.float32).reshape(3, 2))


@pytest.mark.parametrize("axes", [1, {0, 1}, iter((0, 1))])
def test_axes_must_be_a_sequence(numbers, axes):
    with pytest.raises(TypeError, match="axes must be a sequence"):
        transpose(numbers((2, 3)), axes)


def test_the_highest_rank(rng, numbers):
    a, axes = unaligned(numbers((1,) * 52 + (2,) * 12)), rng.permutation(64)
    assert transpose(a, axes).tobytes() == a.transpose(axes).tobytes()


def test_the_result_is_new_and_contiguous(numbers):
    a = np.asfortranarray(numbers((3, 4)))
    for axes in (0, 1), (1, 0):
        result = transpose(a, axes)
        assert result.flags.c_contiguous
        assert result.flags.owndata
        assert_array_equal(result, a.transpose(axes))


def test_subclasses_keep_their_attributes(numbers):
    class Quantity(np.ndarray):
        def __array_finalize__(self, source):
            self.unit = getattr(source, "unit", None)

    a = numbers((2, 3)).view(Quantity)
    a.unit = "m"
    result = transpose(a)
    assert (type(result), result.unit) == (Quantity, "m")
    assert_array_equal(result, a.T)


def test_masks_are_not_dropped(numbers):
    a = numbers((2, 2))
    for arguments in {"a": np.ma.masked_less(a, 0)}, {"a": a, "out": np.ma.masked_less(a, 0)}:
        with pytest.raises(TypeError, match="mask"):
            transpose(**arguments)


def test_mapped_files(tmp_path, numbers):
    a = numbers((30, 20))
    np.save(tmp_path / "in.npy", a)
    out = np.lib.format.open_memmap(tmp_path / "out.npy", "w+", a.dtype, (20, 30))
    transpose(np.load(tmp_path / "in.npy", mmap_mode="r"), out=out).flush()
    assert_array_equal(np.load(tmp_path / "out.npy"), a.T)


def test_the_gil_is_released():
    a, out = np.zeros((1500, 1500)), np.zeros((1500, 1500))
    gate, ran = threading.Event(), threading.Event()
    other = threading.Thread(target=lambda: (gate.wait(), ran.set()))
    transpose(a, out=out)
    other.start()
    usual_interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # from here on, the other thread runs only if this one lets go
    try:
        gate.set()
        released = any(transpose(a, out=out) is out and ran.is_set() for _ in range(500))
    finally:
        sys.setswitchinterval(usual_interval)
        other.join()
    assert released


def test_threads(numbers):
    arrays = [numbers((i + 1, 40, 7)) for i in range(200)]
    with ThreadPoolExecutor(8) as pool:
        for a, result in zip(arrays, pool.map(transpose, arrays), strict=True):
            assert_array_equal(result, a.T)


def test_a_forked_child_can_transpose(run_python):
    run_python("""
import os, signal, numpy, librett
a = numpy.arange(4e6).reshape(2000, 2000)
librett.transpose(a)
child = os.fork()
signal.alarm(20)
assert (librett.transpose(a) == a.T).all()
assert child == 0 or os.waitpid(child, 0)[1] == 0
""")


def test_importing_brings_in_no_framework(run_python):
    run_python("import sys, librett; assert not {'numpy', 'torch', 'cupy', 'jax'} & {*sys.modules}")


def test_the_version_is_the_library_s():
    assert librett.__version__ == importlib.metadata.version("librett")
