"""JAX arrays. XLA allocates the results and calls the library on its own stream."""

import functools
from collections.abc import Callable
from typing import Any

import jax
from jax.experimental.buffer_callback import buffer_callback

from librett import _core
from librett._jobs import Job, Scaling, apply_scaling, listed_axes

_Steps = tuple[tuple[tuple[int, ...], Scaling | None], ...]
_BYTE_FILLING_KINDS = "biufc"


def _export(buffer: Any) -> object:
    return buffer.__dlpack__()


@functools.lru_cache(maxsize=256)
def _compiled(steps: _Steps) -> Callable[..., list[jax.Array]]:
    def launch(context: Any, outs: list[Any], *arrays: Any) -> None:
        operands = zip(arrays, outs, steps, strict=True)
        jobs: list[Job] = [(a, axes, out, scaling) for a, out, (axes, scaling) in operands]
        _core.run(jobs, _export, None, lambda _: context.stream)

    def transpose(*arrays: jax.Array) -> Any:
        # These transposes check the axes and give the shapes. XLA drops them, as they are unused.
        results = [a.transpose(axes) for a, (axes, _) in zip(arrays, steps, strict=True)]
        return buffer_callback(launch, results)(*arrays)

    return jax.jit(transpose)


def _is_plain(a: jax.Array) -> bool:
    """Whether this is whole-byte elements in the memory of one device."""
    return (
        not isinstance(a, jax.core.Tracer)
        and a.sharding.num_devices == 1
        and (getattr(a.dtype, "kind", "V") in _BYTE_FILLING_KINDS or a.dtype == jax.dtypes.bfloat16)
    )


def run(jobs: list[Job]) -> list[jax.Array]:
    if any(out is not None for _, _, out, _ in jobs):
        raise TypeError("out is read-only, as all JAX arrays are")
    arrays = [job[0] for job in jobs]
    steps = tuple((listed_axes(axes, a.ndim), scaling) for a, axes, _, scaling in jobs)
    if not all(map(_is_plain, arrays)):
        pairs = zip(arrays, steps, strict=True)
        return [apply_scaling(a.transpose(axes), None, scaling) for a, (axes, scaling) in pairs]
    if _core.gpu_backend is None and arrays[0].device.platform != "cpu":
        raise RuntimeError(f"this build of librett has no backend for {arrays[0].device}")
    return _compiled(steps)(*arrays)
