"""PyTorch tensors, through DLPack."""

from typing import Any

import torch
from torch import Tensor
from torch.autograd import forward_ad

from librett import _core
from librett._jobs import Job, apply_scaling, listed_axes, make_scaling

_PLAIN_CLASSES = (Tensor, torch.nn.Parameter, type(None))

# PyTorch 2.10 added the exchange API, which reads a tensor without making a capsule.
_reader = getattr(Tensor, "__dlpack_c_exchange_api__", torch.utils.dlpack.to_dlpack)
_current_stream = getattr(torch._C, "_cuda_getCurrentRawStream", None)


def _allocate(a: Tensor, shape: tuple[int, ...]) -> Tensor:
    return a.new_empty(size=shape)  # PyTorch parses the keyword faster than the bare tuple


def _is_watched() -> bool:
    """Whether some tracer or transform has to see every operation, and would miss the library's."""
    return (
        torch.compiler.is_compiling()
        or torch._C._is_tracing()
        or torch._C._len_torch_dispatch_stack() > 0
        or torch._C._are_functorch_transforms_active()
        or forward_ad._current_level >= 0
    )


def _compose(job: Job) -> Tensor:
    a, axes, out, scaling = job
    result: Tensor = apply_scaling(a.permute(listed_axes(axes, a.ndim)), out, scaling)
    if out is None:
        return result.clone(memory_format=torch.contiguous_format)
    if out.shape != result.shape:
        shapes = tuple(out.shape), tuple(result.shape)
        raise ValueError("out has shape {}, but the result has shape {}".format(*shapes))
    return out.copy_(result)


def _fold_lazy_bits(job: Job) -> Job:
    """The same job in terms of stored values, which a view's flags may conjugate or negate."""
    a, axes, out, scaling = job
    alpha, beta, conj = scaling[1:] if scaling else (1, 0, False)
    conj ^= a.is_conj()
    if a.is_neg() != (out is not None and out.is_neg()):
        alpha = -alpha
    if out is not None and out.is_conj():
        alpha, beta, conj = alpha.conjugate(), beta.conjugate(), not conj
    return a, axes, out, make_scaling(a.dtype, alpha, beta, conj)


def _check_exportable(tensor: Tensor) -> None:
    """PyTorch's own refusal is a page of C++ stack frames."""
    for kind in "sparse", "sparse_csr", "nested", "quantized", "meta", "mkldnn":
        if getattr(tensor, f"is_{kind}"):
            raise TypeError(f"a {kind} tensor is no strided array of values") from None


def _launch(jobs: list[Job]) -> list[Tensor]:
    stored_jobs, written = [], []
    for job in jobs:
        a, _, out, _ = job
        lazy = a.is_conj() or a.is_neg()
        if out is not None:
            lazy = lazy or out.is_conj() or out.is_neg()
            written.append(out)
        stored_jobs.append(_fold_lazy_bits(job) if lazy else job)
    try:
        results = _core.run(stored_jobs, _reader, _allocate, _current_stream)
    except (RuntimeError, BufferError):
        for tensor in [job[0] for job in jobs] + written:
            _check_exportable(tensor)
        raise
    if written:  # so that autograd notices if it had saved one of them
        torch.autograd.graph.increment_version(written)
    return results


def _adjoint(gradient: Tensor, axes: Any, scaling: Any) -> Job:
    rank = gradient.ndim
    forward = [axis % rank for axis in listed_axes(axes, rank)]
    if scaling and not scaling.conj:
        scaling = scaling._replace(alpha=scaling.alpha.conjugate())
    return gradient, [forward.index(axis) for axis in range(rank)], None, scaling


class _Transpose(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, jobs: list[Job], *arrays: Tensor) -> tuple[Tensor, ...]:
        results = _launch(jobs)
        context.steps = [(listed_axes(axes, a.ndim), scaling) for a, axes, _, scaling in jobs]
        context.set_materialize_grads(False)
        constant = [out for a, out in zip(arrays, results, strict=True) if not a.requires_grad]
        context.mark_non_differentiable(*constant)
        return tuple(results)

    @staticmethod
    def backward(context: Any, *gradients: Tensor | None) -> tuple[Tensor | None, ...]:
        steps = zip(gradients, context.steps, strict=True)
        jobs = [_adjoint(gradient, *step) for gradient, step in steps if gradient is not None]
        vectorised = any(torch._C._functorch.is_legacy_batchedtensor(job[0]) for job in jobs)
        results = map(_compose, jobs) if vectorised else iter(run(jobs))
        return None, *(None if gradient is None else next(results) for gradient in gradients)


def run(jobs: list[Job]) -> list[Tensor]:
    needs_gradient = has_out = has_subclass = False
    for a, _, out, _ in jobs:
        has_subclass |= type(a) not in _PLAIN_CLASSES or type(out) not in _PLAIN_CLASSES
        needs_gradient |= a.requires_grad
        if out is not None:
            needs_gradient |= out.requires_grad
            has_out = True
    needs_gradient = needs_gradient and torch.is_grad_enabled()
    if needs_gradient and has_out:
        raise RuntimeError(
            "out does not support automatic differentiation, but a tensor requires grad; "
            "leave it out, or use torch.no_grad()"
        )
    if has_subclass or _is_watched():
        return [_compose(job) for job in jobs]
    if needs_gradient:
        return list(_Transpose.apply(jobs, *(job[0] for job in jobs)))
    return _launch(jobs)
