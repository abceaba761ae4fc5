#include "tests/conformance/sweep.h"

namespace {

constexpr int threads = 256;
constexpr int64_t block_elements = threads * 64;

__global__ void sweep_kernel(const sweep s, unsigned long long *faults) {
  const int64_t first = blockIdx.x * block_elements;
  const int64_t end = first + block_elements;
  const int64_t found = sweep_elements(&s, first + threadIdx.x,
                                       end < s.layout.elements ? end : s.layout.elements, threads);
  if (found)
    atomicAdd(faults, static_cast<unsigned long long>(found));
}

} // namespace

void sweep_on_device(const sweep *s, unsigned long long *faults, librett_gpuStream_t stream) {
  const auto blocks = static_cast<unsigned>(s->layout.elements / block_elements + 1);
  sweep_kernel<<<blocks, threads, 0, stream>>>(*s, faults);
}
