"""Each framework on each device, behind one way in from NumPy and one way back."""

import os
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pytest

import librett

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


@dataclass
class Framework:
    name: str
    array: Callable
    to_numpy: Callable
    device_of: Callable = lambda a: a.device


def require_gpu(available):
    if not librett.gpu_backend:
        pytest.skip("librett was built without a GPU backend")
    if not available():
        pytest.skip("the framework sees no GPU")


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.fixture
def torch_gpu(torch):
    require_gpu(torch.cuda.is_available)
    return torch


@pytest.fixture
def cupy():
    cupy = pytest.importorskip("cupy")
    require_gpu(cupy.is_available)
    return cupy


@pytest.fixture
def jax():
    jax = pytest.importorskip("jax")
    jax.config.update("jax_enable_x64", True)
    jax.config.update("jax_num_cpu_devices", 2)
    return jax


def load(name, request):
    if name == "numpy":
        return Framework(name, np.array, np.array, lambda _: "cpu")
    if name == "cupy":
        cupy = request.getfixturevalue("cupy")
        return Framework(name, cupy.asarray, cupy.asnumpy)
    if name.startswith("torch"):
        torch = request.getfixturevalue("torch" if name == "torch_cpu" else "torch_gpu")
        device = "cpu" if name == "torch_cpu" else "cuda"
        return Framework(
            name, lambda a: torch.tensor(a, device=device), lambda a: a.numpy(force=True).copy()
        )
    jax = request.getfixturevalue("jax")
    if name == "jax_gpu":
        require_gpu(lambda: jax.default_backend() == "gpu")
    device = jax.devices(name.removeprefix("jax_"))[0]
    return Framework(name, lambda a: jax.device_put(a, device), np.array)


MUTABLE = ["numpy", "torch_cpu", "torch_gpu", "cupy"]
JAX = ["jax_cpu", "jax_gpu"]


def framework_fixture(names):
    @pytest.fixture(params=names)
    def fixture(request):
        return load(request.param, request)

    return fixture


framework = framework_fixture(MUTABLE + JAX)
mutable_framework = framework_fixture(MUTABLE)
torch_framework = framework_fixture(["torch_cpu", "torch_gpu"])
jax_framework = framework_fixture(JAX)


@pytest.fixture
def rng():
    return np.random.default_rng(20270102)


@pytest.fixture
def numbers(rng):
    """Makes arrays of small whole numbers, on which the tests' arithmetic is exact in any dtype."""

    def make(shape, dtype=np.float32):
        values = rng.integers(-9, 10, shape)
        if np.dtype(dtype).kind == "c":
            values = values + 1j * rng.integers(-9, 10, shape)
        return np.asarray(values).astype(dtype)

    return make


@pytest.fixture
def run_python():
    def run(source):
        environment = os.environ | {"OMP_NUM_THREADS": "2"}
        subprocess.run([sys.executable, "-c", source], check=True, timeout=60, env=environment)

    return run
