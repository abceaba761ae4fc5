#include "tests/emulator/grid.h"

#include "kernels/gpu/catalogue.cuh"

#include <cstdlib>
#include <cstring>

namespace {

/* Warps run forwards in one block and backwards in the next, so a thread that reads what another
 * writes in the same phase finds it missing in one of them. */
template <class Kernel, int Phase = 0>
void run_phases(rett::Thread thread, uint32_t warp_size, const rett_operands &operands,
                const typename Kernel::Arguments &arguments) {
  const uint32_t reverse = thread.block % 2 ? RETT_GPU_THREADS - warp_size : 0;
  for (uint32_t turn = 0; turn < RETT_GPU_THREADS; turn++) {
    thread.index = turn ^ reverse;
    Kernel::template phase<Phase>(thread, operands, arguments);
  }
  if constexpr (Phase + 1 < Kernel::phases)
    run_phases<Kernel, Phase + 1>(thread, warp_size, operands, arguments);
}

using Grid = void (*)(const rett_gpu_launch &, uint32_t warp_size, char *shared);

template <class Kernel> struct Emulated {
  static void run(const rett_gpu_launch &launch, uint32_t warp_size, char *shared) {
    const auto arguments = *static_cast<const typename Kernel::Arguments *>(launch.arguments);
    for (uint32_t block = 0; block < launch.blocks; block++) {
      if (launch.shared_bytes > 0)
        std::memset(shared, 0x5a, launch.shared_bytes); /* no block inherits another's */
      run_phases<Kernel>({arguments.skipped_blocks + block, 0, shared}, warp_size, *launch.operands,
                         arguments);
    }
  }
  static Grid get() {
    return run;
  }
};

} // namespace

bool rett_emulate_grid(const rett_gpu_launch *launch, int warp_size) {
  const Grid grid = rett::find_kernel<Emulated, Grid>(launch->kernel);
  /* Exactly the bytes asked for, so that AddressSanitizer sees any access past them. */
  char *shared = static_cast<char *>(std::malloc(launch->shared_bytes));
  const bool runs = grid != nullptr && (shared != nullptr || launch->shared_bytes == 0);
  if (runs)
    grid(*launch, static_cast<uint32_t>(warp_size), shared);
  std::free(shared);
  return runs;
}
