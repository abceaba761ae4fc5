#include "planner/host/cost.h"

#include <stdlib.h>

enum { PAGE = 4096, WAYS = 8, FIRST_LEVEL = 32768 };

typedef enum {
  LOOP,         /* an inner loop is entered */
  VECTOR,       /* a whole vector is loaded or stored */
  ZIP,          /* two vectors are interleaved */
  LANE_LOAD,    /* a lane is loaded alone */
  LANE_STORE,   /* or stored */
  ELEMENT,      /* the gather makes a move */
  WINDOW,       /* the shuffle loads and permutes a vector */
  CONFLICT,     /* a line in use is evicted, because too many rows share its set */
  CROWDED_LOAD, /* a vector is loaded in a loop over more rows than the first TLB holds pages */
  TILE,         /* a tile is started */
  SPILL,        /* a line of a large tile leaves the first-level cache too soon */
  READ_LINE,    /* a tile reads a line, or part of one */
  READ_ROW,     /* a tile starts an input row */
  READ_RUN,     /* a block starts an input run: page walks, and a prefetcher that overshoots */
  BUFFER_LINE,  /* a line passes through the buffer */
  BUFFER_ROW,   /* a row leaves the buffer */
  WRITE_LINE,   /* a tile writes a line through the caches, or part of one */
  WRITE_ROW,    /* a tile starts an output row in that way */
  WRITE_RUN,    /* a block starts an output run in that way */
  STREAM_LINE,  /* a line is streamed */
  STREAM_RUN,   /* a block starts a streamed run */
  CARRY,        /* a line waits for the next tile */
  CHAIN,        /* streaming starts on new pages */
  SHARED_LINE,  /* a streamed row ends inside a line, which has to be read */
  EVENT_COUNT
} event;

/* Nanoseconds for each event, for a tensor in cache and for one in memory. Fitted by least squares
 * to the times of all candidates on Zen 5. */
static const float nanoseconds[EVENT_COUNT][2] = {
    [LOOP] = {1.15F, 0.36F},        [VECTOR] = {0.14F, 0.16F},      [ZIP] = {0.03F, 0.05F},
    [LANE_LOAD] = {0.15F, 0.14F},   [LANE_STORE] = {0.18F, 0.17F},  [ELEMENT] = {0.22F, 0.21F},
    [WINDOW] = {0.37F, 0.38F},      [CONFLICT] = {0.05F, 0.23F},    [TILE] = {6.24F, 1.22F},
    [SPILL] = {0.16F, 0.48F},       [READ_LINE] = {0.13F, 0.06F},   [READ_ROW] = {0.01F, 0.24F},
    [READ_RUN] = {0.00F, 6.20F},    [BUFFER_LINE] = {0.40F, 0.47F}, [BUFFER_ROW] = {0.52F, 1.25F},
    [WRITE_LINE] = {0.24F, 2.37F},  [WRITE_ROW] = {0.00F, 0.00F},   [WRITE_RUN] = {0.00F, 5.97F},
    [STREAM_LINE] = {1.64F, 0.81F}, [STREAM_RUN] = {0.66F, 0.60F},  [CARRY] = {0.60F, 0.38F},
    [CHAIN] = {0.04F, 0.00F},       [SHARED_LINE] = {6.05F, 9.29F},
};

static float cost(const rett_tensor *tensor, event what, float count) {
  const bool distant = what >= WRITE_LINE ? tensor->distant_output : tensor->distant_input;
  return nanoseconds[what][distant] * count;
}

/* The share of `rows` lines, in use together along the axes of one role, that cannot stay cached.
 */
static float conflicts(const rett_moves *moves, rett_role role, int rows) {
  if (rows <= WAYS)
    return 0;
  int sets = 1;
  for (int i = 0, seen = 1; i < moves->rank && seen < rows; i++) {
    const rett_move_axis *axis = &moves->axes[i];
    if (axis->role != role)
      continue;
    const int64_t stride = role == RETT_ALONG ? axis->in : axis->to;
    const int64_t turn = llabs((stride % PAGE + PAGE + PAGE / 2) % PAGE - PAGE / 2);
    const int64_t period = PAGE / rett_alignment(turn, PAGE);
    const int64_t spread = llabs(stride) < PAGE / 2 ? PAGE : 1 + axis->extent * turn / RETT_LINE;
    const int64_t distinct = period < spread ? period : spread;
    sets *= (int)(distinct < axis->extent ? distinct : axis->extent);
    seen *= axis->extent;
  }
  return sets * WAYS < rows ? 1 - (float)(sets * WAYS) / (float)rows / 2 : 0;
}

static float transpose_cost(const rett_tensor *tensor, int size, const rett_moves *moves) {
  const bool wide_load = moves->mover == RETT_WIDE_LOAD;
  const int wide = rett_vector_bytes(moves->isa) / size;
  const int side = moves->mover == RETT_SQUARE ? wide : RETT_PIECE / size;
  const int64_t loops = moves->origins * rett_steps(wide_load ? moves->across : moves->along, wide);
  const int64_t patches = loops * rett_steps(wide_load ? moves->along : moves->across, side);
  const float vectors = (float)(patches * side);
  const float lanes = vectors * (float)(1 << moves->isa);
  const float common = cost(tensor, LOOP, (float)loops) + cost(tensor, VECTOR, vectors) +
                       cost(tensor, ZIP, vectors * (float)__builtin_ctz(side));
  if (wide_load)
    return common + cost(tensor, LANE_STORE, lanes) +
           cost(tensor, CONFLICT, lanes * conflicts(moves, RETT_ACROSS, wide)) +
           cost(tensor, CROWDED_LOAD, moves->along > 64 ? vectors : 0);
  const float evicted = conflicts(moves, RETT_ALONG, wide);
  if (moves->mover == RETT_WIDE_STORE)
    return common + cost(tensor, LANE_LOAD, lanes) + cost(tensor, CONFLICT, lanes * evicted);
  const int registers = moves->isa == RETT_AVX512 ? 32 : 16;
  return common + cost(tensor, VECTOR, side < registers ? vectors : 3 * vectors) +
         cost(tensor, CONFLICT, moves->isa < RETT_AVX512 ? vectors * evicted : 0);
}

static float gather_cost(const rett_tensor *tensor, int size, const rett_moves *moves) {
  const int width = rett_vector_bytes(moves->isa);
  const float elements = (float)(moves->origins * moves->along);
  const float each = (float)(size > width ? rett_steps(size, width) : size & (size - 1) ? 2 : 1);
  const float evicted = size < RETT_LINE ? conflicts(moves, RETT_ALONG, moves->along) : 0;
  return cost(tensor, LOOP, (float)moves->origins) + cost(tensor, ELEMENT, elements * each) +
         cost(tensor, CONFLICT, elements * evicted);
}

float rett_mover_seconds(const rett_tensor *tensor, const rett_tile *tile,
                         const rett_moves *moves) {
  const float origins = (float)moves->origins;
  float each;
  if (moves->mover == RETT_GATHER)
    each = gather_cost(tensor, tile->element_bytes, moves);
  else if (moves->mover == RETT_SHUFFLE)
    each = cost(tensor, VECTOR, origins) + cost(tensor, LOOP, origins / 4) +
           cost(tensor, WINDOW, origins * (float)moves->shuffle.windows);
  else
    each = transpose_cost(tensor, tile->element_bytes, moves);
  return each * tile->count * 1e-9F;
}

static float read_cost(const rett_tensor *tensor, const rett_tile *tile, const rett_block *block) {
  const float lines = (float)tile->bytes / RETT_LINE;
  const float rows = (float)tile->bytes / (float)tile->in_row_bytes;
  return cost(tensor, TILE, 1) + cost(tensor, SPILL, lines * (float)tile->bytes / FIRST_LEVEL) +
         cost(tensor, READ_LINE, lines + (tensor->ragged_input ? rows : 0)) +
         cost(tensor, READ_ROW, rows) +
         cost(tensor, READ_RUN, (float)block->in.count / (float)block->tiles);
}

float rett_memory_seconds(const rett_tensor *tensor, const rett_tile *tile, const rett_block *block,
                          rett_route route) {
  const float lines = (float)tile->bytes / RETT_LINE;
  const float rows = (float)tile->bytes / (float)tile->row_bytes;
  const float runs = (float)block->out.count / (float)block->tiles;
  const float chains = (float)tile->bytes / (float)block->chain_bytes;
  const bool ragged_chains =
      tensor->usage.out_alignment < RETT_LINE || block->chain_bytes % RETT_LINE;
  const float ragged_rows = ragged_chains || tile->row_bytes % RETT_LINE ? rows : 0;
  float each = read_cost(tensor, tile, block);
  if (route != RETT_DIRECT)
    each += cost(tensor, BUFFER_LINE, lines) + cost(tensor, BUFFER_ROW, rows);
  if (route == RETT_STREAMED)
    each += cost(tensor, STREAM_LINE, lines) + cost(tensor, STREAM_RUN, runs) +
            cost(tensor, CARRY, ragged_rows) + cost(tensor, CHAIN, chains) +
            cost(tensor, SHARED_LINE, ragged_chains ? chains : 0);
  else
    each += cost(tensor, WRITE_LINE, lines + ragged_rows) + cost(tensor, WRITE_ROW, rows) +
            cost(tensor, WRITE_RUN, runs);
  return each * tile->count * 1e-9F;
}
