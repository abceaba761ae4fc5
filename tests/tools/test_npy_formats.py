"""Whatever numpy.save writes comes out as numpy.save would write its transpose."""

import io
import math
import struct
from pathlib import Path

import numpy as np
import pytest

PADDED = np.dtype(
    {"names": ["a", "b"], "formats": ["u1", ">f8"], "offsets": [2, 8], "itemsize": 21}
)
DTYPES = [
    *("?", "i1", "<u2", ">i4", "<i8", "<f2", ">f4", "<f8", "g", "<c8", ">c16", "G"),
    *("S5", "<U3", ">U7", "V3", "V0", "<M8[ns]", ">m8[25s]", "M8", []),
    PADDED,
    np.dtype([("x", "u1"), ("y", "<f8")], align=True),
    [("outer", [("inner", "<i2", (2, 3)), ("text", "U2")], (2,)), ("tail", "?")],
    [("nested", ("<i2", (2,)), (3,))],
    [(("a title, (with) 'marks'", "name"), "<f4"), ((7, "numbered"), "u1")],
    [('it\'s "quoted" \\ ]})', "<i4"), ("O", "u1"), ("descr", "u1")],
    [("température", "<f4")],
    [("温度", "<f4")],
    [(f"field_number_{i}", "u1") for i in range(3000)],
]


def random_array(shape, dtype, seed=0):
    dtype = np.dtype(dtype)
    data = np.random.default_rng(seed).bytes(math.prod(shape) * dtype.itemsize)
    return np.ndarray(shape, dtype, buffer=data)


def saved_transpose(array, axes):
    """The elements move as raw bytes, since NumPy's own copies leave out a struct's padding."""
    raw = np.ndarray(array.shape, f"V{array.itemsize}", array.base)
    moved = raw.transpose(axes)
    file = io.BytesIO()
    np.save(file, np.ndarray(moved.shape, array.dtype, buffer=moved.tobytes()))
    return file.getvalue()


def npy_file(header, data=b"", version=b"\1\0"):
    return b"\x93NUMPY" + version + struct.pack("<H", len(header)) + header.encode() + data


def dict_of(descr="'<f4'", order="False", shape="(2, 3)"):
    return f"{{'descr': {descr}, 'fortran_order': {order}, 'shape': {shape}, }}\n"


@pytest.mark.filterwarnings("ignore:Stored array in format")
@pytest.mark.parametrize("dtype", DTYPES, ids=range(len(DTYPES)))
def test_every_dtype_in_both_orders(transpose, dtype):
    array = random_array((3, 4, 5), dtype)
    expected = saved_transpose(array, (2, 0, 1))
    for source, axes in ((array, "2,0,1"), (array.T, "0,2,1")):
        np.save("in.npy", source)
        transpose.run("in.npy", "out.npy", "--axes", axes)
        assert Path("out.npy").read_bytes() == expected


@pytest.mark.parametrize("shape", [(), (0,), (7,), (3, 0, 2), (1, 1), (1, 2) * 12])
def test_axes_are_reversed_by_default(transpose, shape):
    array = random_array(shape, "<f8")
    np.save("in.npy", array)
    transpose.run("in.npy", "out.npy")
    assert np.load("out.npy").shape == shape[::-1]
    assert np.load("out.npy").tobytes() == array.T.tobytes()


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_format_versions(transpose, version):
    array = random_array((4, 6), ">u2")
    with open("in.npy", "wb") as file:
        np.lib.format.write_array(file, array, version)
    transpose.run("in.npy", "out.npy")
    assert np.array_equal(np.load("out.npy"), array.T)


@pytest.mark.parametrize(
    "header",
    [
        dict_of(descr="[(u'a', '|u1')]", shape="(2L, 3L)"),
        '{"shape":(2,3,),"fortran_order":False,"descr":"u1"}',
    ],
)
def test_headers_of_python_2_and_other_writers(transpose, header):
    Path("in.npy").write_bytes(npy_file(header, b"abcdef"))
    transpose.run("in.npy", "out.npy")
    assert np.load("out.npy").tobytes() == b"adbecf"


@pytest.mark.parametrize("axes", ["2,0,1", "2 0 1", "(2, 0, 1)", "[2,0,1,]", " -1, 0, -2 "])
def test_lists_as_people_type_them(transpose, axes):
    array = random_array((2, 3, 4), "u1")
    np.save("in.npy", array)
    transpose.run("in.npy", "out.npy", "--axes", axes)
    assert np.array_equal(np.load("out.npy"), array.transpose(2, 0, 1))


@pytest.mark.parametrize("seed", range(40))
def test_random_tensors_in_many_pieces(transpose, seed):
    random = np.random.default_rng(seed)
    rank = random.integers(1, 7)
    shape = random.integers(1, 2 * 20000 ** (1 / rank), rank).tolist()
    array = random_array(shape, f"V{random.choice([1, 2, 3, 4, 8, 16, 40])}", seed)
    axes = random.permutation(rank)
    np.save("in.npy", np.asfortranarray(array) if seed % 2 else array)
    memory = 1 + array.nbytes // random.choice([1, 3, 20, 500])
    transpose.run("in.npy", "out.npy", "--axes", axes, "--memory", memory)
    assert Path("out.npy").read_bytes() == saved_transpose(array, axes)


BAD_FILES = [
    (b"", "empty"),
    (b"1,2,3\n4,5,6\n", "not a .npy file"),
    (b"PK\3\4" + bytes(40), "zip archive"),
    (b"\x93NUMPY\1", "truncated"),
    (npy_file(dict_of())[:30], "ends inside its header"),
    (npy_file(dict_of(), bytes(23)), "needs 24 bytes, but only 23"),
    (npy_file(dict_of(), version=b"\4\0"), "version is 4.0"),
    (b"\x93NUMPY\2\0\xff\xff\xff\xff{", "claims 4294967295 bytes"),
    (npy_file(dict_of(shape="(1000000000, 1000000000)")), "truncated"),
    (npy_file(dict_of(shape=f"({2**40}, {2**40}, 0)")), "overflows 64 bits"),
    (npy_file(dict_of(shape=f"({10**30},)")), 'at "100000000'),
    (npy_file(dict_of(shape="(-2, 3)")), 'at "-2, 3'),
    (npy_file(dict_of(shape="(2 3)")), "a comma"),
    (npy_file(dict_of(shape=str((1,) * 65))), "more than 64 axes"),
    (npy_file(dict_of(order="maybe")), "True or False"),
    (npy_file(dict_of(descr="'<q9'")), "dtype '<q9'"),
    (npy_file(dict_of(descr="[('a', " * 5000)), "nested more than"),
    (npy_file(dict_of(descr="'\x1b[2J'")), "dtype '?[2J'"),
    (npy_file("{'descr': '<f4', 'shape': ()}"), "no 'fortran_order'"),
    (npy_file("{'colour': 1}"), "'colour'"),
    (npy_file("{'descr': '<f4"), "closing quote"),
]


@pytest.mark.parametrize(("content", "message"), BAD_FILES, ids=range(len(BAD_FILES)))
def test_bad_files_are_explained(transpose, content, message):
    Path("in.npy").write_bytes(content)
    assert message in transpose.refuse("in.npy", "out.npy")
    assert [path.name for path in Path().iterdir()] == ["in.npy"]


@pytest.mark.parametrize("dtype", [object, [("a", "<f4"), ("b", object)]])
def test_object_arrays_are_refused(transpose, dtype):
    np.save("in.npy", np.zeros((2, 2), dtype))
    assert "Python objects" in transpose.refuse("in.npy", "out.npy")
