/* What a plan in strips does. */
#include "planner/host/cost.h"

static void find_lattice(const rett_strip_digit *digits, int rank, bool input,
                         rett_lattice *lattice) {
  rett_empty_lattice(lattice);
  for (int i = 0; i < rank; i++)
    rett_extend_lattice(lattice, input ? digits[i].in : digits[i].out, digits[i].extent);
}

/* Of one block. Rows that follow each other in the input are one run. */
static void count_reading(rett_tally *tally, const rett_strip_plan *plan,
                          const rett_lattice *rows) {
  const int64_t row_bytes = (int64_t)plan->panel_columns * plan->element_bytes;
  int64_t joined = 1;
  float regions = 1;
  int64_t seen = 1;
  for (int i = 0; i < rows->rank && seen < plan->block_rows; seen *= rows->axes[i++].extent) {
    const int64_t extent = rett_smaller(rows->axes[i].extent, rett_steps(plan->block_rows, seen));
    if (rows->axes[i].stride == row_bytes * joined && joined == seen)
      joined *= extent;
    regions *= rett_regions(extent, rows->axes[i].stride);
  }
  const int64_t runs = rett_steps(plan->block_rows, joined);
  COUNT(TABLE, 4 * plan->block_rows);
  COUNT(READ_RUN, runs);
  COUNT(READ_REGION, regions);
  rett_count_fetching(tally, rows, runs, row_bytes * plan->block_rows / runs);
}

/* Of one strip. */
static void count_moving(rett_tally *tally, const rett_strip_plan *plan, const rett_lattice *rows) {
  const int size = plan->element_bytes;
  const int columns = plan->panel_columns;
  const float lines = (float)columns * (float)(plan->strip_rows * size) / RETT_LINE;
  if (plan->mover == RETT_GATHER) {
    COUNT(CARRY, columns);
    return;
  }
  const int wide = (RETT_PIECE << plan->isa) / size;
  const int parts = plan->strip_rows / wide;
  const int side = plan->mover == RETT_SQUARE ? wide : RETT_PIECE / size;
  const int64_t patches = rett_steps(columns, side);
  const float overload = rett_overload(rows, plan->strip_rows, rett_first_cache);
  const int in_squares = plan->mover == RETT_TWO_PASS ? columns / wide * wide : 0;
  const int others = (int)patches * side - in_squares;
  rett_count_turning(tally, RETT_TWO_PASS, plan->isa, size, (float)(in_squares * parts));
  rett_count_turning(tally, plan->mover == RETT_SQUARE ? RETT_SQUARE : RETT_WIDE_STORE, plan->isa,
                     size, (float)(others * parts));
  COUNT(PATCH, patches);
  COUNT(BUFFER_LINE, parts > 1 && plan->band_rows > plan->strip_rows ? others : 0);
  COUNT(LOOP, plan->band_rows > plan->strip_rows ? rett_steps(columns, RETT_TURN) : 1);
  COUNT(EDGE, columns % side);
  COUNT(SCALE, tally->tensor->usage.type != RETT_BYTES ? columns * parts : 0);
  COUNT(CROWDED_READ, lines * rett_doublings(overload));
  COUNT(TALL_LOAD, plan->band_rows > RETT_NEAR_PAGES ? lines : 0);
  COUNT(LOST_LINE, lines * rett_lost_pages(rows, plan->band_rows));
  /* Where a turn leaves lines half read, they must last through the whole band. */
  const int turn = parts > 1 ? side : RETT_TURN;
  const int in_use = turn * size < RETT_LINE ? plan->band_rows : plan->strip_rows;
  const int loads = RETT_LINE / (side * size);
  if (loads > 1)
    COUNT(EVICTED, (float)(loads * others) *
                       rett_evicted(rett_overload(rows, in_use, rett_first_cache) / 2));
}

void rett_count_strips(rett_tally *tally, const rett_strip_plan *plan) {
  const float share = rett_busiest_share(tally->tensor, (float)plan->blocks);
  const float elements = (float)tally->tensor->volume / (float)plan->element_bytes * share;
  const float panels = elements / (float)plan->rows / (float)plan->panel_columns;
  const float columns = (float)plan->panel_columns;
  rett_lattice in;
  rett_lattice out;
  find_lattice(plan->digits, plan->column_rank, false, &out);
  find_lattice(plan->digits + plan->column_rank, plan->row_rank, true, &in);

  tally->repeats = panels;
  COUNT(TABLE, plan->panel_columns < plan->columns ? columns : 0);
  COUNT(SCRAP, plan->ragged ? columns : 0);
  COUNT(EDGE, plan->ragged ? 2 * columns : 0);
  tally->repeats = panels * (float)plan->rows / (float)plan->block_rows;
  count_reading(tally, plan, &in);
  tally->repeats = panels * (float)rett_steps(plan->rows, plan->strip_rows);
  count_moving(tally, plan, &in);
  tally->repeats = panels * (float)plan->rows / (float)plan->band_rows;
  COUNT(TILE, 1);
  const int64_t together = rett_smaller(plan->panel_columns, 64);
  tally->repeats *= columns / (float)together;
  rett_count_streaming(tally, &out, together, plan->panel_columns,
                       (float)(plan->band_rows * plan->element_bytes));
}
