"""CuPy arrays, through DLPack capsules."""

from typing import Any

import cupy

from librett import _core
from librett._jobs import Job


def _export(array: Any) -> object:
    # DLPack counts strides in elements, and CuPy would round these down.
    if not array.flags.c_contiguous and any(stride % array.itemsize for stride in array.strides):
        raise ValueError(f"strides {array.strides} are no multiples of the itemsize")
    return array.__dlpack__(stream=-1)  # no waiting: the work goes on CuPy's own stream


def _allocate(a: Any, shape: tuple[int, ...]) -> Any:
    if type(a) is cupy.ndarray:
        return cupy.ndarray(shape, a.dtype)
    return cupy.ndarray(shape, a.dtype).view(type=type(a))


def _current_stream(device: int) -> int:
    return int(cupy.cuda.get_current_stream(device).ptr)


def run(jobs: list[Job]) -> list[Any]:
    with jobs[0][0].device:
        return _core.run(jobs, _export, _allocate, _current_stream)
