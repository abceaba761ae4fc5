#include "kernels/host/run_strips.h"
#include "kernels/host/kernels.h"

/* Offsets into the scratch memory. */
typedef struct {
  size_t along[2], across, carried, scraps, stretches, end;
} scratch_layout;

/* The last block of a panel may be shorter than a strip, so `along` can start before its rows. */
typedef struct {
  const char *in;
  char *out;
  int64_t *along;
  int64_t first_row, end_row; /* entries of `along` */
  int64_t first_column, columns;
  bool starts_panel, ends_panel;
} block_place;

static scratch_layout lay_out(const rett_strip_plan *plan) {
  scratch_layout layout = {.end = 0};
  for (int i = 0; i < 2; i++)
    layout.along[i] = rett_reserve(&layout.end, plan->block_rows * sizeof(int64_t));
  layout.across = rett_reserve(&layout.end, plan->panel_columns * sizeof(int64_t));
  layout.carried = rett_reserve(&layout.end, (size_t)plan->panel_columns * RETT_LINE);
  layout.scraps = rett_reserve(&layout.end, sizeof(rett_scraps));
  layout.stretches = rett_reserve(&layout.end, sizeof(int64_t[2 * RETT_MAX_STRETCHES]));
  return layout;
}

size_t rett_strip_scratch_bytes(const rett_strip_plan *plan) {
  return lay_out(plan).end;
}

/* Lists one side's offsets of `count` consecutive indices, from `first`. */
static void list_offsets(const rett_strip_digit *digits, int rank, bool input, int64_t first,
                         int64_t count, int64_t *table) {
  int64_t values[RETT_HOST_MAX_AXES] = {0};
  int64_t strides[RETT_HOST_MAX_AXES] = {0};
  int64_t offset = 0;
  for (int i = 0; i < rank; i++) {
    strides[i] = input ? digits[i].in : digits[i].out;
    values[i] = first % digits[i].extent;
    first /= digits[i].extent;
    offset += values[i] * strides[i];
  }
  for (;;) {
    const int64_t run = rett_smaller(count, digits[0].extent - values[0]);
    for (int64_t i = 0; i < run; i++)
      *table++ = offset + i * strides[0];
    count -= run;
    if (count == 0)
      return;
    offset -= values[0] * strides[0];
    values[0] = 0;
    int carry = 1;
    for (; values[carry] + 1 == digits[carry].extent; carry++) {
      offset -= values[carry] * strides[carry];
      values[carry] = 0;
    }
    values[carry]++;
    offset += strides[carry];
  }
}

/* Blocks are numbered down a panel, then by panel, then by matrix. */
static block_place find_block(const rett_strip_plan *plan, const rett_operands *operands,
                              int64_t number, int64_t *along) {
  const int64_t per_panel = rett_steps(plan->rows, plan->block_rows);
  const int64_t panels = rett_steps(plan->columns, plan->panel_columns);
  const int64_t row = number % per_panel * plan->block_rows;
  const int64_t column = number / per_panel % panels * plan->panel_columns;
  const int64_t listed = rett_smaller(row, plan->rows - plan->strip_rows);
  block_place block = {.in = operands->in + plan->in_origin + column * plan->element_bytes,
                       .out = operands->out + plan->out_origin + listed * plan->element_bytes,
                       .along = along,
                       .first_row = row - listed,
                       .end_row = rett_smaller(row + plan->block_rows, plan->rows) - listed,
                       .first_column = column,
                       .columns = rett_smaller(plan->panel_columns, plan->columns - column),
                       .starts_panel = row == 0,
                       .ends_panel = plan->rows - row <= plan->block_rows};
  int64_t matrix = number / per_panel / panels;
  for (int i = plan->column_rank + plan->row_rank; i < plan->rank; i++) {
    const rett_strip_digit *digit = &plan->digits[i];
    block.in += matrix % digit->extent * digit->in;
    block.out += matrix % digit->extent * digit->out;
    matrix /= digit->extent;
  }
  list_offsets(plan->digits + plan->column_rank, plan->row_rank, true, listed, block.end_row,
               along);
  return block;
}

/* Rows that follow each other in the input are one run. Returns the end of the list. */
static int64_t *list_stretches(const rett_strip_plan *plan, const block_place *block,
                               int64_t *list) {
  const int64_t row_bytes = block->columns * plan->element_bytes;
  for (int64_t row = block->first_row; row < block->end_row; row++) {
    const int64_t start = (int64_t)(uintptr_t)(block->in + block->along[row]);
    int64_t end = start + row_bytes;
    for (; row + 1 < block->end_row && block->along[row + 1] - block->along[row] == row_bytes;
         row++)
      end += row_bytes;
    const int64_t last = ((end - 1) & -RETT_LINE) - (RETT_STRETCH - RETT_LINE);
    for (int64_t at = start & -RETT_LINE; at < last; at += RETT_STRETCH)
      *list++ = at;
    *list++ = last;
  }
  return list;
}

/* A strip that opens or closes its panel is a band of its own. */
static void run_block(const rett_strip_plan *plan, const block_place *block, rett_band *band) {
  const rett_kernels *kernels = rett_kernel_sets[plan->isa];
  rett_band_kernel *kernel =
      band->scaling->type == RETT_BYTES ? kernels->band[plan->mover] : kernels->scale_band;
  const bool closes = plan->ragged && block->ends_panel;
  const int64_t last_strip =
      (block->end_row - block->first_row - 1) / plan->strip_rows * plan->strip_rows +
      block->first_row;
  const int64_t inside_end = closes ? last_strip : block->end_row;
  band->in = block->in;
  band->columns = block->columns;
  for (int64_t row = block->first_row, end; row < block->end_row; row = end) {
    band->opens = plan->ragged && block->starts_panel && row == block->first_row;
    band->closes = row == inside_end;
    end = band->opens || band->closes ? rett_smaller(row + plan->strip_rows, block->end_row)
                                      : rett_smaller(row + plan->band_rows, inside_end);
    band->along = block->along + rett_smaller(row, end - plan->strip_rows);
    band->out = block->out + row * plan->element_bytes;
    band->bytes = (end - row) * plan->element_bytes;
    kernel(band);
  }
}

void rett_run_strips(const rett_strip_plan *plan, const rett_operands *operands, int64_t first,
                     int64_t end, char *scratch) {
  const scratch_layout layout = lay_out(plan);
  int64_t *across = (void *)(scratch + layout.across);
  int64_t *stretches = (void *)(scratch + layout.stretches);
  rett_band band = {.across = across,
                    .carried = scratch + layout.carried,
                    .element_bytes = plan->element_bytes,
                    .scaling = &operands->scaling,
                    .scraps = (void *)(scratch + layout.scraps)};
  band.scraps->made = 0;
  block_place next = find_block(plan, operands, first, (void *)(scratch + layout.along[first % 2]));
  next.starts_panel = true;
  int64_t listed_column = -1;
  for (int64_t number = first; number < end; number++) {
    block_place block = next;
    if (block.first_column != listed_column)
      list_offsets(plan->digits, plan->column_rank, false, block.first_column, block.columns,
                   across);
    listed_column = block.first_column;
    if (number + 1 < end) {
      next = find_block(plan, operands, number + 1,
                        (void *)(scratch + layout.along[(number + 1) % 2]));
      const int64_t work = (block.end_row - block.first_row) * block.columns * plan->element_bytes;
      const int64_t length = list_stretches(plan, &next, stretches) - stretches;
      band.fetch = rett_pace_fetch(stretches, length, work, plan->fetching);
    } else {
      block.ends_panel = true;
    }
    run_block(plan, &block, &band);
    rett_fetch_rest(&band.fetch);
  }
  rett_kernel_sets[plan->isa]->drain(band.scraps);
}
