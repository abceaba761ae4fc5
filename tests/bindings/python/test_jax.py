import numpy as np
import pytest
from numpy.testing import assert_array_equal

from librett import _core, transpose


def test_the_library_does_the_work(jax_framework, numbers, monkeypatch):
    calls, run = [], _core.run
    monkeypatch.setattr(_core, "run", lambda *arguments: calls.append(run(*arguments)))
    host = numbers((3, 8))
    assert_array_equal(transpose(jax_framework.array(host)), host.T)
    assert len(calls) == 1


def test_out_is_refused(jax_framework, numbers):
    a, out = jax_framework.array(numbers((2, 3))), jax_framework.array(numbers((3, 2)))
    with pytest.raises(TypeError, match="out is read-only"):
        transpose(a, out=out)


@pytest.mark.parametrize("dtype", ["bfloat16", "float8_e4m3fn", "int4"])
def test_narrow_dtypes(jax, jax_framework, numbers, dtype):
    host = numbers((3, 5), int).astype(getattr(jax.numpy, dtype))
    assert_array_equal(np.array(transpose(jax_framework.array(host))), host.T, strict=True)


def test_random_keys(jax):
    keys = jax.random.split(jax.random.key(0), (2, 3))
    assert (transpose(keys) == keys.T).all()


def test_transforms(jax, jax_framework, numbers):
    host, weights = numbers((2, 3, 4)), numbers((4, 2, 3))
    a = jax_framework.array(host)
    assert_array_equal(jax.jit(lambda x: transpose(x, alpha=2))(a), 2 * host.T, strict=True)
    assert_array_equal(jax.jit(lambda x: x.T + transpose(a))(a), 2 * host.T)
    assert_array_equal(jax.vmap(transpose)(a), host.mT)
    gradient = jax.grad(lambda x: (transpose(x, (2, 0, 1), alpha=3) * weights).sum())(a)
    assert_array_equal(gradient, 3 * weights.transpose(1, 2, 0))


def test_sharded_arrays(jax, numbers):
    host = numbers((4, 3))
    sharding = jax.NamedSharding(jax.sharding.Mesh(jax.devices("cpu"), "x"), jax.P("x"))
    result = transpose(jax.device_put(host, sharding))
    assert result.sharding.num_devices == 2
    assert_array_equal(result, host.T)


def test_it_takes_its_turn_among_queued_work(jax_framework, numbers):
    host = numbers((900, 1100))
    a = jax_framework.array(host)
    for _ in range(20):
        a = transpose(a + 1)
    assert_array_equal(a, host + 20)


def test_a_program_may_end_with_calls_queued(jax, run_python):
    run_python("""
import jax, librett
a = jax.numpy.ones((2000, 2000))
for _ in range(30):
    a = librett.transpose(a + 1)
""")
