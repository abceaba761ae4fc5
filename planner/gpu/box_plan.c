/* From a sized box to its kernel's arguments. */
#include "planner/gpu/box.h"

#include <string.h>

static bool is_shared(const rett_box *box, int axis) {
  return box->split.shared_mask >> axis & 1;
}

static int64_t out_granules(const rett_box *box) {
  return rett_divide_up(box->split.out.total, box->split.out.granule);
}

int rett_box_row_stage(const rett_box *box, rett_axis *axes) {
  int count = 0;
  for (int axis = 0; axis < box->split.out.core; axis++)
    if (!is_shared(box, axis))
      axes[count++] = (rett_axis){box->runs->axes[axis].extent, 0, box->runs->axes[axis].out};
  axes[count++] = (rett_axis){out_granules(box), 0, box->split.out.granule * box->runs->unit};
  if (box->layers > 1)
    axes[count++] = (rett_axis){0, 0, box->layer_lines * box->pitch};
  return count;
}

int rett_box_column_stage(const rett_box *box, rett_axis *axes) {
  const rett_split *split = &box->split;
  int64_t line_step = box->pitch;
  for (int i = 0; i < split->in.core; i++) {
    const int axis = box->runs->in_order[i];
    const int64_t extent =
        split->cut && axis == split->last_column_axis ? split->cut : box->runs->axes[axis].extent;
    axes[i] = (rett_axis){extent, 0, is_shared(box, axis) ? box->runs->axes[axis].out : line_step};
    if (!is_shared(box, axis))
      line_step *= extent;
  }
  axes[split->in.core] = (rett_axis){0, 0, line_step};
  return split->in.core + 1;
}

static int row_source(const rett_box *box, rett_axis *axes) {
  int count = 0;
  for (int axis = 0; axis < box->split.out.axes; axis++)
    if (!is_shared(box, axis))
      axes[count++] = (rett_axis){box->runs->axes[axis].extent, box->runs->axes[axis].in, 0};
  if (box->split.cut)
    axes[count++] = (rett_axis){out_granules(box), box->columns * box->runs->step, box->columns};
  if (box->layers > 1)
    axes[count++] = (rett_axis){0, box->runs->axes[box->layer_axis].in, 0};
  return count;
}

static int line_target(const rett_box *box, rett_axis *axes) {
  int count = 0;
  for (int i = 0; i < box->split.in.axes; i++) {
    const int axis = box->runs->in_order[i];
    if (!is_shared(box, axis))
      axes[count++] = (rett_axis){box->runs->axes[axis].extent, 0, box->runs->axes[axis].out};
  }
  return count;
}

static int count_boxes(rett_box_grid *grid, rett_axis axis) {
  if (axis.extent == 1)
    return -1;
  grid->axes[grid->rank] = axis;
  return grid->rank++;
}

/* Blocks follow the output, because memory takes scattered reads better than scattered writes. */
void rett_box_grid_of(const rett_box *box, rett_box_grid *grid) {
  const rett_runs *runs = box->runs;
  const rett_split *split = &box->split;
  const rett_axis columns = {box->boxes_along_columns, box->columns * runs->step, 0};
  grid->rank = 0;
  grid->column_place = -1;
  if (box->columns_first)
    grid->column_place = count_boxes(grid, columns);
  const int64_t next_rows =
      box->layers > 1 ? box->layers * runs->axes[box->layer_axis].out : box->line_bytes;
  grid->row_place = count_boxes(grid, (rett_axis){box->boxes_along_rows, 0, next_rows});
  for (int axis = split->out.axes; axis < runs->rank; axis++) {
    if (rett_box_walks(box, axis))
      grid->axes[grid->rank++] = runs->axes[axis];
    else if (axis == split->last_column_axis && grid->column_place < 0)
      grid->column_place = count_boxes(grid, columns);
  }
  if (grid->column_place < 0)
    grid->column_place = count_boxes(grid, columns);
}

/* An empty list gets a digit that goes nowhere. */
static rett_digit_list append_digits(rett_box_arguments *arguments, int *used,
                                     const rett_axis *axes, int count) {
  const rett_digit_list list = {(uint8_t)*used, (uint8_t)(count ? count : 1)};
  arguments->digits[*used] = rett_digit_of(1, 0, 0);
  for (int i = 0; i < count; i++)
    arguments->digits[*used + i] = rett_digit_of(axes[i].extent, axes[i].in, axes[i].out);
  *used += list.count;
  return list;
}

static void list_digits(const rett_box *box, rett_box_arguments *arguments) {
  rett_box_grid grid;
  rett_box_grid_of(box, &grid);
  arguments->column_digit = (uint8_t)grid.column_place;
  arguments->row_digit = (uint8_t)grid.row_place;
  int used = 0;
  rett_axis axes[RETT_MAX_RANK + 1];
  arguments->walk = append_digits(arguments, &used, grid.axes, grid.rank);
  arguments->row_source = append_digits(arguments, &used, axes, row_source(box, axes));
  arguments->line_target = append_digits(arguments, &used, axes, line_target(box, axes));
  if (box->packed) {
    arguments->row_stage = append_digits(arguments, &used, axes, rett_box_row_stage(box, axes));
    arguments->column_stage =
        append_digits(arguments, &used, axes, rett_box_column_stage(box, axes));
  }
}

size_t rett_build_box(const rett_task *task, const rett_box *box, rett_gpu_plan *plan) {
  const rett_split *split = &box->split;
  const size_t size = offsetof(rett_gpu_plan, box) + sizeof plan->box;
  memset(plan, 0, size);
  plan->kind = rett_box_kind(box);
  plan->unit = (int)box->runs->unit;
  plan->arithmetic = task->usage.type != RETT_BYTES;
  plan->blocks = (uint32_t)box->blocks;
  plan->shared_bytes = (uint32_t)box->memory.bytes;

  rett_box_arguments *arguments = &plan->box;
  arguments->all_columns = split->in.total;
  arguments->all_layers = box->layers > 1 ? box->runs->axes[box->layer_axis].extent : 1;
  arguments->layer_out = box->layers > 1 ? box->runs->axes[box->layer_axis].out : 0;
  arguments->all_rows =
      arguments->all_layers * out_granules(box) * (split->out.granule / split->shared_units);
  arguments->all_lines = split->cut ? box->layer_lines : split->in.total / split->shared_units;
  arguments->all_line_bytes = split->out.total * box->runs->unit;
  arguments->step = box->runs->step;
  arguments->columns = (uint32_t)box->columns;
  arguments->rows = (uint32_t)box->rows;
  arguments->lines = (uint32_t)box->lines;
  arguments->line_bytes = (uint32_t)box->line_bytes;
  arguments->halo_rows = (uint32_t)box->halo_rows;
  arguments->halo_bytes = (uint32_t)box->halo_bytes;
  arguments->window = (uint32_t)box->window;
  arguments->layers = (uint32_t)box->layers;
  arguments->layer_lines = (uint32_t)box->layer_lines;
  arguments->by_layer_lines = rett_divisor_of(box->layer_lines);
  arguments->lanes = (uint32_t)box->lanes;
  arguments->groups = (uint32_t)box->groups;
  arguments->slots = (uint32_t)box->slots;
  arguments->by_lanes = rett_divisor_of(box->lanes);
  arguments->by_slots = rett_divisor_of(box->slots);
  arguments->pitch = (uint32_t)box->pitch;
  arguments->swizzle_shift = (uint32_t)box->swizzle_shift;
  arguments->realign = (box->out_grain | box->halo_bytes) % RETT_VECTOR != 0;
  arguments->row_entries = (uint32_t)box->memory.row_entries;
  arguments->row_table = (uint32_t)box->memory.row_table;
  arguments->line_table = (uint32_t)box->memory.line_table;
  arguments->column_table = (uint32_t)box->memory.column_table;
  arguments->old_values = (uint32_t)box->memory.old_values;
  arguments->has_gaps = box->runs->has_gaps;
  arguments->in_origin = box->runs->origin.in;
  arguments->out_origin = box->runs->origin.out;
  arguments->reads_ahead = box->reads_ahead;
  const rett_span input = rett_input_span(task->shape);
  arguments->span_begin = input.first;
  arguments->span_end = input.last + 1;
  list_digits(box, arguments);
  return size;
}
