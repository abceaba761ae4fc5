#include "planner/host/cost.h"

#define RETT_EVENT(name, ...) [RETT_EVENT_##name] = {__VA_ARGS__},
const float rett_weights[RETT_FETCHING_COUNT][RETT_EVENTS][RETT_LEVELS] = {
    [RETT_FETCH_SPREAD] =
        {
#include "planner/host/weights_spread.def"
        },
    [RETT_FETCH_IN_ORDER] =
        {
#include "planner/host/weights.def"
        },
};
#undef RETT_EVENT

void rett_count_turning(rett_tally *tally, rett_mover mover, rett_isa isa, int size,
                        float vectors) {
  const float lanes = vectors * (float)(1 << isa);
  const int zips = __builtin_ctz(RETT_PIECE / size);
  COUNT(ZIP, mover == RETT_HALF_LANE ? vectors * (float)(zips - 1) / 2 : vectors * (float)zips);
  COUNT(VECTOR, mover >= RETT_SQUARE ? 2 * vectors : vectors);
  COUNT(LANE_LOAD, mover == RETT_WIDE_STORE ? lanes : 0);
  COUNT(LANE_STORE, mover == RETT_WIDE_LOAD ? lanes : 0);
  COUNT(DEAL, mover >= RETT_SQUARE ? vectors * (float)isa : 0);
  COUNT(HALFWAY, mover == RETT_TWO_PASS ? vectors : 0);
}

void rett_count_fetching(rett_tally *tally, const rett_lattice *starts, int64_t runs,
                         int64_t run_bytes) {
  const float bytes = (float)(runs * run_bytes);
  const float lines = bytes / RETT_LINE;
  COUNT(STRETCH, runs * rett_steps(run_bytes + RETT_LINE - 1, RETT_STRETCH));
  COUNT(LARGE_BLOCK, lines * bytes / (float)tally->tensor->cpu->private_cache);
  COUNT(CROWDED_BLOCK, lines * rett_doublings(4 * rett_overload(starts, runs, rett_second_cache)));
}

/* How many times its share of rows the busiest of some paths to memory has. */
static float crowding_of_paths(const rett_lattice *rows, int64_t together, int paths) {
  return rett_overload(rows, together, (rett_store){RETT_LINE, paths, 1}) *
         (float)rett_smaller(together, paths) / (float)together;
}

void rett_count_streaming(rett_tally *tally, const rett_lattice *rows, int64_t together,
                          int64_t open, float row_bytes) {
  const float lines = row_bytes / RETT_LINE;
  const float count = (float)together;
  COUNT(ONE_CHANNEL, count * fmaxf(crowding_of_paths(rows, together, 4) - 2 * lines, 0));
  COUNT(ONE_OF_EIGHT, count * fmaxf(crowding_of_paths(rows, together, 8) - 2 * lines, 0));
  COUNT(FAR_COLUMN, count * rett_doublings(2 * rett_overload(rows, open, rett_second_tlb)));
}

void rett_count_scaling(rett_tally *tally, float rows, int bytes) {
  const int width = RETT_PIECE << tally->tensor->cpu->isa;
  COUNT(SCALE, rows * (float)rett_steps(bytes, width));
  COUNT(SCALE_PART, bytes < width ? rows : 0);
}
