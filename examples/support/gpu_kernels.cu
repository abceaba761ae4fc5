#include "examples/support/gpu_kernels.h"

namespace {

constexpr int threads = 256;
constexpr int64_t most_blocks =
    (int64_t{1} << 32) / threads - 1; /* HIP counts threads in 32 bits */

unsigned blocks_for(int64_t items) {
  int64_t blocks = items / threads + 1;
  return static_cast<unsigned>(blocks < most_blocks ? blocks : most_blocks);
}

template <class Body> __global__ void for_each_item(int64_t items, Body body) {
  for (int64_t i = int64_t{blockIdx.x} * threads + threadIdx.x; i < items;
       i += int64_t{gridDim.x} * threads)
    body(i);
}

template <class Body> void launch(int64_t items, Body body, librett_gpuStream_t stream) {
  for_each_item<<<blocks_for(items), threads, 0, stream>>>(items, body);
}

/* Fills when `wrong` is null, and checks otherwise. */
struct Visit {
  char *buffer;
  gpu_counter *wrong;
  struct walk walk;

  template <class Unit> __device__ void visit(walk_place place) const {
    Unit *unit = reinterpret_cast<Unit *>(buffer + place.offset);
    Unit expected = static_cast<Unit>(pattern_at(place.position, walk.effect));
    if (!wrong)
      *unit = expected;
    else if (*unit != expected)
      atomicAdd(wrong, gpu_counter{1});
  }

  __device__ void operator()(int64_t index) const {
    walk_place place = walk_locate(&walk, index);
    if (walk.unit == 8)
      visit<uint64_t>(place);
    else if (walk.unit == 4)
      visit<uint32_t>(place);
    else if (walk.unit == 2)
      visit<uint16_t>(place);
    else
      visit<uint8_t>(place);
  }
};

struct Differ {
  const uint4 *left, *right;
  gpu_counter *different;

  __device__ void operator()(int64_t i) const {
    uint4 a = left[i], b = right[i];
    if ((a.x ^ b.x) | (a.y ^ b.y) | (a.z ^ b.z) | (a.w ^ b.w))
      *different = 1;
  }
};

struct StreamAdd {
  float4 *sum;
  const float4 *term;

  __device__ void operator()(int64_t i) const {
    float4 x = term[i], y = sum[i];
    sum[i] = make_float4(2 * x.x - y.x, 2 * x.y - y.y, 2 * x.z - y.z, 2 * x.w - y.w);
  }
};

__global__ void delay(int64_t cycles) {
  for (int64_t start = clock64(); clock64() - start < cycles;) {
  }
}

__global__ void empty() {}

} // namespace

void launch_fill(char *buffer, const struct walk *walk, librett_gpuStream_t stream) {
  launch(walk->units, Visit{buffer, nullptr, *walk}, stream);
}

void launch_count_wrong(const char *buffer, const struct walk *walk, gpu_counter *wrong,
                        librett_gpuStream_t stream) {
  launch(walk->units, Visit{const_cast<char *>(buffer), wrong, *walk}, stream);
}

void launch_differ(const char *left, const char *right, int64_t bytes, gpu_counter *different,
                   librett_gpuStream_t stream) {
  launch(bytes / 16,
         Differ{reinterpret_cast<const uint4 *>(left), reinterpret_cast<const uint4 *>(right),
                different},
         stream);
}

void launch_stream_add(char *to, const char *from, int64_t bytes, librett_gpuStream_t stream) {
  launch(bytes / 16,
         StreamAdd{reinterpret_cast<float4 *>(to), reinterpret_cast<const float4 *>(from)}, stream);
}

void launch_delay(int64_t cycles, librett_gpuStream_t stream) {
  delay<<<1, 1, 0, stream>>>(cycles);
}

void launch_empty(librett_gpuStream_t stream) {
  empty<<<1, 1, 0, stream>>>();
}
