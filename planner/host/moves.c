#include "planner/host/moves.h"

#include <stdlib.h>
#include <string.h>

enum {
  GATHER_RUN = 16,        /* elements that make the gather's inner loop worth entering */
  MAX_LARGE_TABLES = 8192 /* entries, for a large tile */
};

static void list_axes(const rett_tensor *tensor, const rett_tile *tile, bool direct,
                      rett_moves *moves) {
  int64_t pitch = tile->element_bytes;
  for (int i = 0; i < tile->rank; i++) {
    const rett_axis *axis = &tensor->axes[tile->in_buffer[i]];
    const int32_t extent = tile->extents[tile->in_buffer[i]];
    moves->axes[i] =
        (rett_move_axis){axis->in, direct ? axis->out : pitch, extent, 1, RETT_ORIGINS};
    pitch *= extent;
  }
  moves->rank = tile->rank;
  moves->along = moves->across = 1;
  moves->across_rank = 0;
}

/* Adds axis `next` to the output run, if it continues one whose elements are `step` apart. */
static bool extend_along(rett_moves *moves, int next, int64_t step) {
  if (next == moves->rank)
    return false;
  rett_move_axis *axis = &moves->axes[next];
  if (axis->role != RETT_ORIGINS || (uint64_t)axis->to != (uint64_t)step * moves->along)
    return false;
  axis->role = RETT_ALONG;
  moves->along *= axis->extent;
  return true;
}

static bool extend_across(rett_moves *moves, int64_t element_bytes) {
  for (int i = 0; i < moves->rank; i++) {
    rett_move_axis *axis = &moves->axes[i];
    if (axis->role == RETT_ORIGINS && llabs(axis->in) == element_bytes * moves->across) {
      axis->role = RETT_ACROSS;
      moves->across *= axis->extent;
      moves->across_order[moves->across_rank++] = (uint8_t)i;
      return true;
    }
  }
  return false;
}

static void plan_gather(rett_moves *moves) {
  for (int next = 0; moves->along < GATHER_RUN && next < moves->rank; next++)
    if (!extend_along(moves, next, moves->axes[0].to))
      return;
}

/* An axis that continues both runs goes to the shorter. */
static bool plan_transpose(const rett_cpu *cpu, int size, rett_moves *moves) {
  const int padded = rett_padded(size);
  if (padded > RETT_PIECE || padded & (padded - 1) ||
      (padded != size && moves->mover != RETT_WIDE_STORE))
    return false;
  bool along_open = true;
  bool across_open = true;
  for (int next = 0; along_open || across_open;)
    if (along_open && (!across_open || moves->along <= moves->across))
      along_open = extend_along(moves, next++, size);
    else
      across_open = extend_across(moves, size);
  const int shorter = (int)rett_smaller(moves->along, moves->across) * padded;
  if (moves->mover == RETT_HALF_LANE) {
    moves->isa = RETT_BASELINE;
    return size <= 2 && shorter >= RETT_PIECE / 2 && shorter < RETT_PIECE;
  }
  const int wide = moves->mover >= RETT_SQUARE      ? shorter
                   : moves->mover == RETT_WIDE_LOAD ? moves->across * padded
                                                    : moves->along * padded;
  while (moves->isa > RETT_BASELINE && rett_mover_bytes(moves->mover, moves->isa) > wide)
    moves->isa--;
  if (moves->mover == RETT_SQUARE && moves->isa > RETT_BASELINE && size <= 2)
    return false; /* it would not fit in the registers */
  if (shorter < RETT_PIECE || moves->isa > RETT_BASELINE)
    return shorter >= RETT_PIECE;
  /* With one lane, the three movers are the same. SSE2 cannot pad, even on a later processor. */
  return padded == size ? moves->mover == RETT_SQUARE
                        : cpu->isa == RETT_BASELINE && cpu->permutes_bytes;
}

/* Lists the input offsets of the whole elements at the start of the buffer that fit in a vector. */
static int list_pattern(int size, int width, rett_moves *moves, int64_t offsets[RETT_LINE]) {
  int count = 1;
  offsets[0] = 0;
  for (int i = 0; i < moves->rank; i++) {
    rett_move_axis *axis = &moves->axes[i];
    const int room = width / (count * size);
    axis->step = room < axis->extent ? room : axis->extent;
    for (int at = count; at < count * axis->step; at++)
      offsets[at] = offsets[at - count] + axis->in;
    count *= axis->step;
    if (axis->step < axis->extent)
      break;
  }
  return count;
}

/* Covers the pattern with input vectors, each starting at the lowest element still uncovered. */
static bool cover_pattern(int size, int width, const int64_t *offsets, int count,
                          rett_shuffle *shuffle) {
  uint64_t uncovered = UINT64_MAX >> (RETT_LINE - count);
  *shuffle = (rett_shuffle){.bytes = count * size};
  int64_t start = 0;
  for (int i = 0; i < count; i++)
    start = offsets[i] < start ? offsets[i] : start;
  for (; uncovered && shuffle->windows < RETT_MAX_WINDOWS; shuffle->windows++) {
    int64_t next = INT64_MAX;
    for (uint64_t rest = uncovered; rest; rest &= rest - 1) {
      const int i = __builtin_ctzll(rest);
      if (offsets[i] - start > width - size) {
        next = offsets[i] < next ? offsets[i] : next;
        continue;
      }
      uncovered ^= UINT64_C(1) << i;
      for (int byte = 0; byte < size; byte++) {
        shuffle->pick[i * size + byte] = (uint8_t)(offsets[i] - start + byte);
        shuffle->window[i * size + byte] = (uint8_t)shuffle->windows;
      }
    }
    shuffle->offsets[shuffle->windows] = start;
    start = next;
  }
  return !uncovered;
}

static bool plan_shuffle(int size, rett_moves *moves) {
  const int width = rett_mover_bytes(RETT_SHUFFLE, moves->isa);
  if (2 * size > width)
    return false;
  /* With a vector to load for each element, it would only be a slower gather. */
  if (moves->rank == 0 ||
      (llabs(moves->axes[0].in) >= width && moves->axes[0].extent * size * 2 > width))
    return false;
  int64_t offsets[RETT_LINE];
  const int count = list_pattern(size, width, moves, offsets);
  return cover_pattern(size, width, offsets, count, &moves->shuffle);
}

int rett_skipping_axis(const rett_moves *moves, rett_role role) {
  if (role == RETT_ACROSS) {
    const int slowest = moves->across_rank ? moves->across_order[moves->across_rank - 1] : -1;
    return slowest >= 0 && moves->axes[slowest].in < 0 ? -1 : slowest;
  }
  int slowest = moves->rank - 1;
  while (slowest >= 0 && moves->axes[slowest].role != role)
    slowest--;
  return slowest;
}

/* As kernels/host/scale_direct.h requires. */
static bool can_scale_directly(const rett_tensor *tensor, const rett_tile *tile,
                               const rett_moves *moves) {
  for (int i = 0; i < moves->rank; i++) {
    const int axis = tile->in_buffer[i];
    if (tensor->axes[axis].extent % tile->extents[axis] &&
        rett_skipping_axis(moves, moves->axes[i].role) != i)
      return false;
  }
  return moves->mover == RETT_GATHER ||
         (moves->mover == RETT_SQUARE && tensor->axes[0].extent == 1 && tile->element_bytes >= 4);
}

bool rett_plan_moves(const rett_tensor *tensor, const rett_tile *tile, bool direct,
                     rett_mover mover, rett_moves *moves) {
  moves->mover = mover;
  moves->direct = direct;
  moves->isa = tensor->cpu->isa;
  list_axes(tensor, tile, direct, moves);
  if (mover == RETT_GATHER)
    plan_gather(moves);
  else if (mover == RETT_SHUFFLE
               ? direct || !tensor->cpu->permutes_bytes || !plan_shuffle(tile->element_bytes, moves)
               : !plan_transpose(tensor->cpu, tile->element_bytes, moves))
    return false;
  moves->origins = 1;
  for (int i = 0; i < moves->rank; i++)
    if (moves->axes[i].role == RETT_ORIGINS)
      moves->origins *= (int32_t)rett_steps(moves->axes[i].extent, moves->axes[i].step);
  if (tile->is_large && (mover == RETT_TWO_PASS ||
                         2 * moves->origins + moves->along + moves->across > MAX_LARGE_TABLES))
    return false;
  return !direct || tensor->usage.type == RETT_BYTES || can_scale_directly(tensor, tile, moves);
}
