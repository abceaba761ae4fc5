#include "mpi/transfer.h"

#include "mpi/status.h"

#include <stdlib.h>

static librettResult check_view(const librettProblem *tensor, rett_side side,
                                const librettMpiBlock *block) {
  librettProblem copy = *tensor;
  librettHandle accepted = 0;
  copy.extents = block->extents;
  copy.permutation = NULL;
  *(side == RETT_INPUT ? &copy.outputStrides : &copy.inputStrides) = NULL;
  TRY(rett_from_core(librettCreate(&accepted, &copy)));
  return librettDestroy(accepted);
}

librettResult rett_open_view(const rett_mpi_problem *problem, const rett_axes *axes, rett_side side,
                             int process, rett_view *view) {
  const librettProblem *tensor = &problem->tensor;
  const int64_t *given = side == RETT_INPUT ? tensor->inputStrides : tensor->outputStrides;
  *view = (rett_view){.strides = {1}, .last_byte = (int64_t)tensor->elementSize - 1};
  rett_cell_block(&problem->grids[side], rett_cell_of(&problem->grids[side], process),
                  &view->block);
  TRY(check_view(tensor, side, &view->block));

  int64_t dense = 1;
  for (int speed = 1; speed < axes->rank && view->block.elements > 0; speed++) {
    const int axis = axes->by_speed[side][speed];
    const int64_t extent = view->block.extents[axes->side_axis[side][axis]];
    if (extent == 1) /* its stride is never taken, and may be anything */
      continue;
    view->strides[axis] =
        (given ? given[axes->side_axis[side][axis]] : dense) * axes->element_units;
    const int64_t reach = view->strides[axis] * (extent - 1) * axes->unit_bytes;
    *(reach < 0 ? &view->first_byte : &view->last_byte) += reach;
    dense *= extent;
  }
  return LIBRETT_SUCCESS;
}

static librettResult plan_shape(const librettProblem *tensor, const rett_axes *axes,
                                const rett_cut *cut, const rett_view *const *views,
                                rett_chunk_shape *shape) {
  /* Without its axes of extent 1, a box of under 2^63 bytes is within librett's rank. */
  int64_t extents[LIBRETT_MAX_RANK], strides[RETT_SIDES][LIBRETT_MAX_RANK];
  int64_t packed = 1;
  int rank = 0;
  shape->contiguous = true;
  for (int speed = 0; speed < axes->rank; speed++) {
    const int axis = axes->by_speed[cut->layout][speed];
    if (cut->extents[axis] == 1)
      continue;
    for (rett_side side = 0; side < RETT_SIDES; side++) {
      strides[side][rank] = views[side] ? views[side]->strides[axis] : packed;
      shape->contiguous &= strides[side][rank] == packed;
    }
    extents[rank++] = cut->extents[axis];
    packed *= cut->extents[axis];
  }
  shape->bytes = packed * axes->unit_bytes;
  const librettProblem problem = {.rank = rank,
                                  .extents = extents,
                                  .type = tensor->type,
                                  .elementSize = (size_t)axes->unit_bytes,
                                  .inputStrides = strides[RETT_INPUT],
                                  .outputStrides = strides[RETT_OUTPUT],
                                  .conjugate = views[RETT_OUTPUT] && tensor->conjugate,
                                  .backend = tensor->backend};
  return rett_from_core(librettCreate(&shape->plan, &problem));
}

/* Lists the loops, and in `short_axes` those axes whose last chunk is short. Returns their count.
 */
static int list_loops(const rett_piece *piece, const rett_cut *cut, const rett_view *const *views,
                      rett_transfer *transfer, int *short_axes) {
  const rett_axes *axes = piece->axes;
  int short_count = 0;
  transfer->chunks = 1;
  for (int speed = 0; speed < axes->rank; speed++) {
    const int axis = axes->by_speed[RETT_OUTPUT][speed];
    rett_chunk_loop loop = {.count = (piece->extents[axis] - 1) / cut->extents[axis] + 1};
    for (rett_side side = 0; side < RETT_SIDES; side++) {
      const int64_t stride = views[side] ? views[side]->strides[axis] * axes->unit_bytes : 0;
      transfer->offsets[side] += stride * piece->offsets[side][axis];
      loop.steps[side] = loop.count > 1 ? stride * cut->extents[axis] : 0;
    }
    if (piece->extents[axis] % cut->extents[axis] != 0) {
      loop.short_shape = 1 << short_count;
      short_axes[short_count++] = axis;
    }
    if (loop.count > 1)
      transfer->loops[transfer->loop_count++] = loop;
    transfer->chunks *= loop.count;
  }
  return short_count;
}

librettResult rett_plan_transfer(const librettProblem *tensor, const rett_piece *piece,
                                 const rett_cut *cut, const rett_view *input,
                                 const rett_view *output, rett_transfer *transfer) {
  const rett_view *const views[RETT_SIDES] = {input, output};
  transfer->loops = calloc((size_t)piece->axes->rank, sizeof *transfer->loops);
  if (!transfer->loops)
    return NO_MEMORY("a plan");
  int short_axes[RETT_PIECE_AXES];
  const int short_count = list_loops(piece, cut, views, transfer, short_axes);
  for (int number = 0; number < 1 << short_count; number++) {
    rett_cut shortened = *cut;
    for (int bit = 0; bit < short_count; bit++)
      if (number >> bit & 1)
        shortened.extents[short_axes[bit]] =
            piece->extents[short_axes[bit]] % cut->extents[short_axes[bit]];
    TRY(plan_shape(tensor, piece->axes, &shortened, views, &transfer->shapes[number]));
  }
  return LIBRETT_SUCCESS;
}

void rett_free_transfer(rett_transfer *transfer) {
  for (int number = 0; number < RETT_CHUNK_SHAPES; number++)
    if (transfer->shapes[number].plan)
      librettDestroy(transfer->shapes[number].plan);
  free(transfer->loops);
}

rett_chunk rett_chunk_at(const rett_transfer *transfer, int64_t index) {
  rett_chunk chunk = {transfer->shapes,
                      {transfer->offsets[RETT_INPUT], transfer->offsets[RETT_OUTPUT]}};
  for (int i = 0; i < transfer->loop_count; i++) {
    const rett_chunk_loop *loop = &transfer->loops[i];
    const int64_t place = index % loop->count;
    index /= loop->count;
    for (rett_side side = 0; side < RETT_SIDES; side++)
      chunk.offsets[side] += place * loop->steps[side];
    if (place == loop->count - 1)
      chunk.shape += loop->short_shape;
  }
  return chunk;
}
