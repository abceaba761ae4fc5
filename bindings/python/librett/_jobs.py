"""The form in which a transpose passes from the public functions to a framework's module."""

import functools
import operator
from collections.abc import Sequence
from numbers import Complex
from typing import Any, NamedTuple, SupportsIndex, TypeAlias

from librett import _core


class Scaling(NamedTuple):
    number_type: int
    alpha: complex
    beta: complex
    conj: bool


Axes: TypeAlias = Sequence[SupportsIndex] | None

# The array, axes, out or None, and the arithmetic or None for a bit-exact transpose.
Job: TypeAlias = tuple[Any, Axes, Any, Scaling | None]

_REAL_KINDS = ("bool", "int", "uint", "float", "bfloat")


@functools.lru_cache(maxsize=64)  # NumPy takes microseconds to name a dtype
def _numpy_name(dtype: Any) -> str:
    return str(dtype.name)


def _name_of(dtype: object) -> str:
    is_pytorch = hasattr(dtype, "is_floating_point")
    return str(dtype).removeprefix("torch.") if is_pytorch else _numpy_name(dtype)


def _scalar(name: str, value: object) -> complex:
    # An array would convert too, but only by waiting for its device and dropping its gradient.
    if not isinstance(value, (float, int, complex, Complex)):
        raise TypeError(f"{name} must be a number, not {type(value).__name__}")
    return complex(value)


def make_scaling(dtype: object, alpha: object, beta: object, conj: bool) -> Scaling | None:
    """Checks the arithmetic against the dtype. None stands for arithmetic that changes nothing."""
    alpha, beta, name = _scalar("alpha", alpha), _scalar("beta", beta), _name_of(dtype)
    real = name.startswith(_REAL_KINDS)
    conj = bool(conj) and not real
    if alpha == 1 and beta == 0 and not conj:
        return None
    if name not in _core.number_types:
        supported = ", ".join(_core.number_types)
        raise TypeError(f"cannot apply alpha, beta or conj to {name}, only to {supported}")
    if real and (alpha.imag or beta.imag):
        raise TypeError(f"cannot apply the complex {alpha if alpha.imag else beta} to {name}")
    return Scaling(_core.number_types[name], alpha, beta, conj)


def listed_axes(axes: Axes, rank: int) -> tuple[int, ...]:
    return tuple(reversed(range(rank)) if axes is None else map(operator.index, axes))


def apply_scaling(permuted: Any, out: Any, scaling: Scaling | None) -> Any:
    """The arithmetic in a framework's own operations, which its tracers can follow."""
    if scaling is None:
        return permuted
    _, alpha, beta, conj = scaling
    result = permuted.conj() if conj else permuted
    if alpha != 1:
        result = result * (alpha if alpha.imag else alpha.real)
    if beta != 0:
        result = result + out * (beta if beta.imag else beta.real)
    return result
