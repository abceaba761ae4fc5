#include "planner/host/cost.h"

#include <math.h>
#include <stdlib.h>

/* The first-level cache and TLB of current cores, at their smallest. */
enum { PAGE = 4096, WAYS = 8, FIRST_LEVEL = 32768, NEAR_PAGES = 64 };

enum { IN_PRIVATE_CACHE, IN_SHARED_CACHE, IN_MEMORY, LEVEL_COUNT };

typedef enum {
  LOOP,           /* an inner loop is entered */
  VECTOR,         /* a whole vector is loaded or stored */
  ZIP,            /* two vectors are interleaved */
  DEAL,           /* the lanes of two vectors are dealt out */
  LANE_LOAD,      /* a lane is loaded alone */
  LANE_STORE,     /* or stored */
  SPLIT_LOAD,     /* a vector is loaded from two lines */
  SPLIT_STORE,    /* or stored to two */
  ELEMENT,        /* the gather makes a move */
  WINDOW,         /* the shuffle loads and permutes a vector */
  EVICTED,        /* a line in use is evicted, because too many rows share its set */
  LONG_LOOP_LOAD, /* a vector is loaded in a loop over more rows than the first TLB holds pages */
  TALL_LOAD,      /* or in a square of more rows than a set has ways */
  CROWDED_READ,   /* a line is read among many that share its set */
  CROWDED_RUN,    /* an input run starts among many that share its set */
  TILE,           /* a tile is started */
  SPILL,          /* a line of a large tile leaves the first-level cache too soon */
  READ_LINE,      /* a tile reads a line, or part of one */
  READ_ROW,       /* a tile starts an input row */
  FAR_ROW,        /* and has more rows than the first TLB holds pages */
  READ_RUN,       /* a block starts an input run: page walks, and a prefetcher that overshoots */
  READ_REGION,    /* a block reads through another page table */
  BUFFER_LINE,    /* a line passes through the buffer */
  BUFFER_ROW,     /* a row leaves the buffer */
  WRITE_LINE,     /* a tile writes a line through the caches, or part of one */
  WRITE_ROW,      /* a tile starts an output row in that way */
  CROWDED_ROW,    /* a row leaves the buffer among many that share its sets */
  CROWDED_WRITE,  /* a line is written among many that share its set */
  EVICTED_STORE,  /* a lane is stored to a line that was evicted in use */
  STREAM_LINE,    /* a line is streamed */
  CARRY,          /* a line waits for the next tile */
  CHAIN,          /* streaming starts on new pages */
  SHARED_LINE,    /* a streamed row ends inside a line, which has to be read */
  EVENT_COUNT
} event;

/* Nanoseconds for each event, by where the data is: the output from WRITE_LINE on, and before that
 * the input. Fitted to the times of the candidates of 1,500 generated cases on Zen 5, but for a few
 * in memory, which are set by hand. Work overlaps waiting, so only their sum is a
 * time. A streamed line that could have stayed in cache is charged for being read again, and a line
 * written to memory through the caches for being written back later. */
static const float nanoseconds[EVENT_COUNT][LEVEL_COUNT] = {
    [LOOP] = {1.43F, 1.75F, 1.82F},          [VECTOR] = {0.08F, 0.18F, 0.05F},
    [ZIP] = {0.06F, 0.00F, 0.20F},           [DEAL] = {0.13F, 0.13F, 0.09F},
    [LANE_LOAD] = {0.15F, 0.19F, 0.07F},     [LANE_STORE] = {0.17F, 0.25F, 0.20F},
    [SPLIT_LOAD] = {0.03F, 0.09F, 0.00F},    [SPLIT_STORE] = {0.09F, 0.09F, 0.00F},
    [ELEMENT] = {0.21F, 0.27F, 0.19F},       [WINDOW] = {0.30F, 0.29F, 0.44F},
    [EVICTED] = {0.11F, 0.22F, 0.45F},       [LONG_LOOP_LOAD] = {0.00F, 0.00F, 0.44F},
    [TALL_LOAD] = {0.00F, 0.00F, 0.22F},     [CROWDED_READ] = {0.00F, 0.00F, 0.10F},
    [CROWDED_RUN] = {0.05F, 0.08F, 0.00F},   [TILE] = {10.32F, 8.68F, 1.08F},
    [SPILL] = {0.06F, 0.00F, 0.89F},         [READ_LINE] = {0.08F, 0.10F, 0.00F},
    [READ_ROW] = {0.00F, 0.13F, 0.31F},      [FAR_ROW] = {0.02F, 0.00F, 0.35F},
    [READ_RUN] = {0.14F, 0.00F, 6.06F},      [READ_REGION] = {8.01F, 27.77F, 6.47F},
    [BUFFER_LINE] = {0.42F, 0.23F, 0.18F},   [BUFFER_ROW] = {0.59F, 0.87F, 1.47F},
    [WRITE_LINE] = {0.07F, 0.00F, 3.47F},    [WRITE_ROW] = {0.00F, 0.23F, 2.70F},
    [CROWDED_ROW] = {0.23F, 0.40F, 0.83F},   [CROWDED_WRITE] = {0.60F, 0.57F, 0.69F},
    [EVICTED_STORE] = {2.18F, 1.42F, 3.16F}, [STREAM_LINE] = {1.55F, 0.69F, 0.88F},
    [CARRY] = {0.63F, 0.75F, 0.64F},         [CHAIN] = {2.36F, 5.68F, 6.23F},
    [SHARED_LINE] = {4.80F, 2.31F, 19.47F},
};

static float cost(const rett_tensor *tensor, event what, float count) {
  const bool distant = what >= WRITE_LINE ? tensor->distant_output : tensor->distant_input;
  const int cache =
      tensor->volume > tensor->cpu->private_cache / 2 ? IN_SHARED_CACHE : IN_PRIVATE_CACHE;
  return nanoseconds[what][distant ? IN_MEMORY : cache] * count;
}

/* How many sets `rows` lines fall in, `stride` apart. Rows that come back to nearly the same place
 * in a page, as with extents of 511 or 513, are as slow as those that share a set. */
static int sets_used(int64_t stride, int64_t rows) {
  if (llabs(stride) < RETT_LINE)
    return (int)rows;
  for (int period = 1; period < rows; period *= 2) {
    const int64_t turn = llabs(stride) % PAGE * period % PAGE;
    if (rett_smaller(turn, PAGE - turn) < RETT_PIECE)
      return period;
  }
  return (int)rows;
}

/* How many times over `rows` lines along one run fill the cache sets that they fall in. */
static float overload(const rett_moves *moves, rett_role role, int rows) {
  if (rows <= WAYS)
    return 0;
  int sets = 1;
  const int rank = role == RETT_ALONG ? moves->rank : moves->across_rank;
  for (int i = 0, seen = 1; i < rank && seen < rows; i++) {
    const rett_move_axis *axis = &moves->axes[role == RETT_ALONG ? i : moves->across_order[i]];
    if (axis->role != role)
      continue;
    const int64_t extent = rett_smaller(axis->extent, rett_steps(rows, seen));
    sets *= sets_used(role == RETT_ALONG ? axis->in : axis->to, extent);
    seen *= axis->extent;
  }
  return (float)rows / (float)(sets * WAYS);
}

/* The share of such lines that are evicted while in use. */
static float conflicts(const rett_moves *moves, rett_role role, int rows) {
  const float times = overload(moves, role, rows);
  return times > 1 ? 1 - 0.5F / times : 0;
}

static float crowding(const rett_moves *moves, rett_role role, int rows) {
  const float times = overload(moves, role, rows);
  return times > 1 ? log2f(times) : 0;
}

/* Lines that share a set also wait for each other on their way in. */
static float crowding_cost(const rett_tensor *tensor, int size, const rett_moves *moves, int wide,
                           float vectors) {
  const float lines = (float)(moves->origins * moves->along * moves->across * size) / RETT_LINE;
  const float lanes = vectors * (float)(1 << moves->isa);
  const float crowded = crowding(moves, RETT_ALONG, moves->along);
  const float reads = cost(tensor, CROWDED_READ, lines * crowded) +
                      cost(tensor, CROWDED_RUN, (float)(moves->origins * moves->along) * crowded);
  if (moves->mover == RETT_WIDE_LOAD)
    return reads + cost(tensor, EVICTED_STORE, lanes * conflicts(moves, RETT_ACROSS, wide));
  const float evicted =
      moves->mover == RETT_WIDE_STORE && wide > 2 * WAYS ? conflicts(moves, RETT_ALONG, wide) : 0;
  return reads + cost(tensor, CROWDED_WRITE, lines * crowding(moves, RETT_ACROSS, moves->across)) +
         cost(tensor, EVICTED, lanes * evicted);
}

/* Rows that are not whole vectors apart have most of their vectors in two lines. */
static float splitting_cost(const rett_tensor *tensor, const rett_moves *moves, float vectors) {
  if (moves->across_rank == 0)
    return 0;
  const int width = rett_mover_bytes(moves->mover, moves->isa);
  const float split = vectors * (float)width / RETT_LINE;
  const bool loads = moves->mover != RETT_WIDE_STORE && moves->axes[0].in % width;
  const bool stores =
      moves->mover != RETT_WIDE_LOAD && (moves->axes[moves->across_order[0]].to % width ||
                                         (moves->direct && tensor->usage.out_alignment < width));
  return cost(tensor, SPLIT_LOAD, loads ? split : 0) +
         cost(tensor, SPLIT_STORE, stores ? split : 0);
}

static float transpose_cost(const rett_tensor *tensor, int size, const rett_moves *moves) {
  const bool wide_load = moves->mover == RETT_WIDE_LOAD;
  const int wide = rett_mover_bytes(moves->mover, moves->isa) / size;
  const int side = moves->mover >= RETT_SQUARE ? wide : RETT_PIECE / size;
  const int64_t loops = moves->origins * rett_steps(wide_load ? moves->across : moves->along, wide);
  const int64_t patches = loops * rett_steps(wide_load ? moves->along : moves->across, side);
  const float vectors = (float)(patches * side);
  const float lanes = vectors * (float)(1 << moves->isa);
  const int deals = moves->mover == RETT_SQUARE ? (int)moves->isa : 0;
  const float rounds =
      (float)(__builtin_ctz(side) - deals) / (moves->mover == RETT_HALF_LANE ? 2 : 1);
  const float common =
      cost(tensor, LOOP, (float)loops) + cost(tensor, VECTOR, vectors) +
      cost(tensor, ZIP, vectors * rounds) + cost(tensor, DEAL, vectors * (float)deals) +
      splitting_cost(tensor, moves, vectors) + crowding_cost(tensor, size, moves, wide, vectors);
  if (wide_load)
    return common + cost(tensor, LANE_STORE, lanes) +
           cost(tensor, LONG_LOOP_LOAD, moves->along > NEAR_PAGES ? vectors : 0);
  if (moves->mover == RETT_WIDE_STORE)
    return common + cost(tensor, LANE_LOAD, lanes);
  const bool spills = side >= (moves->isa == RETT_AVX512 ? 32 : 16);
  return common + cost(tensor, VECTOR, spills ? 3 * vectors : vectors) +
         cost(tensor, TALL_LOAD, deals && side > WAYS ? vectors : 0);
}

static float gather_cost(const rett_tensor *tensor, int size, const rett_moves *moves) {
  const int width = rett_mover_bytes(moves->mover, moves->isa);
  const float elements = (float)(moves->origins * moves->along);
  const float each = (float)(size > width                         ? rett_steps(size, width)
                             : moves->direct && size & (size - 1) ? 2
                                                                  : 1);
  const float evicted = size < RETT_LINE ? conflicts(moves, RETT_ALONG, moves->along) : 0;
  return cost(tensor, LOOP, (float)moves->origins) + cost(tensor, ELEMENT, elements * each) +
         cost(tensor, EVICTED, elements * evicted);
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
    each = transpose_cost(tensor, rett_padded(tile->element_bytes), moves);
  return each * tile->count * 1e-9F;
}

static float read_cost(const rett_tensor *tensor, const rett_tile *tile, const rett_block *block) {
  const float lines = (float)tile->bytes / RETT_LINE;
  const float rows = (float)tile->bytes / (float)tile->in_row_bytes;
  return cost(tensor, TILE, 1) + cost(tensor, SPILL, lines * (float)tile->bytes / FIRST_LEVEL) +
         cost(tensor, READ_LINE, lines + (tensor->ragged_input ? rows : 0)) +
         cost(tensor, READ_ROW, rows) +
         cost(tensor, FAR_ROW, rows > NEAR_PAGES ? rows - NEAR_PAGES : 0) +
         cost(tensor, READ_REGION, block->in.regions / (float)block->tiles) +
         cost(tensor, READ_RUN, (float)block->in.count / (float)block->tiles);
}

/* As crowding, for the rows that leave the buffer. */
static float row_crowding(const rett_tensor *tensor, const rett_tile *tile) {
  float times = 1.0F / WAYS;
  for (int i = 0; i < tile->rank; i++) {
    const int axis = tile->in_buffer[i];
    if (axis >= tile->row_axes)
      times *= (float)tile->extents[axis] /
               (float)sets_used(tensor->axes[axis].out, tile->extents[axis]);
  }
  return times > 1 ? log2f(times) : 0;
}

float rett_memory_seconds(const rett_tensor *tensor, const rett_tile *tile, const rett_block *block,
                          rett_route route) {
  const float lines = (float)tile->bytes / RETT_LINE;
  const float rows = (float)tile->bytes / (float)tile->row_bytes;
  const float chains = (float)tile->bytes / (float)block->chain_bytes;
  const bool ragged_chains =
      tensor->usage.out_alignment < RETT_LINE || block->chain_bytes % RETT_LINE;
  const float ragged_rows = ragged_chains || tile->row_bytes % RETT_LINE ? rows : 0;
  float each = read_cost(tensor, tile, block);
  if (route != RETT_DIRECT)
    each += cost(tensor, BUFFER_LINE, lines) + cost(tensor, BUFFER_ROW, rows);
  if (route == RETT_STREAMED)
    each += cost(tensor, STREAM_LINE, lines) + cost(tensor, CARRY, ragged_rows) +
            cost(tensor, CHAIN, chains) + cost(tensor, SHARED_LINE, ragged_chains ? chains : 0);
  else
    each += cost(tensor, WRITE_LINE, lines + ragged_rows) + cost(tensor, WRITE_ROW, rows);
  if (route == RETT_STAGED)
    each += cost(tensor, CROWDED_ROW, rows * row_crowding(tensor, tile));
  return each * tile->count * 1e-9F;
}
