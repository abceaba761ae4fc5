"""Tensor transposes at the speed of a copy, for NumPy, PyTorch, CuPy and JAX arrays."""

import sys
from collections.abc import Callable, Iterable, Sequence
from itertools import repeat
from numbers import Integral, Number
from typing import Any, SupportsIndex, TypeVar

from librett import _core
from librett._jobs import Job, make_scaling

__all__ = ["__version__", "gpu_backend", "transpose", "transpose_batch"]
__version__ = _core.version

gpu_backend = _core.gpu_backend
"""The GPU runtime that this build uses: "CUDA", "HIP" or None."""

_Array = TypeVar("_Array")
_Runner = Callable[[list[Job]], list[Any]]

_runners: dict[type, _Runner] = {}
_ONE, _ZERO = 1, 0


def _is_a(array: object, framework: str, array_class: str) -> bool:
    """Imports no framework: whoever has one of its arrays has imported it already."""
    return isinstance(array, getattr(sys.modules.get(framework), array_class, ()))


def _find_runner(array: object) -> _Runner:
    # Import statements, because torch.compile cannot follow importlib.
    if _is_a(array, "torch", "Tensor"):
        from librett._torch import run
    elif _is_a(array, "numpy", "ndarray"):
        from librett._numpy import run
    elif _is_a(array, "cupy", "ndarray"):
        from librett._cupy import run
    elif _is_a(array, "jax", "Array"):
        from librett._jax import run
    else:
        raise TypeError(f"expected a NumPy, PyTorch, CuPy or JAX array, not {_kind(array)}")
    _runners[type(array)] = run
    return run


def _kind(array: object) -> str:
    return f"{type(array).__module__}.{type(array).__name__}".removeprefix("builtins.")


def _check_kind(runner: _Runner, a: object, other: object, role: str) -> None:
    if (_runners.get(type(other)) or _find_runner(other)) is not runner:
        raise TypeError(f"{role} is a {_kind(other)}, which does not go with a {_kind(a)}")


def _make_job(
    runner: _Runner, a: Any, axes: Any, out: Any, alpha: Any, beta: Any, conj: Any
) -> Job:
    # Identity is the quickest test for the defaults; equal values get the same answer, more slowly.
    plain = alpha is _ONE and beta is _ZERO and conj is False
    scaling = None if plain else make_scaling(a.dtype, alpha, beta, conj)
    if out is not None:
        if type(out) is not type(a):
            _check_kind(runner, a, out, "out")
        if out.dtype != a.dtype:
            raise TypeError(f"out has dtype {out.dtype}, but the array has dtype {a.dtype}")
    elif scaling and scaling.beta:
        raise ValueError(f"beta is {beta}, but there is no out to add to")
    return a, axes, out, scaling


def transpose(
    a: _Array,
    axes: Sequence[SupportsIndex] | None = None,
    *,
    out: _Array | None = None,
    alpha: complex = 1,
    beta: complex = 0,
    conj: bool = False,
) -> _Array:
    """Computes ``alpha * op(a.transpose(axes)) + beta * out`` in one pass over memory.

    Args:
        a: A NumPy, PyTorch, CuPy or JAX array, with any strides.
        axes: As for ``numpy.transpose``: axis i of the result is axis ``axes[i]`` of ``a``.
            Negative axes count from the end, and None reverses them all.
        out: Where to write: an array of the same kind, dtype and device, with any strides, that
            does not overlap ``a``. Not for JAX, whose arrays are immutable.
        alpha: Scales ``a``. Floating-point and complex dtypes only.
        beta: Scales ``out``, which is not read when this is zero.
        conj: Whether ``op`` conjugates. It has no effect on real dtypes.

    Returns:
        ``out``, or else a new C-contiguous array of the kind of ``a``, on its device. GPU work is
        queued on the framework's current stream.

    Raises:
        TypeError: For an unsuitable kind of array, dtype or scalar.
        ValueError: For unsuitable axes, or an ``out`` that cannot take the result.
        RuntimeError: If the GPU cannot be used, or ``out`` would lose a gradient.
    """
    runner = _runners.get(type(a)) or _find_runner(a)
    result: _Array = runner([_make_job(runner, a, axes, out, alpha, beta, conj)])[0]
    return result


def _per_array(name: str, values: Any, count: int, shared: bool) -> Iterable[Any]:
    if shared:
        return repeat(values)
    values = list(values)
    if len(values) != count:
        raise ValueError(f"{name} has {len(values)} entries, but there are {count} arrays")
    return values  # type: ignore[no-any-return]


def _is_single(value: object) -> bool:
    return isinstance(value, Number) or not isinstance(value, Iterable)


def transpose_batch(
    arrays: Iterable[_Array],
    axes: Sequence[SupportsIndex] | Sequence[Sequence[SupportsIndex] | None] | None = None,
    *,
    out: Iterable[_Array | None] | None = None,
    alpha: complex | Iterable[complex] = 1,
    beta: complex | Iterable[complex] = 0,
    conj: bool | Iterable[bool] = False,
) -> list[_Array]:
    """Transposes many arrays in one call, many to a GPU launch, and returns the results.

    The arrays are of one framework and on one device; shapes and dtypes may differ. ``out`` has an
    entry for each array. The other arguments are those of `transpose`, given once for all the
    arrays or once for each.

    The items run in no fixed order, so none may write what another reads or writes. If one is
    invalid, none runs.
    """
    arrays = list(arrays)
    if not arrays:
        return []
    count, first = len(arrays), arrays[0]
    runner = _runners.get(type(first)) or _find_runner(first)
    shared_axes = axes is None or len(axes) == 0 or isinstance(axes[0], Integral)
    items = zip(
        arrays,
        _per_array("axes", axes, count, shared_axes),
        _per_array("out", out, count, out is None),
        _per_array("alpha", alpha, count, _is_single(alpha)),
        _per_array("beta", beta, count, _is_single(beta)),
        _per_array("conj", conj, count, _is_single(conj)),
        strict=False,
    )
    jobs = []
    try:
        for a, its_axes, its_out, its_alpha, its_beta, its_conj in items:
            if type(a) is not type(first):
                _check_kind(runner, first, a, "the array")
            jobs.append(_make_job(runner, a, its_axes, its_out, its_alpha, its_beta, its_conj))
    except (TypeError, ValueError) as error:
        error.add_note(f"in item {len(jobs)} of the batch")
        raise
    return runner(jobs)
