"""JAX arrays. XLA allocates the results and calls the library on its own stream."""

import atexit
import functools
from collections.abc import Callable
from typing import Any

import jax
from jax.experimental.buffer_callback import buffer_callback

from librett import _core
from librett._jobs import Job, Scaling, apply_scaling, listed_axes

_Steps = tuple[tuple[tuple[int, ...], Scaling | None], ...]
_BYTE_FILLING_KINDS = "biufc"

# An empty result of the latest call on each device, which is ready once all its calls have run.
_markers: dict[Any, jax.Array] = {}


@atexit.register
def _wait_for_calls() -> None:
    """A callback that reached Python while it shut down would abort the process."""
    jax.block_until_ready(list(_markers.values()))


def _export(buffer: Any) -> object:
    return buffer.__dlpack__()


@functools.lru_cache(maxsize=256)
def _compiled(steps: _Steps) -> Callable[..., tuple[list[jax.Array], jax.Array]]:
    def launch(context: Any, results: Any, *arrays: Any) -> None:
        operands = zip(arrays, results[0], steps, strict=True)
        jobs: list[Job] = [(a, axes, out, scaling) for a, out, (axes, scaling) in operands]
        _core.run(jobs, _export, None, lambda _: context.stream)

    def transpose(*arrays: jax.Array) -> Any:
        # These transposes check the axes and give the shapes. XLA drops them, as they are unused.
        outs = [a.transpose(axes) for a, (axes, _) in zip(arrays, steps, strict=True)]
        return buffer_callback(launch, (outs, jax.ShapeDtypeStruct((0,), "uint8")))(*arrays)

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
    if all(map(_is_plain, arrays)):
        device = arrays[0].device
        if _core.gpu_backend is None and device.platform != "cpu":
            raise RuntimeError(f"this build of librett has no backend for {device}")
        results, marker = _compiled(steps)(*arrays)
        if not isinstance(marker, jax.core.Tracer):  # as it is for a constant under jit
            _markers[device] = marker
            return results
    pairs = zip(arrays, steps, strict=True)
    return [apply_scaling(a.transpose(axes), None, scaling) for a, (axes, scaling) in pairs]
