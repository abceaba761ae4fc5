#include "kernels/host/run_tiles.h"
#include "kernels/host/kernels.h"

#include <string.h>

/* Offsets into the scratch memory. */
typedef struct {
  size_t buffer, halfway, tables, tiles, open, carried_lines, scraps, stretches, end;
} scratch_layout;

static scratch_layout lay_out(const rett_tile_plan *plan) {
  const size_t staged = plan->route == RETT_DIRECT ? 0 : (size_t)plan->tile_bytes + RETT_LINE;
  size_t entries = 0;
  for (int table = 0; table < RETT_RUNS_IN; table++)
    entries += plan->nests[table].length;
  scratch_layout layout = {.end = RETT_LINE};
  layout.buffer = rett_reserve(&layout.end, staged);
  layout.halfway = rett_reserve(&layout.end, plan->halfway_bytes);
  layout.tables = rett_reserve(&layout.end, entries * sizeof(int64_t));
  layout.tiles = rett_reserve(&layout.end, plan->block_tiles * sizeof(rett_tile_place));
  layout.open = rett_reserve(&layout.end, plan->carried_rows * sizeof(bool));
  layout.carried_lines = rett_reserve(&layout.end, (size_t)plan->carried_rows * RETT_LINE);
  layout.scraps = rett_reserve(&layout.end, sizeof(rett_scraps));
  /* Room for any plan's, since the next block may be another job's. */
  layout.stretches = rett_reserve(&layout.end, sizeof(int64_t[RETT_FETCH_ROOM]));
  return layout;
}

size_t rett_tile_scratch_bytes(const rett_tile_plan *plan) {
  return lay_out(plan).end;
}

/* Passes each stretch of rows that no earlier tile covers to `kernel`. */
static void for_new_rows(rett_context *context, char *buffer, char *out, rett_row_kernel *kernel) {
  const rett_tile_plan *plan = context->plan;
  const int64_t count = plan->nests[RETT_ROWS_OUT].length;
  const int64_t bytes = context->done[RETT_IN_ROW];
  const int64_t inner = context->done[RETT_INNER_ROWS];
  const int64_t outer = context->done[RETT_OUTER_ROWS];
  const int64_t stretch = inner ? plan->repeat_unit[RETT_OUTER_ROWS] : count - outer;
  for (int64_t row = outer; row < count; row += stretch)
    kernel(context, &(rett_rows){buffer + bytes, out + bytes, row + inner, row + stretch,
                                 plan->row_bytes - bytes});
}

static void run_tile(rett_context *context, const char *in, char *out, char *buffer) {
  const rett_tile_plan *plan = context->plan;
  const rett_kernels *kernels = rett_kernel_sets[plan->isa];
  const rett_kernels *movers = rett_kernel_sets[plan->mover_isa];
  const bool scaled = context->scaling->type != RETT_BYTES;
  if (plan->route == RETT_DIRECT) {
    (scaled ? movers->move_and_scale : movers->move)[plan->mover](context, in, out);
    return;
  }
  movers->move[plan->mover](context, in, buffer);
  if (plan->route == RETT_STAGED) {
    for_new_rows(context, buffer, out, scaled ? kernels->scale : kernels->store);
    return;
  }
  if (scaled)
    kernels->scale_buffer(context, buffer);
  for_new_rows(context, buffer, out, kernels->stream);
}

/* Rows stay open for the next tile of their chain, unless that is another thread's. A first piece
 * of less than a line cannot, since the line that it would carry starts in another thread's part.
 */
static void link_rows(rett_context *context, bool continued, bool *open) {
  const int64_t bytes = context->plan->row_bytes - context->done[RETT_IN_ROW];
  context->opens = !*open;
  *open = continued && (*open || bytes >= RETT_LINE);
  context->closes = !*open;
}

static rett_context prepare(const rett_tile_job *job, char *scratch, const scratch_layout *layout) {
  const rett_tile_plan *plan = job->plan;
  rett_context context = {.plan = plan,
                          .scaling = &job->operands->scaling,
                          .in_end = job->operands->in + plan->in_end,
                          .halfway = scratch + layout->halfway,
                          .scraps = (void *)(scratch + layout->scraps)};
  context.scraps->made = 0;
  int64_t *table = (void *)(scratch + layout->tables);
  for (int i = 0; i < RETT_RUNS_IN; i++) {
    rett_fill_table(plan, &plan->nests[i], 0, table);
    context.tables[i] = table;
    table += plan->nests[i].length;
  }
  memset(scratch + layout->open, 0, plan->carried_rows * sizeof(bool));
  return context;
}

/* Each tile fetches its even part of the list, since the work that kernels report is inexact and
 * memory must not stand idle. */
static void run_block(rett_context *context, const rett_operands *operands, int count, bool is_last,
                      char *scratch, const scratch_layout *layout) {
  const rett_tile_place *tiles = (const void *)(scratch + layout->tiles);
  const int64_t *const list = context->fetch.next;
  const int64_t length = list ? context->fetch.end - list : 0;
  const int64_t part = length * RETT_FETCH_UNIT / count + 1;
  for (int i = 0; i < count; i++) {
    const rett_tile_place *tile = &tiles[i];
    for (int repeat = 0; repeat < RETT_REPEAT_COUNT; repeat++)
      context->done[repeat] = tile->repeated[repeat];
    if (context->plan->ragged) {
      context->carried = scratch + layout->carried_lines + (size_t)tile->carried * RETT_LINE;
      link_rows(context, tile->continued && !is_last,
                (bool *)(scratch + layout->open) + tile->carried);
    }
    if (list)
      context->fetch.end = list + (i + 1) * part / RETT_FETCH_UNIT;
    run_tile(context, operands->in + tile->in, operands->out + tile->out, scratch + layout->buffer);
    rett_fetch_rest(&context->fetch);
  }
}

void rett_run_tiles(rett_tile_job job, int64_t first, int64_t end, rett_tile_job next,
                    char *scratch) {
  const rett_tile_plan *plan = job.plan;
  const scratch_layout layout = lay_out(plan);
  rett_context context = prepare(&job, scratch, &layout);
  int64_t *stretches = (void *)(scratch + layout.stretches);
  const int tile_work = plan->tile_bytes * (plan->route == RETT_DIRECT ? 1 : 2);
  int64_t block[RETT_HOST_MAX_AXES];
  if (end < plan->blocks)
    end -= rett_find_block(plan, end, block);
  if (first > 0)
    first -= rett_find_block(plan, first, block);
  rett_find_block(plan, first, block);
  for (int64_t number = first; number < end; number++) {
    const bool is_last = number + 1 == end;
    const int count = rett_list_tiles(plan, block, (void *)(scratch + layout.tiles));
    const int64_t work = (int64_t)count * tile_work;
    if (!is_last)
      rett_find_block(plan, number + 1, block);
    context.fetch = is_last ? rett_aim_fetch(&next, NULL, work, stretches)
                            : rett_aim_fetch(&job, block, work, stretches);
    run_block(&context, job.operands, count, is_last, scratch, &layout);
  }
  if (plan->route == RETT_STREAMED)
    rett_kernel_sets[plan->isa]->drain(context.scraps);
}
