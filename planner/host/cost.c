#include "planner/host/cost.h"

bool rett_worth_fetching(const rett_tensor *tensor, const rett_runs *runs) {
  return tensor->volume > tensor->cpu->private_cache / 2 && runs->count <= 1024;
}

static float mover_cycles(const rett_tile *tile, const rett_moves *moves) {
  const int size = tile->element_bytes;
  const int width = rett_vector_bytes(moves->isa);
  if (moves->mover == RETT_GATHER) {
    const float each = size > 64 ? size / 40.F + 3 : size & (size - 1) ? 1.3F : 0.7F;
    return moves->origins * (8 + moves->along * each);
  }
  if (moves->mover == RETT_SHUFFLE)
    return moves->origins * (2 + moves->shuffle.windows * (moves->isa == RETT_AVX512 ? 1.F : .6F));
  const bool wide_load = moves->mover == RETT_WIDE_LOAD;
  const int side = RETT_PIECE / size;
  const float wide = rett_steps((wide_load ? moves->across : moves->along) * size, width);
  const float lane = rett_steps((wide_load ? moves->along : moves->across), side);
  return moves->origins * wide *
         (6 + lane * (1 + side * (width / 16 * .5F + .3F * __builtin_ctz(side) + .5F)));
}

float rett_host_seconds(const rett_tensor *tensor, const rett_tile *tile, const rett_block *block,
                        const rett_moves *moves, rett_route route) {
  const float lines = tile->bytes / 64.F;
  float work = (40 + mover_cycles(tile, moves)) / lines;
  if (route != RETT_DIRECT)
    work += 1.5F + 5 * 64.F / tile->row_bytes;
  const bool large = tensor->volume > (8 << 20);
  float memory = route == RETT_STREAMED ? 8 + 30 * 64.F / block->chain_bytes : large ? 16 : 4;
  memory += 4 * 64.F / block->in.bytes * 4 + tile->bytes / 8192.F;
  return (work + memory) * tensor->volume / 64 / 3.5e9F;
}
