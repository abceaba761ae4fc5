/* The cost model. It counts what a candidate does, and weights each count by where the data is. */
#ifndef RETT_PLANNER_HOST_COST_H
#define RETT_PLANNER_HOST_COST_H

#include "kernels/host/strip_plan.h"
#include "planner/host/crowding.h"
#include "planner/host/moves.h"

typedef enum {
#define RETT_EVENT(name, ...) RETT_EVENT_##name,
#include "planner/host/weights.def"
#undef RETT_EVENT
  RETT_EVENTS
} rett_event;

extern const float rett_weights[RETT_FETCHING_COUNT][RETT_EVENTS][RETT_LEVELS];

/* A running total. */
typedef struct {
  const rett_tensor *tensor;
  const float (*weights)[RETT_LEVELS];
  rett_level in_level, out_level;
  float repeats; /* of each event that is counted */
  float nanoseconds;
  float (*counts)[RETT_LEVELS]; /* by event, for refitting; or NULL */
} rett_tally;

static inline rett_tally rett_start_tally(const rett_tensor *tensor, rett_route route) {
  const bool streams = route == RETT_STREAMED;
  return (rett_tally){.tensor = tensor,
                      .weights = rett_weights[tensor->cpu->fetching],
                      .in_level = streams ? tensor->stream_level : tensor->in_level,
                      .out_level = streams ? tensor->stream_level : tensor->out_level,
                      .repeats = 1};
}

static inline void rett_count(rett_tally *tally, rett_event event, float count) {
  const rett_level level = event >= RETT_EVENT_WRITE_LINE ? tally->out_level : tally->in_level;
  tally->nanoseconds += tally->weights[event][level] * count * tally->repeats;
  if (tally->counts)
    tally->counts[event][level] += count * tally->repeats;
}

#define COUNT(event, count) rett_count(tally, RETT_EVENT_##event, (float)(count))

/* The share of the work that the busiest thread has. */
static inline float rett_busiest_share(const rett_tensor *tensor, float blocks) {
  const float threads = (float)tensor->threads;
  return blocks > 64 * threads ? 1 / threads : (float)(int)((blocks - 1) / threads + 1) / blocks;
}

/* What every transposing mover does to make `vectors` vectors. */
void rett_count_turning(rett_tally *tally, rett_mover mover, rett_isa isa, int size, float vectors);

void rett_count_scaling(rett_tally *tally, float rows, int bytes);

/* The prefetching of one block. */
void rett_count_fetching(rett_tally *tally, const rett_lattice *starts, int64_t runs,
                         int64_t run_bytes);

/* Streaming a piece of each of `together` rows, while the chains of `open` rows are under way. */
void rett_count_streaming(rett_tally *tally, const rett_lattice *rows, int64_t together,
                          int64_t open, float row_bytes);

/* These two add up to one tile of a plan in tiles. */
void rett_count_walk(rett_tally *tally, const rett_tile *tile, const rett_block *block,
                     rett_route route);
void rett_count_moves(rett_tally *tally, const rett_tile *tile, const rett_moves *moves);

void rett_count_strips(rett_tally *tally, const rett_strip_plan *plan);

#endif
