/* Bank conflicts when a box is staged, and the swizzle that avoids most of them. */
#include "planner/gpu/box.h"

enum { BANKS = 32, BANK_BYTES = 4, LAST_SHIFT = 9, MAX_SAMPLES = 3 };

typedef struct {
  int count;
  rett_axis axes[RETT_MAX_RANK + 1];
} stage_digits;

/* The different words that threads write in one turn of the banks. */
typedef struct {
  int count;
  uint32_t words[BANKS];
} sample;

static uint32_t stage_offset(const stage_digits *digits, uint32_t index) {
  uint32_t offset = 0;
  for (int i = 0; i < digits->count - 1 && index > 0; i++) {
    offset += index % (uint32_t)digits->axes[i].extent * (uint32_t)digits->axes[i].out;
    index /= (uint32_t)digits->axes[i].extent;
  }
  return offset + index * (uint32_t)digits->axes[digits->count - 1].out;
}

/* Narrow units of neighbouring rows or lanes may share a word, which is no conflict. */
static void take_sample(const rett_box *box, const stage_digits *rows, const stage_digits *columns,
                        int first_thread, int index, sample *stores) {
  const int unit = (int)box->runs->unit;
  const int threads = BANKS * BANK_BYTES / (unit > BANK_BYTES ? unit : BANK_BYTES);
  uint32_t lane_offsets[BANKS], words[BANKS];
  int group = first_thread / box->lanes, lane = first_thread % box->lanes;
  uint32_t row = stage_offset(rows, (uint32_t)group);
  stores->count = 0;
  for (int i = 0; i < threads && group < box->groups; i++) {
    const int above = i - box->lanes;
    lane_offsets[i] = above >= 0
                          ? lane_offsets[above]
                          : stage_offset(columns, (uint32_t)(lane * (RETT_VECTOR / unit) + index));
    words[i] = (RETT_STAGE_MARGIN + row + lane_offsets[i]) / BANK_BYTES;
    if ((i == 0 || words[i] != words[i - 1]) && (above < 0 || words[i] != words[above]))
      stores->words[stores->count++] = words[i];
    if (++lane == box->lanes) {
      lane = 0;
      row = stage_offset(rows, (uint32_t)++group);
    }
  }
}

/* The uses of the worst bank, summed over the samples. */
static int count_turns(const sample *samples, int count, int shift, int unit) {
  int turns = 0;
  for (const sample *stores = samples; stores < samples + count; stores++) {
    uint8_t uses[BANKS] = {0};
    int worst = 1;
    for (int i = 0; i < stores->count; i++) {
      const uint32_t word = stores->words[i];
      const int use =
          ++uses[(word ^ (word >> shift & RETT_SWIZZLE_BITS(unit) / BANK_BYTES)) % BANKS];
      worst = use > worst ? use : worst;
    }
    turns += worst;
  }
  return turns;
}

/* Where a swizzle moves whole vectors, words at one place in their vectors have only eight banks.
 */
static int fewest_turns(const sample *stores) {
  enum { PLACES = RETT_VECTOR / BANK_BYTES, VECTORS = BANKS / PLACES };
  int uses[PLACES] = {0};
  int most = 0;
  for (int i = 0; i < stores->count; i++) {
    const int use = ++uses[stores->words[i] % PLACES];
    most = use > most ? use : most;
  }
  return (most + VECTORS - 1) / VECTORS;
}

/* The layout of a tiled box puts eight neighbouring lanes in different banks. */
static int tiled_conflicts(const rett_box *box) {
  const int served_together = BANKS / (int)box->runs->unit;
  return ((box->lanes < served_together ? box->lanes : served_together) + 7) / 8;
}

float rett_box_avoid_conflicts(rett_box *box) {
  if (!box->packed)
    return (float)tiled_conflicts(box);
  const int unit = (int)box->runs->unit;
  const bool narrow = unit < BANK_BYTES;
  stage_digits rows, columns;
  rows.count = rett_box_row_stage(box, rows.axes);
  columns.count = rett_box_column_stage(box, columns.axes);
  /* The banks limit only narrow units, so only they are worth several samples. */
  const int count = narrow ? MAX_SAMPLES : 1;
  const int warps = (int)rett_divide_up(box->lanes * box->groups, BANKS);
  sample samples[MAX_SAMPLES];
  for (int i = 0; i < count; i++)
    take_sample(box, &rows, &columns, i * warps / count * BANKS, i * 3, &samples[i]);

  const int fewest = narrow ? count : fewest_turns(samples);
  const int unswizzled = count_turns(samples, count, RETT_NO_SWIZZLE, unit);
  /* For narrow units, the swizzle's instructions cost about as much as one conflict. */
  int best = unswizzled - (narrow ? count : 0);
  /* The bits that move a word must be the same throughout its vector. */
  for (int shift = narrow ? 2 : 1; shift <= LAST_SHIFT && best > fewest; shift++) {
    const int turns = count_turns(samples, count, shift, unit);
    if (turns < best) {
      best = turns;
      box->swizzle_shift = shift;
    }
  }
  return (float)(box->swizzle_shift == RETT_NO_SWIZZLE ? unswizzled : best) / (float)count;
}
