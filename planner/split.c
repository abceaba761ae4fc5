#include "planner/split.h"

enum {
  PIECE_ALIGNMENT = 64,
  ENOUGH_PIECES = 16 /* a run this many boxes long wastes little on its last */
};

/* A reversed axis at the head of the run is turned, unless that leaves the output run short. */
static void find_input_run(const rett_shape *shape, bool any_step, rett_runs *runs) {
  const int first = runs->rank - (int)shape->rank;
  int64_t units = first ? runs->axes[0].extent : 1;
  runs->step = runs->unit;
  runs->in_axes = first;
  runs->in_order[0] = 0;
  uint8_t order[RETT_MAX_RANK];
  rett_input_order(shape, order);
  for (int i = 0; i < shape->rank; i++) {
    rett_axis *axis = &runs->axes[first + order[i]];
    if (order[i] > 0 && axis->out >= PIECE_ALIGNMENT && runs->in_axes == first &&
        axis->in == -shape->element_bytes)
      rett_reverse_axis(axis, &runs->origin);
    if (any_step && runs->in_axes == 0 && axis->in != 0)
      runs->step = axis->in;
    if ((uint64_t)axis->in == (uint64_t)runs->step * (uint64_t)units) {
      runs->in_order[runs->in_axes++] = (uint8_t)(first + order[i]);
      units *= axis->extent;
    }
  }
}

static int count_output_axes(const rett_runs *runs) {
  int count = 0;
  for (int64_t bytes = runs->unit; count < runs->rank && runs->axes[count].out == bytes;)
    bytes *= runs->axes[count++].extent;
  return count;
}

/* A shape's bytes fit in 63 bits, so its rank leaves room for the element's axis. */
void rett_find_runs(const rett_shape *shape, int64_t unit, bool any_step, rett_runs *runs) {
  runs->unit = unit;
  runs->rank = 0;
  runs->origin = (rett_offsets){0, 0};
  if (shape->element_bytes > unit)
    runs->axes[runs->rank++] = (rett_axis){shape->element_bytes / unit, unit, unit};
  for (int i = 0; i < shape->rank; i++)
    runs->axes[runs->rank++] = shape->axes[i];
  runs->has_gaps = count_output_axes(runs) < runs->rank;
  find_input_run(shape, any_step, runs);
  runs->out_axes = count_output_axes(runs);
}

int64_t rett_piece_length(int64_t total, int64_t most, int64_t granule_bytes, int64_t alignment) {
  if (total <= most)
    return total;
  int64_t multiple = alignment / rett_alignment(granule_bytes, alignment);
  for (int halved = 0; multiple > 1 && (most & (multiple - 1)) * 4 > most; halved++)
    multiple = halved < 2 ? multiple / 2 : 1;
  const int64_t pieces = rett_divide_up(total, most & -multiple);
  return (rett_divide_up(total, pieces) + multiple - 1) & -multiple;
}

static void take_input_axis(const rett_runs *runs, rett_split *split) {
  const int axis = runs->in_order[split->in.axes++];
  split->in_mask |= UINT64_C(1) << axis;
  split->in.total *= runs->axes[axis].extent;
}

static void take_output_axis(const rett_runs *runs, rett_split *split) {
  split->out.total *= runs->axes[split->out.axes++].extent;
}

static void share_output_axis(const rett_runs *runs, int64_t length, rett_split *split) {
  split->shared_mask |= UINT64_C(1) << split->out.axes;
  split->shared_units *= length;
  split->out.granule = split->out.total * length;
  take_output_axis(runs, split);
  split->out.core = split->out.axes;
}

static void choose_output_run(const rett_runs *runs, int64_t columns, int64_t rows, bool cut,
                              rett_split *split) {
  while (split->out.axes < runs->out_axes && split->out.total <= rows * split->shared_units) {
    const int axis = split->out.axes;
    const int64_t extent = runs->axes[axis].extent;
    if (!(split->in_mask >> axis & 1)) {
      take_output_axis(runs, split);
    } else if (axis != split->last_column_axis || split->in.total <= columns + columns / 2) {
      share_output_axis(runs, extent, split);
    } else {
      split->could_cut = true;
      if (cut) {
        const int64_t inner = split->in.total / extent;
        split->cut = rett_piece_length(extent, (columns + inner / 2) / inner, inner * runs->unit,
                                       PIECE_ALIGNMENT);
        share_output_axis(runs, split->cut, split);
      }
      return;
    }
  }
}

static void find_input_core(const rett_runs *runs, rett_split *split) {
  int64_t units = 1;
  for (int i = 0; i < split->in.axes; i++) {
    const int axis = runs->in_order[i];
    units *= split->cut && axis == split->last_column_axis ? split->cut : runs->axes[axis].extent;
    if (split->shared_mask >> axis & 1) {
      split->in.core = i + 1;
      split->in.granule = units;
    }
  }
}

/* Kernels divide indices of 31 bits. */
static bool can_flatten(const rett_side *side, const rett_axis *axis) {
  return side->total * axis->extent <= INT32_MAX;
}

/* Longer tails have fewer ragged boxes, and fewer ends where sectors are written in part. Where
 * both want an axis, the one with fewer boxes along it goes first. */
static void lengthen_tails(const rett_runs *runs, int64_t columns, int64_t rows,
                           rett_split *split) {
  for (;;) {
    const int in_next = split->in.axes < runs->in_axes ? runs->in_order[split->in.axes] : -1;
    const int out_next = split->out.axes;
    const bool in_grows = in_next >= out_next && split->in.total < ENOUGH_PIECES * columns &&
                          split->in.granule < columns && split->in.total % columns != 0 &&
                          can_flatten(&split->in, &runs->axes[in_next]);
    const bool out_grows = out_next < runs->out_axes && !(split->in_mask >> out_next & 1) &&
                           can_flatten(&split->out, &runs->axes[out_next]);
    if (in_grows &&
        (!out_grows || split->in.total * rows * split->shared_units < split->out.total * columns))
      take_input_axis(runs, split);
    else if (out_grows)
      take_output_axis(runs, split);
    else
      return;
  }
}

void rett_split_runs(const rett_runs *runs, int64_t columns, int64_t units, bool cut,
                     rett_split *split) {
  const rett_side empty = {.granule = 1, .total = 1};
  *split = (rett_split){.in = empty, .out = empty, .shared_units = 1, .last_column_axis = -1};
  while (split->in.axes < runs->in_axes && split->in.total <= columns - columns / 3) {
    split->last_column_axis = runs->in_order[split->in.axes];
    take_input_axis(runs, split);
  }
  const int64_t rows = units / (split->in.total < columns ? split->in.total : columns);
  choose_output_run(runs, columns, rows, cut, split);
  find_input_core(runs, split);
  if (!split->cut)
    lengthen_tails(runs, columns, rows, split);
}
