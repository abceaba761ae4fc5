#include "mpi/piece.h"

#include <sys/param.h>

enum {
  NO_AXIS = -1,
  NEAR_BYTES = 2048, /* runs that are this close share pages */
  INPUT_LEAD = 4,    /* packing reads all the input runs at once, so they are kept long and few */
  LONG_RUN_BYTES = 512, /* shorter runs waste more than a skipped copy saves */
  SHORTEST_SHARE = 4    /* so do messages under this fraction of a chunk */
};

void rett_number_axes(const rett_mpi_problem *problem, rett_axes *axes) {
  const librettProblem *tensor = &problem->tensor;
  const bool backwards = tensor->order == LIBRETT_ROW_MAJOR;
  *axes = (rett_axes){.rank = tensor->rank + 1};
  axes->unit_bytes = tensor->type == LIBRETT_BYTES ? 1 : (int64_t)tensor->elementSize;
  axes->element_units = (int64_t)tensor->elementSize / axes->unit_bytes;
  for (int speed = 1; speed < axes->rank; speed++) {
    const int to = backwards ? tensor->rank - speed : speed - 1;
    const int from = (int)problem->permutation[to];
    const int axis = backwards ? tensor->rank - from : from + 1;
    axes->by_speed[RETT_INPUT][speed] = speed;
    axes->by_speed[RETT_OUTPUT][speed] = axis;
    axes->side_axis[RETT_INPUT][axis] = from;
    axes->side_axis[RETT_OUTPUT][axis] = to;
  }
}

static int64_t box_bytes(const rett_axes *axes, const int64_t *extents) {
  int64_t bytes = axes->unit_bytes;
  for (int axis = 0; axis < axes->rank; axis++)
    bytes *= extents[axis];
  return bytes;
}

bool rett_meet(const rett_axes *axes, const librettMpiBlock *input, const librettMpiBlock *output,
               rett_piece *piece) {
  if (input->elements == 0 || output->elements == 0)
    return false;
  const int64_t units = axes->element_units;
  *piece = (rett_piece){.axes = axes, .extents = {units}, .block_extents = {{units}, {units}}};
  for (int axis = 1; axis < axes->rank; axis++) {
    const int from = axes->side_axis[RETT_INPUT][axis], to = axes->side_axis[RETT_OUTPUT][axis];
    const int64_t start = MAX(input->offsets[from], output->offsets[to]);
    const int64_t end =
        MIN(input->offsets[from] + input->extents[from], output->offsets[to] + output->extents[to]);
    if (end <= start)
      return false;
    piece->extents[axis] = end - start;
    piece->offsets[RETT_INPUT][axis] = start - input->offsets[from];
    piece->offsets[RETT_OUTPUT][axis] = start - output->offsets[to];
    piece->block_extents[RETT_INPUT][axis] = input->extents[from];
    piece->block_extents[RETT_OUTPUT][axis] = output->extents[to];
  }
  piece->bytes = box_bytes(axes, piece->extents);
  return true;
}

typedef struct {
  int64_t bytes;
  int axis; /* the one that would lengthen the run, if any can */
} run;

/* A run goes on across the data of other pieces, if that is at most `gap_bytes`. */
static run run_of(const rett_piece *piece, const int64_t *extents, rett_side side,
                  int64_t gap_bytes) {
  int64_t bytes = piece->axes->unit_bytes, stride = bytes;
  for (int speed = 0; speed < piece->axes->rank; speed++) {
    const int axis = piece->axes->by_speed[side][speed];
    bytes *= extents[axis];
    if (extents[axis] < piece->extents[axis])
      return (run){bytes, axis};
    if (stride * (piece->block_extents[side][axis] - extents[axis]) > gap_bytes)
      break;
    stride *= piece->block_extents[side][axis];
  }
  return (run){bytes, NO_AXIS};
}

int64_t rett_run_bytes(const rett_piece *piece, const int64_t *extents, rett_side side) {
  return run_of(piece, extents, side, 0).bytes;
}

static void start_cut(const rett_piece *piece, rett_side layout, rett_cut *cut) {
  cut->layout = layout;
  for (int axis = 0; axis < piece->axes->rank; axis++)
    cut->extents[axis] = 1;
}

/* Doubles an axis, or completes it. False if there is no axis or no room. */
static bool grow(const rett_piece *piece, int axis, int64_t chunk_bytes, rett_cut *cut) {
  if (axis == NO_AXIS)
    return false;
  const int64_t grown =
      cut->extents[axis] + MIN(cut->extents[axis], piece->extents[axis] - cut->extents[axis]);
  if (box_bytes(piece->axes, cut->extents) / cut->extents[axis] * grown > chunk_bytes)
    return false;
  cut->extents[axis] = grown;
  return true;
}

static int first_incomplete(const rett_piece *piece, const rett_cut *cut) {
  for (int axis = 0; axis < piece->axes->rank; axis++)
    if (cut->extents[axis] < piece->extents[axis])
      return axis;
  return NO_AXIS;
}

/* Only ever the first incomplete axis of a side, which is why at most two end up partial. */
static int axis_to_grow(const rett_piece *piece, const rett_cut *cut) {
  const run in = run_of(piece, cut->extents, RETT_INPUT, NEAR_BYTES);
  const run out = run_of(piece, cut->extents, RETT_OUTPUT, NEAR_BYTES);
  if (out.axis != NO_AXIS && (in.axis == NO_AXIS || out.bytes < in.bytes / INPUT_LEAD))
    return out.axis;
  return first_incomplete(piece, cut);
}

/* Shortens the chunks so that the last along an axis is no sliver. Lengths stay whole vectors. */
static void even_out(const rett_piece *piece, rett_cut *cut) {
  const int64_t element_bytes = piece->axes->unit_bytes * piece->axes->element_units;
  const int64_t multiple = MAX(RETT_LINE_BYTES / element_bytes, 8);
  for (int axis = 1; axis < piece->axes->rank; axis++) {
    const int64_t chunks = howmany(piece->extents[axis], cut->extents[axis]);
    const int64_t length = howmany(piece->extents[axis], chunks);
    cut->extents[axis] = MIN(cut->extents[axis], roundup(length, multiple));
  }
}

void rett_cut_evenly(const rett_piece *piece, int64_t chunk_bytes, rett_cut *cut) {
  start_cut(piece, RETT_OUTPUT, cut);
  while (grow(piece, axis_to_grow(piece, cut), chunk_bytes, cut))
    continue;
  even_out(piece, cut);
}

/* Replaces the cut with one that is contiguous on `side`, if that gives up little. */
static bool cut_contiguously(const rett_piece *piece, rett_side side, int64_t chunk_bytes,
                             rett_cut *cut) {
  const rett_side other = rett_other_side(side);
  rett_cut contiguous;
  start_cut(piece, side, &contiguous);
  while (grow(piece, run_of(piece, contiguous.extents, side, 0).axis, chunk_bytes, &contiguous))
    continue;
  const int64_t bytes = box_bytes(piece->axes, contiguous.extents);
  if (bytes < MIN(piece->bytes, chunk_bytes / SHORTEST_SHARE) ||
      rett_run_bytes(piece, contiguous.extents, other) <
          MIN(rett_run_bytes(piece, cut->extents, other), LONG_RUN_BYTES))
    return false;
  *cut = contiguous;
  return true;
}

void rett_cut_for_messages(const rett_piece *piece, int64_t chunk_bytes, rett_cut *cut) {
  rett_cut_evenly(piece, chunk_bytes, cut);
  if (!cut_contiguously(piece, RETT_OUTPUT, chunk_bytes, cut))
    cut_contiguously(piece, RETT_INPUT, chunk_bytes, cut);
}
