import itertools

import pytest

from librett import transpose, transpose_batch

pytestmark = pytest.mark.filterwarnings("ignore:.*torch.jit")


@pytest.fixture
def tensor(torch_framework, numbers):
    return lambda shape, dtype="float64": torch_framework.array(numbers(shape, dtype))


def test_narrow_dtypes(torch, tensor):
    a = tensor((5, 9)).to(torch.bfloat16)
    assert transpose(a, alpha=2).equal(2 * a.T)
    codes = tensor((5, 9), "uint8")
    result = transpose(codes.view(torch.float8_e4m3fn))
    assert result.dtype == torch.float8_e4m3fn
    assert result.view(torch.uint8).equal(codes.T)


def test_expanded_and_channels_last(torch, tensor):
    images = tensor((2, 3, 4, 5)).contiguous(memory_format=torch.channels_last)
    for a in images, images[:1].expand(6, -1, -1, -1):
        result = transpose(a, (0, 1, 3, 2))
        assert result.is_contiguous()
        assert result.equal(a.permute(0, 1, 3, 2))


def test_the_conj_bit(tensor):
    for flip_a, flip_out, conj in itertools.product([False, True], repeat=3):
        a, out = tensor((3, 4), "complex64"), tensor((4, 3), "complex64")
        a, out = a.conj() if flip_a else a, out.conj() if flip_out else out
        permuted = a.T.conj() if conj else a.T
        expected = (1 + 2j) * permuted + 3j * out
        assert transpose(a, out=out, alpha=1 + 2j, beta=3j, conj=conj).equal(expected)
        assert transpose(a, conj=conj).equal(permuted)
        assert transpose(a, out=out, conj=conj).equal(permuted)


def test_the_neg_bit(tensor):
    for flip_a, flip_out in itertools.product([False, True], repeat=2):
        a, out = tensor((3, 4), "complex64"), tensor((4, 3), "complex64")
        a, out = (a.conj() if flip_a else a).imag, (out.conj() if flip_out else out).imag
        assert (a.is_neg(), out.is_neg()) == (flip_a, flip_out)
        expected = a.T + 2 * out
        assert transpose(a, out=out, beta=2).equal(expected)
        assert transpose(a).equal(a.T)


@pytest.mark.parametrize(
    ("dtype", "alpha", "conj"),
    [("float64", 1, False), ("complex128", 2 - 1j, False), ("complex128", 2 - 1j, True)],
)
def test_gradients(torch, tensor, dtype, alpha, conj):
    def function(a):
        return transpose(a, (1, -1, 0), alpha=alpha, conj=conj)

    a = tensor((2, 3, 2), dtype).requires_grad_()
    assert torch.autograd.gradcheck(function, a, check_forward_ad=True, check_batched_grad=True)
    assert torch.autograd.gradgradcheck(function, a)


def test_gradients_of_a_batch(torch, tensor):
    used, unused = torch.nn.Parameter(tensor((2, 3))), tensor((4, 2)).requires_grad_()
    results = transpose_batch([tensor((2, 2)), unused, tensor((2, 2), "int32"), used])
    assert [result.requires_grad for result in results] == [False, True, False, True]
    weights = tensor((3, 2))
    results[3].mul_(weights).sum().backward()
    assert used.grad.equal(weights.T)
    assert unused.grad is None


def test_out_does_not_drop_a_gradient(torch, tensor):
    for which in range(2):
        a, out = operands = tensor((2, 3)), tensor((3, 2))
        operands[which].requires_grad_()
        with pytest.raises(RuntimeError, match="requires grad"):
            transpose(a, out=out)
        with torch.no_grad():
            assert transpose(a, out=out).equal(a.T)


def test_autograd_notices_that_out_changed(tensor):
    weights, saved = tensor((3, 2)).requires_grad_(), tensor((3, 2))
    loss = (weights * saved).sum()
    transpose(tensor((2, 3)), out=saved)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_inference_mode(torch, tensor):
    with torch.inference_mode():
        a = tensor((2, 3))
        assert transpose(a, out=tensor((3, 2))).equal(a.T)


@pytest.mark.parametrize("tracer", ["jit", "make_fx", "compile"])
def test_tracers_record_the_transpose(torch, numbers, tracer, monkeypatch):
    monkeypatch.setattr("librett._runners", {})  # as in a program's first call

    def function(a):
        return transpose(a, (2, 0, 1), alpha=2)

    example, a = (torch.tensor(numbers((2, 3, 4))) for _ in range(2))
    if tracer == "jit":
        traced = torch.jit.trace(function, example)
    elif tracer == "make_fx":
        traced = pytest.importorskip("torch.fx.experimental.proxy_tensor").make_fx(function)(
            example
        )
    else:
        traced = torch.compile(function, backend="eager", fullgraph=True)
    assert traced(a).equal(2 * a.permute(2, 0, 1))


def test_function_transforms(torch, tensor):
    a, weights = tensor((2, 3, 4)), tensor((4, 3, 2))
    assert torch.vmap(transpose)(a).equal(a.mT)
    assert torch.func.grad(lambda x: (transpose(x) * weights).sum())(a).equal(transpose(weights))


def test_subclasses_keep_their_class(torch, tensor):
    class Tagged(torch.Tensor):
        pass

    a = tensor((2, 3)).as_subclass(Tagged)
    assert type(transpose(a)) is Tagged
    assert transpose(a).is_contiguous()
    assert transpose(a, out=tensor((3, 2)), alpha=2).equal(2 * a.T)
    with pytest.raises(ValueError, match=r"out has shape \(1, 3, 2\)"):
        transpose(a, out=tensor((1, 3, 2)))


def test_tensors_without_strided_memory_are_refused(torch):
    with pytest.raises(TypeError, match="a sparse tensor"):
        transpose(torch.eye(3).to_sparse())
    with pytest.raises(TypeError, match="a meta tensor"):
        transpose(torch.eye(3), out=torch.eye(3, device="meta"))


def test_capsules_serve_where_there_is_no_exchange_api(torch, tensor, monkeypatch):
    monkeypatch.setattr("librett._torch._reader", torch.utils.dlpack.to_dlpack)
    a = tensor((4, 6), "complex64").requires_grad_()[::2].conj()
    assert transpose(a).equal(a.T)
