/* From a recipe to the counts of a box. */
#include "planner/gpu/box.h"

enum {
  ROW_ALIGNMENT = 64,
  LINE_ALIGNMENT = 32,
  MAX_ROWS = 2048,
  SHORTEST_ROW = 4,
  SHORTEST_LINE = 16
};

static int64_t input_addresses(const rett_task *task) {
  int64_t bits = task->usage.in_alignment;
  for (int i = 0; i < task->shape->rank; i++)
    bits |= task->shape->axes[i].in;
  return bits;
}

void rett_box_runs(const rett_task *task, rett_runs *runs) {
  const int64_t unit = rett_alignment(task->shape->element_bytes, RETT_VECTOR);
  const bool units_are_aligned = rett_alignment(input_addresses(task), unit) == unit;
  rett_find_runs(task->shape, unit, units_are_aligned, runs);
}

void rett_box_split(const rett_runs *runs, const rett_recipe *recipe, rett_box *box) {
  const int32_t *settings = recipe->settings;
  box->runs = runs;
  rett_split_runs(runs, settings[RETT_RECIPE_ROW_BYTES] / runs->unit,
                  settings[RETT_RECIPE_BOX_BYTES] / runs->unit, settings[RETT_RECIPE_CUT],
                  &box->split);
}

static void size_columns(const rett_task *task, int row_bytes, rett_box *box) {
  const rett_runs *runs = box->runs;
  const rett_split *split = &box->split;
  const int64_t granule_bytes = split->in.granule * runs->unit;
  const int64_t total = split->cut ? 1 : split->in.total / split->in.granule;
  const int64_t most = row_bytes > granule_bytes ? row_bytes / granule_bytes : 1;
  /* A run only a little too long is better whole than in two short rows. */
  const int64_t granules = total <= most + most / 2
                               ? total
                               : rett_piece_length(total, most, granule_bytes, ROW_ALIGNMENT);
  box->columns = (int)(granules * split->in.granule);
  box->lines = box->columns / (int)split->shared_units;
  box->boxes_along_columns = rett_divide_up(total, granules);
  box->lanes = (int)rett_divide_up(box->columns * runs->unit, RETT_VECTOR);

  int64_t starts = task->usage.in_alignment == RETT_IN_ALIGNMENT ? 0 : task->usage.in_alignment;
  starts |= runs->origin.in;
  for (int axis = 0; axis < runs->rank; axis++)
    if (!(split->in_mask >> axis & 1))
      starts |= runs->axes[axis].in;
  if (box->columns < split->in.total)
    starts |= box->columns * runs->unit;
  box->in_grain = (int)rett_alignment(starts, ROW_ALIGNMENT);
}

static int64_t line_starts(const rett_task *task, const rett_box *box) {
  int64_t starts = task->usage.out_alignment;
  for (int axis = box->split.out.axes; axis < box->runs->rank; axis++)
    starts |= box->runs->axes[axis].out;
  return starts;
}

static bool size_rows(const rett_task *task, int room, rett_box *box) {
  const rett_split *split = &box->split;
  const int64_t granule_bytes = split->out.granule * box->runs->unit;
  const int64_t granule_rows = split->out.granule / split->shared_units;
  const int64_t total = rett_divide_up(split->out.total, split->out.granule);
  const int64_t starts = line_starts(task, box);

  const int64_t most = room > granule_rows ? room / granule_rows : 1;

  int64_t granules = rett_piece_length(total, most, granule_bytes, LINE_ALIGNMENT);
  int64_t halo = 0;
  box->boxes_along_rows = rett_divide_up(total, granules);
  box->out_grain = (int)rett_alignment(
      granules < total ? starts | granules * granule_bytes : starts, RETT_OUT_ALIGNMENT);
  if (box->window) {
    if (box->out_grain >= box->window || granules == total)
      return false;
    halo = rett_divide_up(box->window - rett_alignment(starts | granule_bytes, box->window),
                          granule_bytes);
    if (most < 3 * halo)
      return false;
    granules = rett_piece_length(total + halo, most - halo, granule_bytes, LINE_ALIGNMENT);
    box->out_grain = (int)rett_alignment(starts | granules * granule_bytes, RETT_OUT_ALIGNMENT);
    if (box->out_grain >= box->window)
      return false;
    const int64_t reach = box->window - box->out_grain;
    halo = rett_divide_up(reach, granule_bytes);
    box->boxes_along_rows =
        rett_divide_up(split->out.total * box->runs->unit + reach, granules * granule_bytes);
  }
  if ((granules + halo) * granule_bytes > RETT_GPU_MAX_SHARED ||
      (granules + halo) * granule_rows > MAX_ROWS)
    return false;
  box->rows = (int)(granules * granule_rows);
  box->line_bytes = (int)(granules * granule_bytes);
  box->halo_rows = (int)(halo * granule_rows);
  box->halo_bytes = (int)(halo * granule_bytes);
  return true;
}

static void stack_layers(int room, rett_box *box) {
  const rett_runs *runs = box->runs;
  box->layers = 1;
  box->layer_lines = box->lines;
  box->layer_axis = -1;
  if (box->boxes_along_rows > 1 || room < 2 * box->rows)
    return;
  int axis = box->split.out.axes;
  while (axis < runs->rank && !rett_box_walks(box, axis))
    axis++;
  if (axis == runs->rank || runs->axes[axis].extent > INT32_MAX / box->rows)
    return;
  box->layer_axis = axis;
  box->layers = (int)rett_piece_length(runs->axes[axis].extent, room / box->rows, 1, 1);
  box->boxes_along_rows = rett_divide_up(runs->axes[axis].extent, box->layers);
  box->rows *= box->layers;
  box->lines *= box->layers;
}

static rett_load choose_load(const rett_box *box) {
  const int64_t unit = box->runs->unit;
  if (box->runs->step != unit)
    return RETT_LOAD_UNITS;
  return (box->in_grain | box->split.in.total * unit) % RETT_VECTOR ? RETT_LOAD_COVER
                                                                    : RETT_LOAD_VECTOR;
}

static void size_stage(rett_box *box) {
  const int unit = (int)box->runs->unit;
  const int fours = (int)rett_divide_up(box->halo_rows + box->rows, RETT_THREAD_ROWS);
  const int groups = RETT_GPU_THREADS / box->lanes;
  box->groups = groups < fours ? groups : fours;
  const int staged =
      box->packed ? box->halo_bytes + box->line_bytes : fours * RETT_THREAD_ROWS * unit;
  /* An odd number of vectors puts neighbouring lines in different banks. */
  box->pitch = ((int)rett_divide_up(staged, RETT_VECTOR) | 1) * RETT_VECTOR;
  const int lead = box->out_grain < RETT_VECTOR ? RETT_VECTOR - box->out_grain : 0;
  const int reach =
      box->window ? (box->line_bytes + box->window - 1) & -box->window : box->line_bytes + lead;
  box->slots = (int)rett_divide_up(reach, RETT_VECTOR);
}

static void lay_out_memory(rett_box *box) {
  enum { SWIZZLE_SPAN = 128 };
  const int width = RETT_VECTOR / (int)box->runs->unit;
  const int lines = box->packed ? box->lines : box->lanes * width;
  const int gaps = box->packed || width == 1 ? 0 : box->lanes * RETT_VECTOR;
  box->memory.row_entries =
      (int)rett_round_up(box->halo_rows + box->rows, box->groups * RETT_THREAD_ROWS);
  /* Realigning the last vector of the last line reads the one after it. */
  box->memory.row_table =
      (int)rett_round_up(RETT_STAGE_MARGIN + lines * box->pitch + gaps + RETT_VECTOR, SWIZZLE_SPAN);
  box->memory.line_table = box->memory.row_table + box->memory.row_entries * RETT_TABLE_ENTRY;
  box->memory.column_table = box->memory.line_table + box->lines * RETT_TABLE_ENTRY;
  box->memory.old_values =
      box->memory.column_table +
      (box->packed ? (int)rett_round_up(box->lanes * width * (int)sizeof(uint16_t), RETT_VECTOR)
                   : 0);
  box->memory.bytes =
      box->memory.old_values + (box->accumulates ? box->lines * box->slots * RETT_VECTOR : 0);
}

static int64_t count_blocks(const rett_box *box) {
  int64_t blocks = box->boxes_along_columns * box->boxes_along_rows;
  for (int axis = box->split.out.axes; axis < box->runs->rank; axis++)
    if (rett_box_walks(box, axis))
      blocks *= box->runs->axes[axis].extent;
  return blocks;
}

static bool digits_fit(const rett_box *box) {
  enum { BOX_COUNTS = 2, LIST_ENDS = 5 };
  const int shared = __builtin_popcountll(box->split.shared_mask);
  const int stages = box->split.in.core + box->split.out.core - shared;
  return box->runs->rank - shared + stages + BOX_COUNTS + LIST_ENDS <= RETT_BOX_DIGITS;
}

bool rett_box_size(const rett_task *task, const rett_recipe *recipe, rett_box *box) {
  const rett_gpu_hardware *hardware = task->hardware;
  const int32_t *settings = recipe->settings;
  box->accumulates = task->usage.accumulate;
  box->window = settings[RETT_RECIPE_WINDOW];
  size_columns(task, settings[RETT_RECIPE_ROW_BYTES], box);
  /* The block loads whole passes of rows, so there is room for as many as fill them. */
  const int room = RETT_GPU_THREADS / box->lanes *
                   (settings[RETT_RECIPE_BOX_BYTES] / (RETT_GPU_THREADS * RETT_VECTOR));
  if (room == 0 || !digits_fit(box) || !size_rows(task, room, box))
    return false;
  /* With runs this short, most of each vector is wasted, and the trivial kernel does better. */
  if (box->line_bytes < SHORTEST_LINE || box->columns * box->runs->unit < SHORTEST_ROW)
    return false;
  stack_layers(room, box);
  box->packed =
      box->split.shared_mask != 0 || box->layers > 1 || box->runs->step != box->runs->unit;
  box->load = choose_load(box);
  box->swizzle_shift = RETT_NO_SWIZZLE;
  size_stage(box);
  box->blocks = count_blocks(box);
  lay_out_memory(box);
  const int bytes = box->memory.bytes;
  return box->blocks <= RETT_MAX_GRID && bytes <= RETT_GPU_MAX_SHARED &&
         bytes <= hardware->shared_bytes_per_block;
}
