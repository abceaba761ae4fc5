#include "planner/host/build.h"

#include <string.h>

/* Tables are opened in the order of rett_table, so each one's loops follow the last one's. */
static rett_nest *open_table(rett_tile_plan *plan, rett_table table) {
  rett_nest *nest = &plan->nests[table];
  nest->length = 1;
  if (table > 0)
    nest->first_loop = plan->nests[table - 1].first_loop + plan->nests[table - 1].loops;
  return nest;
}

static void add_loop(rett_tile_plan *plan, rett_nest *nest, int64_t stride, int32_t extent,
                     int32_t step) {
  if (step == extent)
    return;
  plan->loops[nest->first_loop + nest->loops++] = (rett_loop){stride, extent, step};
  nest->length *= (int32_t)rett_steps(extent, step);
}

static rett_nest *add_mover_table(rett_tile_plan *plan, rett_table table, const rett_moves *moves,
                                  rett_role role) {
  rett_nest *nest = open_table(plan, table);
  for (int i = 0; i < moves->rank; i++) {
    const rett_move_axis *axis = &moves->axes[i];
    if (axis->role == role)
      add_loop(plan, nest, table == RETT_ORIGINS_TO ? axis->to : axis->in, axis->extent,
               axis->step);
  }
  return nest;
}

static void add_mover(rett_tile_plan *plan, const rett_moves *moves) {
  plan->mover = (uint8_t)moves->mover;
  plan->mover_isa = (uint8_t)moves->isa;
  plan->along_step = moves->rank ? moves->axes[0].to : 0;
  rett_nest *origins = add_mover_table(plan, RETT_ORIGINS_IN, moves, RETT_ORIGINS);
  add_mover_table(plan, RETT_ORIGINS_TO, moves, RETT_ORIGINS);
  add_mover_table(plan, RETT_ALONG_IN, moves, RETT_ALONG);
  rett_nest *across = open_table(plan, RETT_ACROSS_TO);
  for (int i = 0; i < moves->across_rank; i++) {
    const rett_move_axis *axis = &moves->axes[moves->across_order[i]];
    if (axis->in < 0) { /* vectors load forwards, so start from the far end */
      origins->base += (axis->extent - 1) * axis->in;
      across->base += (axis->extent - 1) * axis->to;
    }
    add_loop(plan, across, axis->in < 0 ? -axis->to : axis->to, axis->extent, 1);
  }
  if (moves->mover == RETT_SHUFFLE)
    plan->shuffle = moves->shuffle;
  if (moves->mover == RETT_TWO_PASS) {
    const int width = rett_mover_bytes(moves->mover, moves->isa);
    const int side = width / plan->element_bytes;
    const int64_t vectors = rett_halfway_pitch(moves->along, side, 1 << moves->isa);
    plan->halfway_bytes =
        (int32_t)(rett_steps(moves->across, side) * (side >> moves->isa) * vectors * width);
  }
  plan->tile_end = plan->element_bytes;
  for (int i = 0; i < moves->rank; i++)
    if (moves->axes[i].in > 0)
      plan->tile_end += (moves->axes[i].extent - 1) * moves->axes[i].in;
}

static void add_rows(rett_tile_plan *plan, const rett_tensor *tensor, const rett_tile *tile,
                     uint8_t *repeats) {
  rett_nest *rows = open_table(plan, RETT_ROWS_OUT);
  plan->repeat_unit[RETT_IN_ROW] =
      (int32_t)tensor->axes[plan->route == RETT_DIRECT ? 0 : tile->row_axes - 1].out;
  if (plan->route == RETT_DIRECT)
    return;
  for (int i = 0; i < tile->rank; i++) {
    const int axis = tile->in_buffer[i];
    if (axis < tile->row_axes)
      continue;
    repeats[axis] = i + 1 == tile->rank ? RETT_OUTER_ROWS : RETT_INNER_ROWS;
    plan->repeat_unit[repeats[axis]] = rows->length;
    add_loop(plan, rows, tensor->axes[axis].out, tile->extents[axis], 1);
  }
}

static void let_mover_skip(rett_tile_plan *plan, const rett_tile *tile, const rett_moves *moves,
                           uint8_t *repeats) {
  const int32_t lengths[] = {moves->origins, moves->along, moves->across};
  for (rett_role role = RETT_ORIGINS; role <= RETT_ACROSS; role++) {
    const int slowest = rett_skipping_axis(moves, role);
    if (slowest < 0)
      continue;
    repeats[tile->in_buffer[slowest]] = (uint8_t)role;
    plan->repeat_unit[role] = lengths[role] / moves->axes[slowest].extent;
  }
}

/* A run may start anywhere in a line, so its stretches cover almost a line more. */
static void add_stretches(rett_tile_plan *plan, rett_table table, const rett_tensor *tensor,
                          const rett_tile *tile, const rett_block *block) {
  const bool input = table == RETT_RUNS_IN;
  const rett_footprint *runs = input ? &block->in : &block->out;
  const int64_t reach = runs->bytes + RETT_LINE - 1;
  rett_nest *nest = open_table(plan, table);
  if (!rett_may_fetch(tensor, input) || (!input && plan->route == RETT_STREAMED) ||
      runs->count * rett_steps(reach, RETT_STRETCH) > RETT_MAX_STRETCHES) {
    nest->length = 0;
    return;
  }
  nest->base = runs->start;
  if (reach > RETT_STRETCH)
    add_loop(plan, nest, 1, (int32_t)reach, RETT_STRETCH);
  for (int i = 0; i < tensor->rank; i++) {
    const int axis = input ? tensor->by_input[i] : i;
    if (runs->axes >> axis & 1)
      add_loop(plan, nest, input ? tensor->axes[axis].in : tensor->axes[axis].out,
               rett_block_extent(tensor, tile, block, axis), 1);
  }
}

/* Whether a direct mover writes only the `fresh` indices that a last tile adds along an axis. Its
 * last patch steps back over them if they are too few, and padded patches finish whole runs. */
static bool keeps_to_fresh(const rett_tile_plan *plan, rett_repeat repeats, int64_t fresh) {
  if (repeats == RETT_IN_ROW)
    return false;
  if (plan->mover == RETT_GATHER)
    return true;
  return plan->element_bytes % 3 != 0 &&
         (repeats == RETT_ORIGINS ||
          fresh * plan->repeat_unit[repeats] * plan->element_bytes >= RETT_LINE);
}

static void add_axis(rett_tile_plan *plan, const rett_axis *axis, int32_t tile, int32_t group,
                     uint8_t repeats, bool chained) {
  if (tile == axis->extent)
    return;
  const int64_t last_block = axis->extent % ((int64_t)tile * group);
  const bool overlaps = plan->route == RETT_DIRECT && last_block > 0 && last_block < tile &&
                        !keeps_to_fresh(plan, repeats, last_block);
  plan->axes[plan->rank++] = (rett_host_axis){.extent = axis->extent,
                                              .in = axis->in,
                                              .out = axis->out,
                                              .tile = (uint16_t)tile,
                                              .group = (uint16_t)group,
                                              .repeats = repeats,
                                              .chained = chained,
                                              .overlaps = overlaps};
  plan->blocks *= rett_steps(axis->extent, (int64_t)tile * group);
}

/* From block to block the chain comes first, so that carried lines are soon finished. The other
 * axes follow the input, or for a cached output follow that, so that threads share few of its
 * lines. */
static void add_walk(rett_tile_plan *plan, const rett_tensor *tensor, const rett_tile *tile,
                     const rett_block *block, const uint8_t *repeats) {
  const uint8_t *order = tensor->distant_output ? tensor->by_input : tensor->by_output;
  plan->blocks = 1;
  for (int axis = 0; axis < tensor->rank; axis++)
    if (block->chain >> axis & 1)
      add_axis(plan, &tensor->axes[axis], tile->extents[axis], block->groups[axis], repeats[axis],
               true);
  const int chain_rank = plan->rank;
  for (int i = 0; i < tensor->rank; i++) {
    const int axis = order[i];
    if (!(block->chain >> axis & 1))
      add_axis(plan, &tensor->axes[axis], tile->extents[axis], block->groups[axis], repeats[axis],
               false);
  }
  /* Within a block the chain comes last, so that tiles which share input lines are neighbours. */
  plan->ragged = plan->route == RETT_STREAMED && !rett_rows_are_lines(tensor, tile);
  plan->carried_rows = plan->ragged ? plan->nests[RETT_ROWS_OUT].length : 0;
  for (int i = 0; i < plan->rank; i++) {
    const int axis = (i + chain_rank) % plan->rank;
    if (plan->axes[axis].group > 1)
      plan->inner[plan->inner_rank++] = (uint8_t)axis;
    if (axis >= chain_rank) {
      plan->axes[axis].row_step = (uint16_t)plan->carried_rows;
      plan->carried_rows *= plan->axes[axis].group;
    }
  }
}

size_t rett_build_tile_plan(const rett_tensor *tensor, const rett_tile *tile,
                            const rett_block *block, const rett_moves *moves, rett_route route,
                            rett_tile_plan *plan) {
  const size_t header = offsetof(rett_tile_plan, axes);
  memset(plan, 0, header);
  plan->in_end = tensor->in_end;
  plan->element_bytes = tile->element_bytes;
  plan->row_bytes = tile->row_bytes;
  plan->tile_bytes = tile->bytes;
  plan->block_tiles = block->tiles;
  plan->isa = (uint8_t)tensor->cpu->isa;
  plan->fetching = (uint8_t)tensor->cpu->fetching;
  plan->route = (uint8_t)route;
  plan->distant_input = tensor->distant_input;
  plan->distant_output = tensor->distant_output;

  uint8_t repeats[RETT_HOST_MAX_AXES]; /* a rett_repeat for each of the tensor's axes */
  memset(repeats, RETT_IN_ROW, sizeof repeats);
  add_mover(plan, moves);
  if (route == RETT_DIRECT)
    let_mover_skip(plan, tile, moves, repeats);
  add_rows(plan, tensor, tile, repeats);
  add_stretches(plan, RETT_RUNS_IN, tensor, tile, block);
  add_stretches(plan, RETT_RUNS_OUT, tensor, tile, block);
  add_walk(plan, tensor, tile, block, repeats);
  return header + plan->rank * sizeof plan->axes[0];
}
