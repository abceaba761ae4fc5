#include "kernels/host/run.h"
#include "kernels/host/kernels.h"

#include <string.h>

#if defined(__x86_64__)

static const rett_kernels *const kernel_sets[] = {&rett_baseline_kernels, &rett_avx2_kernels,
                                                  &rett_avx512_kernels};

rett_isa rett_widest_isa(void) {
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vl"))
    return RETT_AVX512;
  return __builtin_cpu_supports("avx2") ? RETT_AVX2 : RETT_BASELINE;
}

#else

static const rett_kernels *const kernel_sets[] = {&rett_baseline_kernels};

rett_isa rett_widest_isa(void) {
  return RETT_BASELINE;
}

#endif

/* Offsets into the scratch memory. */
typedef struct {
  size_t buffer, tables, tiles, carried_ends, carried_lines, runs, end;
} scratch_layout;

static size_t reserve(size_t *used, size_t bytes) {
  const size_t start = *used;
  *used += (bytes + RETT_LINE - 1) / RETT_LINE * RETT_LINE;
  return start;
}

static scratch_layout lay_out(const rett_host_plan *plan) {
  const size_t staged = plan->route == RETT_DIRECT ? 0 : (size_t)plan->tile_bytes + RETT_LINE;
  size_t entries = 0;
  for (int table = 0; table < RETT_RUNS_IN; table++)
    entries += plan->nests[table].length;
  scratch_layout layout = {.end = RETT_LINE};
  layout.buffer = reserve(&layout.end, staged);
  layout.tables = reserve(&layout.end, entries * sizeof(int64_t));
  layout.tiles = reserve(&layout.end, plan->block_tiles * sizeof(rett_tile_place));
  layout.carried_ends = reserve(&layout.end, plan->carried_rows * sizeof(char *));
  layout.carried_lines = reserve(&layout.end, (size_t)plan->carried_rows * RETT_LINE);
  layout.runs = reserve(&layout.end, sizeof(rett_run_list));
  return layout;
}

size_t rett_scratch_bytes(const rett_host_plan *plan) {
  return lay_out(plan).end;
}

/* Passes each stretch of rows that no earlier tile covers to `kernel`. */
static void for_new_rows(rett_context *context, const rett_tile_place *tile, char *buffer,
                         char *out, rett_row_kernel *kernel) {
  const rett_host_plan *plan = context->plan;
  const int64_t count = plan->nests[RETT_ROWS_OUT].length;
  const int64_t bytes = tile->repeated[RETT_IN_ROW] * plan->repeat_unit[RETT_IN_ROW];
  const int64_t inner = tile->repeated[RETT_INNER_ROWS] * plan->repeat_unit[RETT_INNER_ROWS];
  const int64_t outer = tile->repeated[RETT_OUTER_ROWS] * plan->repeat_unit[RETT_OUTER_ROWS];
  const int64_t stretch = inner ? plan->repeat_unit[RETT_OUTER_ROWS] : count - outer;
  for (int64_t row = outer; row < count; row += stretch)
    kernel(context, &(rett_rows){buffer + bytes, out + bytes, row + inner, row + stretch,
                                 plan->row_bytes - bytes, tile->carried});
}

static void run_tile(rett_context *context, const rett_operands *operands,
                     const rett_tile_place *tile, char *buffer) {
  const rett_host_plan *plan = context->plan;
  const rett_kernels *kernels = kernel_sets[plan->isa];
  const bool scaled = operands->scaling.type != RETT_BYTES;
  char *out = operands->out + tile->out;
  for (int role = RETT_ORIGINS; role <= RETT_ACROSS; role++)
    context->done[role] = tile->repeated[role] * plan->repeat_unit[role];
  kernel_sets[plan->mover_isa]->move[plan->mover](context, operands->in + tile->in,
                                                  plan->route == RETT_DIRECT ? out : buffer);
  if (plan->route == RETT_STAGED)
    for_new_rows(context, tile, buffer, out, scaled ? kernels->scale : kernels->store);
  if (plan->route != RETT_STREAMED)
    return;
  if (scaled)
    kernels->scale_buffer(context, buffer);
  for_new_rows(context, tile, buffer, out, kernels->stream);
}

static rett_context prepare(const rett_host_job *job, char *scratch, const scratch_layout *layout) {
  const rett_host_plan *plan = job->plan;
  rett_context context = {.plan = plan,
                          .scaling = &job->operands->scaling,
                          .in_end = job->operands->in + plan->in_end,
                          .carry = {(void *)(scratch + layout->carried_lines),
                                    (void *)(scratch + layout->carried_ends)}};
  int64_t *table = (void *)(scratch + layout->tables);
  for (int i = 0; i < RETT_RUNS_IN; i++) {
    rett_fill_table(plan, &plan->nests[i], table);
    context.tables[i] = table;
    table += plan->nests[i].length;
  }
  memset(context.carry.ends, 0, plan->carried_rows * sizeof(char *));
  return context;
}

void rett_run_blocks(rett_host_job job, int64_t first, int64_t end, rett_host_job next,
                     char *scratch) {
  const rett_host_plan *plan = job.plan;
  const scratch_layout layout = lay_out(plan);
  rett_context context = prepare(&job, scratch, &layout);
  rett_tile_place *tiles = (void *)(scratch + layout.tiles);
  rett_run_list *runs = (void *)(scratch + layout.runs);
  const int tile_work = plan->tile_bytes * (plan->route == RETT_DIRECT ? 1 : 2);
  int64_t block[RETT_HOST_MAX_AXES];
  if (end < plan->blocks)
    end -= rett_find_block(plan, end, block);
  if (first > 0)
    first -= rett_find_block(plan, first, block);
  rett_find_block(plan, first, block);
  for (int64_t number = first; number < end; number++) {
    const int count = rett_list_tiles(plan, block, tiles);
    const float work = (float)(count * tile_work);
    if (number + 1 < end)
      rett_find_block(plan, number + 1, block);
    context.fetch = number + 1 < end ? rett_aim_fetch(&job, block, work, runs)
                                     : rett_aim_fetch(&next, NULL, work, runs);
    for (int i = 0; i < count; i++)
      run_tile(&context, job.operands, &tiles[i], scratch + layout.buffer);
  }
  if (plan->route == RETT_STREAMED)
    kernel_sets[plan->isa]->drain(&context);
}
