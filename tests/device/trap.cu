#include "librett/librett.h"

namespace {

__global__ void trap_kernel() {
#ifdef __HIP_PLATFORM_AMD__
  __builtin_trap();
#else
  __trap();
#endif
}

} // namespace

extern "C" void launch_trap() {
  trap_kernel<<<1, 1>>>();
}
