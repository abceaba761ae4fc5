/* What a candidate asks of the processors. Instruction counts come from the kernels' code. */
#include "planner/gpu/cost.h"

#define MICROSECOND 1e-6F
#define L1_STARVED 0.86F  /* of shared memory; the L1 cache, where loads land, has what is left */
#define BANK_BYTES 128.0F /* that shared memory moves in a cycle */
#define SCHEDULERS 4.0F   /* of a processor, each starting 32 threads' instruction in a cycle */

enum {
  DIGIT_INSTRUCTIONS = 22,
  ENTRY_INSTRUCTIONS = 60,
  FETCH_INSTRUCTIONS = 12,
  REALIGN_INSTRUCTIONS = 22,
  UNSWIZZLE_INSTRUCTIONS = 12,
  SLOT_INSTRUCTIONS = 30,
  RAGGED_INSTRUCTIONS = 25,
  ARITHMETIC_INSTRUCTIONS = 25,
  UNIT_DIGIT_INSTRUCTIONS = 6,
  WIDE_DIGIT_INSTRUCTIONS = 30,
  UNIT_INSTRUCTIONS = 16
};

/* Rounds up a count, without the library call that ceilf can be. */
static float whole(float count) {
  return (float)(int64_t)(count + 0.9999F);
}

/* Of one block. */
typedef struct {
  float tables, loads, stores, trivial; /* instructions, counted once for each warp */
  float chain;                          /* instructions of its busiest thread */
  float late_reads; /* times that such a thread waits for the ragged end of an old line */
  float bank_cycles, box_lines, gathered_lines, gathered_sectors;
  float bytes, shared_bytes;
} work;

static void set_work_terms(const rett_task *task, const work *block, int64_t blocks, int resident,
                           rett_cost *cost) {
  const rett_gpu_hardware *hardware = task->hardware;
  const float cycle = 1 / (float)hardware->clock_hz;
  const float busiest = whole((float)blocks / (float)hardware->processors);
  const float wave = rett_least(busiest, (float)resident);
  const float issue = busiest * cycle * (float)hardware->warp_size / 32 / SCHEDULERS;
  const float pass = rett_pass_seconds(task), miss = rett_missed_share(task), missed = pass * miss;
  const float room = (float)hardware->shared_bytes_per_processor;
  const float taken = wave * (block->shared_bytes + RETT_GPU_SHARED_STEP) / room;
  float *terms = cost->terms;
  terms[RETT_TERM_IN_FLIGHT] = missed * wave * block->bytes / room;
  terms[RETT_TERM_L1_SHORTAGE] = taken > L1_STARVED ? missed : 0;
  terms[RETT_TERM_TABLE_ISSUE] = issue * block->tables;
  terms[RETT_TERM_LOAD_ISSUE] = issue * block->loads;
  terms[RETT_TERM_STORE_ISSUE] = issue * block->stores;
  terms[RETT_TERM_TRIVIAL_ISSUE] = issue * block->trivial;
  terms[RETT_TERM_BANK_CYCLES] = busiest * cycle * block->bank_cycles;
  terms[RETT_TERM_BOX_LINES] = busiest * cycle * block->box_lines;
  terms[RETT_TERM_GATHERED_LINES] = busiest * cycle * block->gathered_lines;
  terms[RETT_TERM_GATHERED_SECTORS] = busiest * cycle * block->gathered_sectors;
  terms[RETT_TERM_CHAIN] = busiest / wave * block->chain * cycle;
  terms[RETT_TERM_LATE_READS] = busiest / wave * block->late_reads * MICROSECOND;
  terms[RETT_TERM_BLOCK_STARTS] = busiest * cycle;
  terms[RETT_TERM_STAGING] = block->shared_bytes > 0 ? pass * (1 - miss * miss * miss * miss) : 0;
  terms[RETT_TERM_LAUNCH] = MICROSECOND;
  terms[RETT_TERM_TAIL_ACCESS] = wave * cycle * (block->bank_cycles + block->box_lines);
  terms[RETT_TERM_TAIL_SECTORS] = wave * cycle * block->gathered_sectors;
}

/* Instructions to fetch and stage 16 bytes of a row. */
static float load_instructions(const rett_box *box) {
  const int width = RETT_VECTOR / (int)box->runs->unit;
  const int fetch = FETCH_INSTRUCTIONS + (box->load == RETT_LOAD_COVER   ? REALIGN_INSTRUCTIONS
                                          : box->load == RETT_LOAD_UNITS ? 5 * width
                                                                         : 0);
  const bool swizzles = width <= 4 || box->swizzle_shift != RETT_NO_SWIZZLE;
  return (float)(fetch + (!box->packed ? 2 + width : swizzles ? 5 * width : 3 * width));
}

/* The share of warps that meet the ragged end of a line, and so take the long way. */
static float ragged_share(const rett_box *box, float warp) {
  const float boxes = box->window ? (float)box->boxes_along_rows / 2 : 1;
  return box->out_grain < RETT_VECTOR ? rett_least(warp / (float)box->slots, 1) / boxes : 0;
}

/* Likewise to store 16 bytes of a line. */
static float store_instructions(const rett_task *task, const rett_box *box, float warp) {
  const bool realigns = box->out_grain < RETT_VECTOR;
  const float ragged = ragged_share(box, warp);
  const bool words_move = box->runs->unit < 4 && box->swizzle_shift != RETT_NO_SWIZZLE;
  const int unswizzle = words_move ? UNSWIZZLE_INSTRUCTIONS * (1 + realigns) : 0;
  const int sizes = box->out_grain < 4 ? 4 / box->out_grain : 1;
  const int arithmetic =
      task->usage.type == RETT_BYTES ? 0 : ARITHMETIC_INSTRUCTIONS * (1 + task->usage.accumulate);
  return (float)(SLOT_INSTRUCTIONS + arithmetic + unswizzle +
                 (realigns ? REALIGN_INSTRUCTIONS : 0)) +
         ragged * (float)(RAGGED_INSTRUCTIONS * sizes);
}

void rett_box_work(const rett_task *task, const rett_box *box, int resident, float conflicts,
                   rett_cost *cost) {
  const rett_gpu_hardware *hardware = task->hardware;
  const rett_split *split = &box->split;
  const float warp = (float)hardware->warp_size, line = (float)hardware->line_bytes;
  const float unit = (float)box->runs->unit;
  const float rows = (float)box->memory.row_entries;
  const float passes = rows / (float)(box->groups * RETT_THREAD_ROWS);
  const float slots = (float)(box->lines * box->slots);

  const int shared = __builtin_popcountll(split->shared_mask);
  const int walk = box->runs->rank - split->in.axes - split->out.axes + shared + 2;
  const int row_digits =
      split->out.axes - shared + (box->packed ? split->out.core - shared + 1 : 0);
  const int line_digits = split->in.axes - shared;
  const float row = (float)(ENTRY_INSTRUCTIONS + DIGIT_INSTRUCTIONS * row_digits);
  const float entry = (float)(ENTRY_INSTRUCTIONS + DIGIT_INSTRUCTIONS * line_digits);
  const float column = box->packed ? (float)(DIGIT_INSTRUCTIONS * (split->in.core + 1)) : 0;
  const float corner = (float)(DIGIT_INSTRUCTIONS * walk);
  const float row_warps = whole(rows / warp), line_warps = whole((float)box->lines / warp);
  const float load = load_instructions(box), store = store_instructions(task, box, warp);

  work block = {.bytes = (float)rett_shape_volume(task->shape) / (float)box->blocks,
                .shared_bytes = (float)box->memory.bytes};
  block.tables = rett_least(row_warps + line_warps, RETT_GPU_THREADS / warp) * corner +
                 row_warps * row + line_warps * entry + whole((float)box->columns / warp) * column +
                 RETT_GPU_THREADS / warp * ENTRY_INSTRUCTIONS;
  block.loads = whole((float)(box->lanes * box->groups) / warp) * passes * RETT_THREAD_ROWS * load;
  block.stores = whole(slots / warp) * store;
  block.chain = corner + whole(rows / RETT_GPU_THREADS) * row +
                whole((float)box->lines / RETT_GPU_THREADS) * entry +
                whole((float)box->columns / RETT_GPU_THREADS) * column +
                passes * RETT_THREAD_ROWS * load + whole(slots / RETT_GPU_THREADS) * store;

  block.late_reads = box->accumulates ? ragged_share(box, warp) * slots / RETT_GPU_THREADS : 0;

  const float loaded = (float)((box->halo_rows + box->rows) * box->lanes) * RETT_VECTOR;
  /* A narrow unit takes a bank's whole word. */
  const float narrow = box->packed ? rett_most(4 / unit, 1) : 1;
  const float reads = box->out_grain < RETT_VECTOR ? 2 : 1;
  block.bank_cycles = (loaded * narrow * conflicts + slots * RETT_VECTOR * reads) / BANK_BYTES;
  const float fetches = box->load == RETT_LOAD_VECTOR  ? 1
                        : box->load == RETT_LOAD_COVER ? 2
                                                       : RETT_VECTOR / unit;
  block.box_lines = fetches * (loaded / line + rows * (1 - (float)box->in_grain / line)) +
                    slots * RETT_VECTOR / line +
                    (float)box->lines * (1 - (float)box->out_grain / line);
  set_work_terms(task, &block, box->blocks, resident, cost);
}

void rett_trivial_work(const rett_task *task, const rett_trivial_layout *layout, int resident,
                       rett_cost *cost) {
  const rett_gpu_hardware *hardware = task->hardware;
  const int units = RETT_TRIVIAL_UNITS(layout->unit);
  const int arithmetic = task->usage.type == RETT_BYTES ? 0 : ARITHMETIC_INSTRUCTIONS;
  const int digit = layout->wide ? WIDE_DIGIT_INSTRUCTIONS : UNIT_DIGIT_INSTRUCTIONS;
  const int warp_bytes = hardware->warp_size * layout->unit;
  const float warps = (float)RETT_GPU_THREADS / (float)hardware->warp_size;
  const float lines = (float)warp_bytes / (float)hardware->line_bytes;
  const float gathered = lines * rett_gather_spread(task->shape, warp_bytes, hardware->line_bytes);
  work block = {.bytes = (float)(RETT_GPU_THREADS * units * layout->unit)};
  block.chain = (float)(units * (UNIT_INSTRUCTIONS + arithmetic + digit * layout->digits));
  block.trivial = warps * block.chain;
  block.gathered_lines = warps * (float)units * (rett_most(gathered, 1) + rett_most(lines, 1));
  block.gathered_sectors =
      block.bytes / (float)hardware->sector_bytes *
      rett_gather_spread(task->shape, (int64_t)block.bytes, hardware->sector_bytes);
  set_work_terms(task, &block, layout->blocks, resident, cost);
}
