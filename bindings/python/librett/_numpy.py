"""NumPy arrays, through the buffer protocol."""

import sys
from typing import Any, TypeAlias

import numpy as np

from librett import _core
from librett._jobs import Job

_Array: TypeAlias = np.ndarray[Any, Any]


def _allocate(a: _Array, shape: tuple[int, ...]) -> _Array:
    if type(a) is np.ndarray:
        return np.empty(shape, a.dtype)
    return np.empty_like(a, shape=shape, order="C")


def _refuse_masks(*arrays: object) -> None:
    masked_class = getattr(sys.modules.get("numpy.ma"), "MaskedArray", ())
    if any(isinstance(array, masked_class) for array in arrays):
        raise TypeError("a masked array would lose its mask; transpose its data and mask apart")


def _suits_arithmetic(array: _Array) -> bool:
    flags = array.flags
    whole_elements = flags.forc or not any(stride % array.itemsize for stride in array.strides)
    return whole_elements and flags.aligned and array.dtype.isnative


def _native(array: _Array) -> _Array:
    if _suits_arithmetic(array):
        return array
    return array.astype(array.dtype.newbyteorder("="), order="C")


def _run_staged(jobs: list[Job]) -> list[_Array]:
    """Does arithmetic on byte-swapped or unaligned data in temporary copies."""
    staged: list[Job] = []
    for a, axes, out, scaling in jobs:
        if out is not None and not out.flags.writeable:
            raise ValueError("out is read-only")
        if scaling:
            a, out = _native(a), None if out is None else _native(out)
        staged.append((a, axes, out, scaling))
    results = _core.run(staged, None, _allocate, None)
    for index, (a, _, out, _) in enumerate(jobs):
        if out is None:
            results[index] = results[index].astype(a.dtype, copy=False)
        elif out is not results[index]:
            out[...] = results[index]
            results[index] = out
    return results


def run(jobs: list[Job]) -> list[_Array]:
    direct = True
    for a, _, out, scaling in jobs:
        if a.dtype.hasobject:
            raise TypeError(f"dtype {a.dtype} holds references, which cannot be moved as bytes")
        if type(a) is not np.ndarray or (out is not None and type(out) is not np.ndarray):
            _refuse_masks(a, out)
        if scaling and not (_suits_arithmetic(a) and (out is None or _suits_arithmetic(out))):
            direct = False
    return _core.run(jobs, None, _allocate, None) if direct else _run_staged(jobs)
