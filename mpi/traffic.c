/* Finds whom a process exchanges pieces with, and how. Both ends of a piece decide alike. */
#include "mpi/plan.h"
#include "mpi/status.h"

#include <stdlib.h>

/* Pieces with shorter runs share cache lines or, in the input, what the hardware reads ahead. */
static const int64_t woven_run_bytes[RETT_SIDES] = {1024, 2 * RETT_LINE_BYTES};

typedef struct {
  const rett_mpi_problem *problem;
  const rett_axes *axes;
  rett_mpi_plan *plan;
} planning;

/* The piece that a cell of the other side has in common with this process's block on `side`. */
static bool meet_cell(const planning *work, rett_side side, int cell, rett_piece *piece) {
  const librettMpiBlock *own = &work->plan->sides[side].view.block;
  librettMpiBlock other;
  rett_cell_block(&work->problem->grids[rett_other_side(side)], cell, &other);
  return side == RETT_INPUT ? rett_meet(work->axes, own, &other, piece)
                            : rett_meet(work->axes, &other, own, piece);
}

static librettResult add_transfer(const planning *work, rett_side side, int peer,
                                  const rett_piece *piece) {
  rett_mpi_plan *plan = work->plan;
  rett_traffic *traffic = &plan->sides[side];
  rett_transfer *grown = reallocarray(traffic->transfers, traffic->count + 1U, sizeof *grown);
  if (!grown)
    return NO_MEMORY("a plan");
  traffic->transfers = grown;
  rett_transfer *transfer = &grown[traffic->count++];
  const int ahead = side == RETT_INPUT ? peer - plan->process : plan->process - peer;
  *transfer = (rett_transfer){.peer = peer,
                              .distance = ahead < 0 ? ahead + plan->processes : ahead,
                              .neighbour = rett_worth_sharing(piece->bytes)
                                               ? rett_neighbour(&plan->node, peer)
                                               : RETT_NO_NEIGHBOUR};
  rett_cut cut;
  if (plan->staged || transfer->neighbour != RETT_NO_NEIGHBOUR)
    rett_cut_evenly(piece, plan->slot_bytes, &cut);
  else
    rett_cut_for_messages(piece, plan->slot_bytes, &cut);
  TRY(rett_plan_transfer(&work->problem->tensor, piece, &cut,
                         side == RETT_INPUT ? &traffic->view : NULL,
                         side == RETT_OUTPUT ? &traffic->view : NULL, transfer));
  traffic->chunks += transfer->chunks;
  traffic->bytes += piece->bytes;
  return LIBRETT_SUCCESS;
}

static int by_distance(const void *left, const void *right) {
  return ((const rett_transfer *)left)->distance - ((const rett_transfer *)right)->distance;
}

static librettResult plan_side(const planning *work, rett_side side) {
  const rett_grid *others = &work->problem->grids[rett_other_side(side)];
  for (int cell = 0; cell < others->cells; cell++) {
    const int peer = rett_cell_owner(others, cell);
    rett_piece piece;
    if (peer != work->plan->process && meet_cell(work, side, cell, &piece))
      TRY(add_transfer(work, side, peer, &piece));
  }
  rett_traffic *traffic = &work->plan->sides[side];
  if (traffic->count > 0)
    qsort(traffic->transfers, (size_t)traffic->count, sizeof *traffic->transfers, by_distance);
  return LIBRETT_SUCCESS;
}

/* One call moves the piece that stays, unless it is woven in with those that travel: then it goes
 * in step with their chunks, so that a line of the blocks is fetched once. */
static librettResult plan_staying(const planning *work) {
  rett_mpi_plan *plan = work->plan;
  const rett_view *input = &plan->sides[RETT_INPUT].view, *output = &plan->sides[RETT_OUTPUT].view;
  rett_piece piece;
  if (!rett_meet(work->axes, &input->block, &output->block, &piece))
    return LIBRETT_SUCCESS;
  bool woven = false;
  for (rett_side side = 0; side < RETT_SIDES; side++)
    woven |= plan->sides[side].count > 0 &&
             rett_run_bytes(&piece, piece.extents, side) < woven_run_bytes[side];
  rett_cut cut;
  rett_cut_evenly(&piece, woven && !plan->device ? plan->slot_bytes : piece.bytes, &cut);
  return rett_plan_transfer(&work->problem->tensor, &piece, &cut, input, output, &plan->staying);
}

librettResult rett_plan_traffic(const rett_mpi_problem *problem, const rett_axes *axes,
                                rett_mpi_plan *plan) {
  const planning work = {problem, axes, plan};
  for (rett_side side = 0; side < RETT_SIDES; side++)
    TRY(plan_side(&work, side));
  return plan_staying(&work);
}
