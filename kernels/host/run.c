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

/* Where a tile is, and how much of it repeats the tiles before it. */
typedef struct {
  int64_t in, out;
  int32_t repeated[RETT_REPEAT_COUNT];
  int32_t carried;
} tile_place;

/* Room for the runs of any plan's block, since the next block may be another job's. */
typedef struct {
  int64_t offsets[RETT_MAX_RUNS];
  rett_run runs[2 * RETT_MAX_RUNS + 1];
} run_list;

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
  layout.tiles = reserve(&layout.end, plan->block_tiles * sizeof(tile_place));
  layout.carried_ends = reserve(&layout.end, plan->carried_rows * sizeof(char *));
  layout.carried_lines = reserve(&layout.end, (size_t)plan->carried_rows * RETT_LINE);
  layout.runs = reserve(&layout.end, sizeof(run_list));
  return layout;
}

size_t rett_scratch_bytes(const rett_host_plan *plan) {
  return lay_out(plan).end;
}

static void fill_table(const rett_host_plan *plan, const rett_nest *nest, int64_t *table) {
  if (nest->length == 0)
    return;
  int64_t length = 1;
  table[0] = nest->base;
  for (int i = 0; i < nest->loops; i++) {
    const rett_loop loop = plan->loops[nest->first_loop + i];
    const int64_t inner = length;
    for (int64_t at = loop.step; at < loop.extent; at += loop.step) {
      const int64_t offset = rett_smaller(at, loop.extent - loop.step) * loop.stride;
      for (int64_t j = 0; j < inner; j++)
        table[length++] = table[j] + offset;
    }
  }
}

/* A block is named by the index of its first element on each axis. */
static void find_block(const rett_host_plan *plan, int64_t number, int64_t *block) {
  for (int i = 0; i < plan->rank; i++) {
    const int64_t step = (int64_t)plan->axes[i].tile * plan->axes[i].group;
    const int64_t count = number ? (plan->axes[i].extent - 1) / step + 1 : 1;
    block[i] = number % count * step;
    number /= count;
  }
}

static void next_block(const rett_host_plan *plan, int64_t *block) {
  for (int i = 0; i < plan->rank; i++) {
    const int64_t step = (int64_t)plan->axes[i].tile * plan->axes[i].group;
    if (step < plan->axes[i].extent - block[i]) {
      block[i] += step;
      return;
    }
    block[i] = 0;
  }
}

static tile_place step_to(tile_place place, const rett_host_axis *axis, int64_t index) {
  const int64_t start = rett_smaller(index, axis->extent - axis->tile);
  place.in += start * axis->in;
  place.out += start * axis->out;
  if (start < index)
    place.repeated[axis->repeats] = (int32_t)(index - start);
  return place;
}

static int list_tiles(const rett_host_plan *plan, const int64_t *block, tile_place *tiles) {
  tile_place first = {0};
  for (int i = 0; i < plan->rank; i++)
    if (plan->axes[i].group == 1)
      first = step_to(first, &plan->axes[i], block[i]);
  tiles[0] = first;
  int count = 1;
  for (int i = 0; i < plan->inner_rank; i++) {
    const rett_host_axis *axis = &plan->axes[plan->inner[i]];
    const int64_t start = block[plan->inner[i]];
    const int steps = (int)rett_smaller(axis->group, (axis->extent - start - 1) / axis->tile + 1);
    for (int step = steps - 1; step >= 0; step--)
      for (int j = 0; j < count; j++) {
        tile_place place = step_to(tiles[j], axis, start + (int64_t)step * axis->tile);
        place.carried += step * axis->row_step;
        tiles[step * count + j] = place;
      }
    count *= steps;
  }
  return count;
}

/* Appends a block's runs on one side at *end, and returns the bytes of their lines. */
static int64_t list_runs(const rett_host_plan *plan, rett_table table, const char *origin,
                         int64_t *offsets, rett_run **end) {
  const int64_t bytes = table == RETT_RUNS_IN ? plan->in_run_bytes : plan->out_run_bytes;
  int64_t lines = 0;
  fill_table(plan, &plan->nests[table], offsets);
  for (int i = 0; i < plan->nests[table].length; i++) {
    const uintptr_t first = (uintptr_t)(origin + offsets[i]);
    const uintptr_t last = first + bytes - 1;
    /* Fetching every run's ends at once overlaps their page walks. */
    __builtin_prefetch((const void *)first, 0, 2);
    __builtin_prefetch((const void *)last, 0, 2);
    *(*end)++ = (rett_run){first / RETT_LINE * RETT_LINE, last + 1};
    lines += (int64_t)(last / RETT_LINE - first / RETT_LINE + 1);
  }
  return lines * RETT_LINE;
}

/* Paces the fetching of a job's block, or with NULL its first, to end with `work` bytes of work. */
static rett_fetch aim_fetch(const rett_host_job *job, const int64_t *block, float work,
                            run_list *list) {
  const rett_host_plan *plan = job->plan;
  if (!plan || !(plan->in_run_bytes || plan->out_run_bytes))
    return (rett_fetch){0};
  const char *in = job->operands->in;
  const char *out = job->operands->out;
  for (int i = 0; block && i < plan->rank; i++) {
    const rett_host_axis *axis = &plan->axes[i];
    const int64_t size = rett_smaller((int64_t)axis->tile * axis->group, axis->extent);
    in += rett_smaller(block[i], axis->extent - size) * axis->in;
    out += rett_smaller(block[i], axis->extent - size) * axis->out;
  }
  rett_run *end = list->runs;
  int64_t bytes = list_runs(plan, RETT_RUNS_IN, in, list->offsets, &end);
  bytes += list_runs(plan, RETT_RUNS_OUT, out, list->offsets, &end);
  *end = (rett_run){0, 0};
  const int64_t rate = (int64_t)((float)bytes * RETT_FETCH_UNIT / work) + 1;
  return (rett_fetch){list->runs[0], list->runs + 1, rate, 0};
}

/* Passes each stretch of rows that no earlier tile covers to `kernel`. */
static void for_new_rows(rett_context *context, const tile_place *tile, char *buffer, char *out,
                         rett_row_kernel *kernel) {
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

static void run_tile(rett_context *context, const rett_operands *operands, const tile_place *tile,
                     char *buffer) {
  const rett_host_plan *plan = context->plan;
  const rett_kernels *kernels = kernel_sets[plan->isa];
  const bool scaled = operands->scaling.type != RETT_BYTES;
  char *out = operands->out + tile->out;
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
    fill_table(plan, &plan->nests[i], table);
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
  tile_place *tiles = (void *)(scratch + layout.tiles);
  run_list *runs = (void *)(scratch + layout.runs);
  const int tile_work = plan->tile_bytes * (plan->route == RETT_DIRECT ? 1 : 2);
  int64_t block[RETT_HOST_MAX_AXES] = {0};
  find_block(plan, first, block);
  for (int64_t number = first; number < end; number++) {
    const int count = list_tiles(plan, block, tiles);
    const float work = (float)(count * tile_work);
    next_block(plan, block);
    context.fetch =
        number + 1 < end ? aim_fetch(&job, block, work, runs) : aim_fetch(&next, NULL, work, runs);
    for (int i = 0; i < count; i++)
      run_tile(&context, job.operands, &tiles[i], scratch + layout.buffer);
  }
  if (plan->route == RETT_STREAMED)
    kernel_sets[plan->isa]->drain(&context);
}
