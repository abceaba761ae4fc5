/* The tiled and packed families: the size and layout of a box, and the plan that moves it. */
#ifndef RETT_PLANNER_GPU_BOX_H
#define RETT_PLANNER_GPU_BOX_H

#include "planner/gpu/plan.h"
#include "planner/split.h"

/* Counts named as in rett_box_arguments mean the same. */
typedef struct {
  const rett_runs *runs;
  rett_split split;
  bool packed, accumulates;
  bool columns_first, reads_ahead; /* set after sizing */
  rett_load load;
  int columns, rows, lines, line_bytes;
  int halo_rows, halo_bytes, window;
  int layers, layer_lines;
  int layer_axis; /* -1 with one layer */
  int lanes, groups, slots;
  int in_grain, out_grain; /* the alignment of every row and of every line */
  int64_t boxes_along_columns, boxes_along_rows, blocks;
  int pitch, swizzle_shift;
  struct { /* shared offsets: the staged lines come first */
    int row_entries, row_table, line_table, column_table, old_values, bytes;
  } memory;
} rett_box;

/* The runs that every box of this task is cut from. */
void rett_box_runs(const rett_task *task, rett_runs *runs);

/* Splits the runs as a recipe says. */
void rett_box_split(const rett_runs *runs, const rett_recipe *recipe, rett_box *box);

/* Sizes a box that has been split. False if no kernel can move it. */
bool rett_box_size(const rett_task *task, const rett_recipe *recipe, rett_box *box);

/* Picks the swizzle of a sized box, and returns how many times over its worst bank is used. */
float rett_box_avoid_conflicts(rett_box *box);

/* Whether the blocks differ along this axis, and no box has two steps of it. */
static inline bool rett_box_walks(const rett_box *box, int axis) {
  return axis >= box->split.out.axes && !(box->split.in_mask >> axis & 1) &&
         axis != box->layer_axis;
}

static inline int rett_box_kind(const rett_box *box) {
  return (box->packed ? RETT_KIND_PACKED : RETT_KIND_TILED) + (int)box->load;
}

/* The axes that lead from a row or a column of a packed box to shared memory, by their `out`. The
 * last has no extent. Each returns how many it listed. */
int rett_box_row_stage(const rett_box *box, rett_axis *axes);
int rett_box_column_stage(const rett_box *box, rett_axis *axes);

/* The grid, from its fastest axis. A count of one box has no axis, and its place is -1. */
typedef struct {
  int rank, column_place, row_place;
  rett_axis axes[RETT_MAX_RANK + 2];
} rett_box_grid;

void rett_box_grid_of(const rett_box *box, rett_box_grid *grid);

/* Returns the bytes of the plan that are in use. */
size_t rett_build_box(const rett_task *task, const rett_box *box, rett_gpu_plan *plan);

#endif
