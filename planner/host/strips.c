#include "planner/host/strips.h"
#include "planner/split.h"

enum { LONGEST_ELEMENT = 32768, MAX_BAND = 160 << 10, BLOCK = 49152, MAX_BLOCK_ROWS = 1024 };

static void add_digit(rett_strip_plan *plan, const rett_axis *axis) {
  plan->digits[plan->rank++] = (rett_strip_digit){axis->extent, axis->in, axis->out};
}

/* Matrices follow each other in the input's order. */
static void list_digits(const rett_tensor *tensor, const rett_runs *runs, const rett_split *split,
                        rett_strip_plan *plan) {
  plan->column_rank = (uint8_t)split->in.axes;
  plan->row_rank = (uint8_t)split->out.axes;
  plan->rank = 0;
  for (int i = 0; i < split->in.axes; i++)
    add_digit(plan, &runs->axes[runs->in_order[i]]);
  for (int axis = 0; axis < split->out.axes; axis++)
    add_digit(plan, &runs->axes[axis]);
  for (int i = 1; i < tensor->rank; i++) {
    const int axis = tensor->by_input[i] - 1;
    if (axis >= split->out.axes && !(split->in_mask >> axis & 1))
      add_digit(plan, &runs->axes[axis]);
  }
}

static bool is_ragged(const rett_tensor *tensor, const rett_runs *runs, const rett_split *split) {
  int64_t addresses =
      tensor->usage.out_alignment | runs->origin.out | split->out.total * runs->unit;
  for (int axis = split->out.axes; axis < runs->rank; axis++)
    addresses |= runs->axes[axis].out;
  return (addresses | (runs->unit > RETT_LINE ? runs->unit : 0)) % RETT_LINE != 0;
}

bool rett_find_matrix(const rett_tensor *tensor, int columns, rett_strip_plan *plan) {
  const int64_t size = tensor->shape->element_bytes;
  if (size > LONGEST_ELEMENT)
    return false;
  const int64_t most = rett_smaller(columns, 2 * LONGEST_ELEMENT / size);
  const int64_t too_few_rows = size < RETT_LINE ? RETT_LINE / size - 1 : 1;
  rett_runs runs;
  rett_split split;
  rett_find_runs(tensor->shape, size, false, &runs);
  rett_split_runs(&runs, most, most * too_few_rows, false, &split);
  if (split.in.axes == 0 || split.out.axes == 0 || split.shared_mask)
    return false;
  plan->rows = split.out.total;
  plan->columns = split.in.total;
  plan->in_origin = runs.origin.in;
  plan->out_origin = runs.origin.out;
  plan->element_bytes = (int32_t)size;
  plan->ragged = is_ragged(tensor, &runs, &split);
  list_digits(tensor, &runs, &split, plan);
  /* Narrower vectors join lines no faster than tiles do, and would read around the input. */
  return !plan->ragged || tensor->cpu->isa == RETT_AVX512;
}

static bool mover_takes(rett_mover mover, int size, rett_type type) {
  if (type != RETT_BYTES)
    return size == rett_type_bytes(type) && mover == rett_scaling_mover(size);
  if (mover == RETT_GATHER)
    return size >= RETT_LINE;
  if (mover == RETT_TWO_PASS)
    return size == 1 || size == 2;
  if (mover == RETT_WIDE_STORE)
    return size == 1 || size == 2 || size == 4;
  return mover == RETT_SQUARE && (size == 4 || size == 8 || size == 16);
}

bool rett_cut_strips(const rett_tensor *tensor, rett_mover mover, int lines, int most_columns,
                     rett_strip_plan *plan) {
  const int size = plan->element_bytes;
  if (!mover_takes(mover, size, tensor->usage.type))
    return false;
  plan->isa = (uint8_t)tensor->cpu->isa;
  plan->fetching = (uint8_t)tensor->cpu->fetching;
  plan->mover = (uint8_t)mover;
  plan->strip_rows = (int32_t)rett_steps(RETT_LINE, size);
  plan->band_rows = (int32_t)rett_steps(lines * RETT_LINE, size);
  const int64_t widest = rett_smaller(most_columns, MAX_BAND / (plan->band_rows * size));
  plan->panel_columns = (int32_t)rett_piece_length(plan->columns, widest, size, RETT_LINE);
  const int64_t row_bytes = (int64_t)plan->panel_columns * size;
  const int64_t bands = rett_smaller(rett_steps(BLOCK, plan->band_rows * row_bytes),
                                     MAX_BLOCK_ROWS / plan->band_rows);
  plan->block_rows =
      (int32_t)(rett_piece_length(rett_steps(plan->rows, plan->band_rows), bands, 1, 1) *
                plan->band_rows);
  plan->blocks = tensor->volume / size / plan->rows / plan->columns *
                 rett_steps(plan->rows, plan->block_rows) *
                 rett_steps(plan->columns, plan->panel_columns);
  return plan->rows >= plan->strip_rows &&
         plan->columns * size >=
             (mover == RETT_WIDE_STORE ? RETT_PIECE : RETT_PIECE << plan->isa) &&
         plan->block_rows * rett_steps(row_bytes + RETT_LINE, RETT_STRETCH) <= RETT_MAX_STRETCHES;
}
