"""GPU work takes its turn on the framework's current stream."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from librett import transpose, transpose_batch

DELAY_CYCLES = 100_000_000


def test_torch_side_stream_and_freed_input(torch_gpu):
    torch = torch_gpu
    source, stream = torch.rand(300, 500, device="cuda"), torch.cuda.Stream()
    with torch.cuda.stream(stream):
        for _ in range(2):  # the first round loads kernels and fills the pool, which may wait
            torch.cuda.synchronize()
            a = torch.zeros_like(source)
            torch.cuda._sleep(DELAY_CYCLES)
            results = [transpose(a.copy_(source)), *transpose_batch([a, a])]
            pending = not stream.query()
            del a
            torch.zeros_like(source)  # takes the input's memory
            assert all(result.equal(source.T) for result in results)
            del results
    assert pending


def test_torch_graph_capture(torch_gpu):
    torch = torch_gpu
    a, graph = torch.zeros(37, 53, device="cuda"), torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        results = [transpose(a), *transpose_batch([a, a])]
    a.uniform_()
    graph.replay()
    assert all(result.equal(a.T) for result in results)


def test_torch_devices_do_not_mix(torch_gpu):
    on_host, on_gpu = torch_gpu.eye(2), torch_gpu.eye(2, device="cuda:0")
    with pytest.raises(ValueError, match="out is on the host, but the array is on GPU 0"):
        transpose(on_gpu, out=on_host)
    with pytest.raises(ValueError, match="arrays on the host and on GPU 0"):
        transpose_batch([on_host, on_gpu])


def test_torch_pinned_memory_stays_on_the_host(torch_gpu):
    a = torch_gpu.rand(3, 4).pin_memory()
    assert transpose(a).equal(a.T)


def test_torch_device_that_is_not_current(torch_gpu):
    if torch_gpu.cuda.device_count() < 2:
        pytest.skip("needs two GPUs")
    a = torch_gpu.rand(3, 4, device="cuda:1")
    assert transpose(a).equal(a.T)
    assert torch_gpu.cuda.current_device() == 0


def test_cupy_current_stream(cupy, numbers):
    host = numbers((37, 53))
    a, out = cupy.asarray(host), cupy.asarray(np.zeros_like(host.T, order="C"))
    cupy.cuda.Device().synchronize()
    with cupy.cuda.Stream(non_blocking=True) as stream:
        stream.begin_capture()
        transpose(a, out=out)
        graph = stream.end_capture()
        assert not out.get().any()
        graph.launch()
        assert_array_equal(out.get(), host.T)


def test_cupy_managed_memory_and_subclasses(cupy, numbers):
    class Tagged(cupy.ndarray):
        pass

    host = numbers((5, 7))
    with cupy.cuda.using_allocator(cupy.cuda.malloc_managed):
        result = transpose(cupy.asarray(host).view(type=Tagged))
    assert type(result) is Tagged
    assert_array_equal(result.get(), host.T)


def test_cupy_strides_between_elements_are_refused(cupy):
    a = cupy.ndarray((2, 2), np.float32, cupy.cuda.alloc(64), strides=(14, 6))
    with pytest.raises(ValueError, match=r"strides \(14, 6\)"):
        transpose(a)
