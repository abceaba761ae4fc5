/* What a mover does with one tile. */
#include "planner/host/cost.h"

static void find_rows(const rett_moves *moves, rett_lattice *in, rett_lattice *to) {
  rett_empty_lattice(in);
  rett_empty_lattice(to);
  for (int i = 0; i < moves->rank; i++)
    if (moves->axes[i].role == RETT_ALONG)
      rett_extend_lattice(in, moves->axes[i].in, moves->axes[i].extent);
  for (int i = 0; i < moves->across_rank; i++) {
    const rett_move_axis *axis = &moves->axes[moves->across_order[i]];
    rett_extend_lattice(to, axis->to, axis->extent);
  }
}

/* Lines that share a set evict each other, and wait for each other on their way in. */
static void count_crowding(rett_tally *tally, int size, const rett_moves *moves, float vectors) {
  rett_lattice in;
  rett_lattice to;
  find_rows(moves, &in, &to);
  const rett_mover mover = moves->mover;
  const int wide = rett_mover_bytes(mover, moves->isa) / size;
  const float lines = (float)(moves->origins * moves->along * moves->across * size) / RETT_LINE;
  const float lanes = vectors * (float)(1 << moves->isa);
  const int64_t tallest =
      mover == RETT_TWO_PASS ? moves->along : rett_smaller(moves->along, RETT_TALLEST_LOOP);
  const float down = rett_doublings(rett_overload(&in, tallest, rett_first_cache));
  const float over = rett_doublings(rett_overload(&to, moves->across, rett_first_cache));
  const bool follows_input = mover == RETT_WIDE_STORE || mover == RETT_TWO_PASS;
  COUNT(CROWDED_READ, follows_input ? 0 : lines * down);
  COUNT(CROWDED_VISIT, (float)(moves->origins * moves->along) * down);
  if (mover == RETT_WIDE_STORE)
    COUNT(EVICTED, lanes * rett_evicted(rett_overload(&in, wide, rett_first_cache) / 2));
  if (mover == RETT_WIDE_LOAD)
    COUNT(EVICTED_STORE, lanes * rett_evicted(rett_overload(&to, wide, rett_first_cache)));
  if (!moves->direct)
    return;
  const int64_t visits = moves->origins * moves->across *
                         (follows_input ? 1 : rett_steps(moves->along, RETT_TALLEST_LOOP));
  COUNT(WRITE_VISIT, mover == RETT_WIDE_STORE ? lines : (float)visits);
  COUNT(CROWDED_ROW, (float)visits * over);
  if (mover != RETT_TWO_PASS)
    COUNT(CROWDED_WRITE,
          lines * (mover == RETT_WIDE_STORE
                       ? over
                       : rett_doublings(rett_overload(&to, wide, rett_first_cache))));
}

/* Rows that are not whole vectors apart have most of their vectors in two lines. */
static void count_splitting(rett_tally *tally, const rett_moves *moves, float vectors) {
  if (moves->across_rank == 0)
    return;
  const int width = rett_mover_bytes(moves->mover, moves->isa);
  const float split = vectors * (float)width / RETT_LINE;
  const bool loads = moves->mover != RETT_WIDE_STORE && moves->axes[0].in % width;
  const bool stores = moves->mover != RETT_WIDE_LOAD &&
                      (moves->axes[moves->across_order[0]].to % width ||
                       (moves->direct && tally->tensor->usage.out_alignment < width));
  COUNT(SPLIT_LOAD, loads ? split : 0);
  COUNT(SPLIT_STORE, stores ? split : 0);
}

static void count_transposing(rett_tally *tally, int size, const rett_moves *moves) {
  const rett_mover mover = moves->mover;
  const int wide = rett_mover_bytes(mover, moves->isa) / size;
  const int side = mover >= RETT_SQUARE ? wide : RETT_PIECE / size;
  const int64_t down = rett_steps(moves->along, mover == RETT_WIDE_LOAD ? side : wide);
  const int64_t over = rett_steps(moves->across, mover == RETT_WIDE_STORE ? side : wide);
  const float vectors = (float)(moves->origins * down * over * side);
  const int64_t loops = mover == RETT_TWO_PASS ? (down << moves->isa) + (over * side >> moves->isa)
                        : rett_goes_across(mover)
                            ? down
                            : over * rett_steps(moves->along, RETT_TALLEST_LOOP);
  COUNT(LOOP, moves->origins * loops);
  COUNT(PATCH, moves->origins * down * over *
                   (mover == RETT_TWO_PASS ? (1 << moves->isa) + (side >> moves->isa) : 1));
  COUNT(SCALE, moves->direct && tally->tensor->usage.type != RETT_BYTES ? vectors : 0);
  COUNT(RELOAD, moves->direct && tally->tensor->usage.accumulate && moves->along % side
                    ? moves->origins * moves->across
                    : 0);
  rett_count_turning(tally, mover, moves->isa, size, vectors);
  count_splitting(tally, moves, vectors);
  count_crowding(tally, size, moves, vectors);
}

static void count_gathering(rett_tally *tally, int size, const rett_moves *moves) {
  const int width = (int)rett_smaller(rett_mover_bytes(moves->mover, moves->isa),
                                      size > RETT_LINE ? RETT_LINE / 2 : RETT_LINE);
  const float elements = (float)(moves->origins * moves->along);
  const int64_t each = size > width                         ? rett_steps(size, width)
                       : moves->direct && size & (size - 1) ? 2
                                                            : 1;
  rett_lattice in;
  rett_lattice to;
  find_rows(moves, &in, &to);
  const float overload = rett_overload(&in, moves->along, rett_first_cache);
  COUNT(LOOP, moves->origins);
  COUNT(ELEMENT, elements * (float)each);
  COUNT(EVICTED, size < RETT_LINE ? elements * rett_evicted(overload) : 0);
  COUNT(CROWDED_VISIT, elements * rett_doublings(overload));
  if (!moves->direct)
    return;
  int64_t run = size;
  for (const rett_move_axis *axis = moves->axes; axis < moves->axes + moves->rank; axis++) {
    if (axis->to == run)
      run *= axis->extent;
    else
      rett_extend_lattice(&to, axis->to, axis->extent);
  }
  const float apart = to.rank ? (float)rett_smaller(to.axes[0].stride, RETT_LINE) / RETT_LINE : 1;
  COUNT(CROWDED_ROW,
        (float)to.rows * apart * rett_doublings(rett_overload(&to, to.rows, rett_first_cache)));
  const rett_type type = tally->tensor->usage.type;
  if (type != RETT_BYTES && size == rett_type_bytes(type))
    COUNT(SCALE, elements);
  else if (type != RETT_BYTES)
    rett_count_scaling(tally, elements, size);
}

/* Unless a mover's runs are whole stores, one lies across each page boundary of the buffer. */
static int page_splits(const rett_tile *tile, const rett_moves *moves) {
  const rett_mover mover = moves->mover;
  const int run = mover == RETT_SHUFFLE  ? moves->shuffle.bytes
                  : mover == RETT_GATHER ? tile->element_bytes
                                         : tile->element_bytes * moves->along;
  const int store = mover == RETT_WIDE_LOAD ? RETT_PIECE : rett_mover_bytes(mover, moves->isa);
  return !moves->direct && run % store && run & (run - 1) ? (RETT_LINE + tile->bytes) / RETT_PAGE
                                                          : 0;
}

void rett_count_moves(rett_tally *tally, const rett_tile *tile, const rett_moves *moves) {
  if (moves->mover == RETT_GATHER) {
    count_gathering(tally, tile->element_bytes, moves);
  } else if (moves->mover == RETT_SHUFFLE) {
    COUNT(VECTOR, moves->origins);
    COUNT(LOOP, (float)moves->origins / 4);
    COUNT(WINDOW, moves->origins * moves->shuffle.windows);
  } else {
    count_transposing(tally, rett_padded(tile->element_bytes), moves);
  }
  COUNT(PAGE_SPLIT, page_splits(tile, moves));
  COUNT(TABLE,
        (float)((2 * moves->origins + moves->along + moves->across) * tally->tensor->threads) /
            tile->count);
}
