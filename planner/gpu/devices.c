/* GPUs known by their data sheets, for planning on a machine that has none. */
#include "planner/gpu/planner.h"

enum { KIB = 1 << 10, MIB = 1 << 20 };

#define HOPPER                                                                                     \
  .processors = 132, .warp_size = 32, .threads_per_processor = 2048,                               \
  .registers_per_processor = 64 * KIB, .shared_bytes_per_processor = 228 * KIB,                    \
  .shared_bytes_per_block = 48 * KIB, .sector_bytes = 32, .line_bytes = 128, .clock_hz = 1.98e9

#define CDNA                                                                                       \
  .warp_size = 64, .threads_per_processor = 2048, .registers_per_processor = 128 * KIB,            \
  .shared_bytes_per_processor = 64 * KIB, .shared_bytes_per_block = 64 * KIB, .sector_bytes = 64,  \
  .line_bytes = 128

static const rett_described_gpu devices[] = {
    {"H100", {HOPPER, .l2_bytes = 50 * MIB, .memory_bytes_per_second = 3.352e12}},
    {"H200", {HOPPER, .l2_bytes = 60 * MIB, .memory_bytes_per_second = 4.814e12}},
    /* One of the package's two dies, which is what a program sees as a device. */
    {"MI250X",
     {CDNA, .processors = 110, .l2_bytes = 8 * MIB, .clock_hz = 1.7e9,
      .memory_bytes_per_second = 1.638e12}},
    {"MI300X",
     {CDNA, .processors = 304, .l2_bytes = 32 * MIB, .clock_hz = 2.1e9,
      .memory_bytes_per_second = 5.3e12}},
    /* A Radeon RX 7900 XTX, counted in workgroup processors. */
    {"RDNA3",
     {.processors = 48,
      .warp_size = 32,
      .threads_per_processor = 2048,
      .registers_per_processor = 192 * KIB,
      .shared_bytes_per_processor = 128 * KIB,
      .shared_bytes_per_block = 64 * KIB,
      .sector_bytes = 64,
      .line_bytes = 128,
      .l2_bytes = 6 * MIB,
      .clock_hz = 2.5e9,
      .memory_bytes_per_second = 0.96e12}},
};

const rett_described_gpu *rett_described_gpu_at(int index) {
  return index >= 0 && (size_t)index < sizeof devices / sizeof *devices ? &devices[index] : NULL;
}
