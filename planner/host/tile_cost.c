/* What it takes to bring one tile in and out, whatever the mover. */
#include "planner/host/cost.h"

/* The runs of a block, on the input's side. */
static void find_runs(const rett_tensor *tensor, const rett_tile *tile, const rett_block *block,
                      rett_lattice *starts) {
  rett_empty_lattice(starts);
  for (int axis = 0; axis < tensor->rank; axis++)
    if (block->in.axes >> axis & 1)
      rett_extend_lattice(starts, tensor->axes[axis].in,
                          rett_block_extent(tensor, tile, block, axis));
}

static void count_reading(rett_tally *tally, const rett_tile *tile, const rett_block *block,
                          rett_route route) {
  const rett_tensor *tensor = tally->tensor;
  const float lines = (float)tile->bytes / RETT_LINE;
  const float rows = (float)tile->bytes / (float)tile->in_row_bytes;
  COUNT(TILE, 1);
  COUNT(SPILL, tile->is_large ? 0 : lines * (float)tile->bytes / RETT_FIRST_CACHE_BYTES);
  COUNT(READ_ROW, rows);
  COUNT(FAR_ROW, rows > RETT_NEAR_PAGES && !tile->is_large ? rows - RETT_NEAR_PAGES : 0);
  const float repeats = tally->repeats;
  tally->repeats *= block->count / tile->count;
  COUNT(READ_REGION, block->in.regions);
  COUNT(READ_RUN, block->in.count);
  rett_lattice starts;
  rett_empty_lattice(&starts);
  if (rett_may_fetch(tensor, true)) {
    find_runs(tensor, tile, block, &starts);
    rett_count_fetching(tally, &starts, block->in.count, block->in.bytes);
  }
  tally->repeats = repeats;
  COUNT(LOST_ROW, route == RETT_STREAMED ? rows * rett_lost_pages(&starts, (int64_t)rows) : 0);
}

/* The rows of a tile, and then of the tiles beside it in a block. */
static void find_output_rows(const rett_tensor *tensor, const rett_tile *tile,
                             const rett_block *block, rett_lattice *rows) {
  rett_empty_lattice(rows);
  for (int i = 0; i < tile->rank; i++)
    if (tile->in_buffer[i] >= tile->row_axes)
      rett_extend_lattice(rows, tensor->axes[tile->in_buffer[i]].out,
                          rett_block_extent(tensor, tile, block, tile->in_buffer[i]));
  for (int axis = tile->row_axes; axis < tensor->rank; axis++)
    if (tile->extents[axis] == 1 && !(block->chain >> axis & 1))
      rett_extend_lattice(rows, tensor->axes[axis].out, block->groups[axis]);
}

void rett_count_walk(rett_tally *tally, const rett_tile *tile, const rett_block *block,
                     rett_route route) {
  const rett_tensor *tensor = tally->tensor;
  const float lines = (float)tile->bytes / RETT_LINE;
  const int rows = tile->bytes / tile->row_bytes;
  const float blocks = block->count / tile->count;
  const bool ragged = !rett_rows_are_lines(tensor, tile);
  rett_lattice starts;
  count_reading(tally, tile, block, route);
  if (route != RETT_DIRECT) {
    find_output_rows(tensor, tile, block, &starts);
    COUNT(BUFFER_LINE, lines * (float)(4 >> tensor->cpu->isa));
    COUNT(BUFFER_ROW, rows);
    COUNT(SHORT_ROW,
          tile->row_bytes < RETT_PIECE && block->chain_bytes == tile->row_bytes ? rows : 0);
    if (tensor->usage.type != RETT_BYTES)
      rett_count_scaling(tally, route == RETT_STAGED ? (float)rows : 1,
                         route == RETT_STAGED ? tile->row_bytes : tile->bytes);
  }
  if (route == RETT_STREAMED) {
    const float chains = (float)tile->bytes / (float)block->chain_bytes;
    rett_count_streaming(tally, &starts, rows, starts.rows, (float)tile->row_bytes);
    COUNT(CARRY, ragged ? rows : 0);
    COUNT(SCRAP,
          tensor->usage.out_alignment < RETT_LINE || block->chain_bytes % RETT_LINE ? chains : 0);
    return;
  }
  COUNT(WRITE_LINE, lines + (ragged ? (float)rows : 0));
  COUNT(WRITE_ROW, rows);
  COUNT(WRITE_RUN, (float)block->out.count * blocks);
  COUNT(SHARED_RUN,
        tensor->threads > 1 ? (float)(block->out.count * tensor->threads) / tile->count : 0);
  if (route == RETT_STAGED)
    COUNT(CROWDED_ROW,
          (float)rows * rett_doublings(rett_overload(&starts, rows, rett_first_cache)));
}
