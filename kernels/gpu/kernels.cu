/* The kernels as CUDA and HIP launch them. */
#include "kernels/gpu/catalogue.cuh"

namespace rett {

template <class Kernel, int Phase = 0>
RETT_INLINE void run_phases(const Thread &thread, const rett_operands &operands,
                            const typename Kernel::Arguments &arguments) {
  Kernel::template phase<Phase>(thread, operands, arguments);
  if constexpr (Phase + 1 < Kernel::phases) {
    __syncthreads();
    run_phases<Kernel, Phase + 1>(thread, operands, arguments);
  }
}

template <class Kernel>
__global__ void RETT_LAUNCH_BOUNDS(RETT_GPU_THREADS, Kernel::resident_blocks)
    transpose(RETT_BY_VALUE rett_operands operands,
              RETT_BY_VALUE typename Kernel::Arguments arguments) {
  extern __shared__ Vector shared[];
  run_phases<Kernel>(
      {arguments.skipped_blocks + blockIdx.x, threadIdx.x, reinterpret_cast<char *>(shared)},
      operands, arguments);
}

template <class Kernel> struct Address {
  static const void *get() {
    return reinterpret_cast<const void *>(&transpose<Kernel>);
  }
};

} // namespace rett

const void *rett_gpu_kernel(int kernel) {
  return rett::find_kernel<rett::Address, const void *>(kernel);
}
