/* Bank conflicts when a box is staged, and the swizzle that avoids most of them. */
#include "planner/gpu/box.h"

enum { BANKS = 32, BANK_BYTES = 4, LAST_SHIFT = 9 };

static uint32_t stage_offset(const rett_axis *axes, int count, uint32_t index) {
  uint32_t offset = 0;
  for (int i = 0; i < count - 1 && index > 0; i++) {
    offset += index % (uint32_t)axes[i].extent * (uint32_t)axes[i].out;
    index /= (uint32_t)axes[i].extent;
  }
  return offset + index * (uint32_t)axes[count - 1].out;
}

/* The words where the first threads that the banks serve together put their first unit. Narrow
 * units of neighbouring rows may share a word, which is no conflict. */
static int first_stores(const rett_box *box, uint32_t words[BANKS]) {
  rett_axis columns[RETT_MAX_RANK + 1], rows[RETT_MAX_RANK + 1];
  const int column_digits = rett_box_column_stage(box, columns);
  const int row_digits = rett_box_row_stage(box, rows);
  const int unit = (int)box->runs->unit;
  int threads = BANKS * BANK_BYTES / (unit > BANK_BYTES ? unit : BANK_BYTES);
  const int lanes = box->lanes < threads ? box->lanes : threads;
  uint32_t lane_offsets[BANKS];
  for (int lane = 0; lane < lanes; lane++)
    lane_offsets[lane] =
        stage_offset(columns, column_digits, (uint32_t)(lane * (RETT_VECTOR / unit)));

  int count = 0;
  uint32_t last_words[BANKS] = {0};
  for (int group = 0; group < box->groups && threads > 0; group++) {
    const uint32_t row = RETT_STAGE_MARGIN + stage_offset(rows, row_digits, (uint32_t)group);
    for (int lane = 0; lane < lanes && threads > 0; lane++, threads--) {
      const uint32_t word = (row + lane_offsets[lane]) / BANK_BYTES;
      if (word != last_words[lane] && (count == 0 || word != words[count - 1]))
        words[count++] = word;
      last_words[lane] = word;
    }
  }
  return count;
}

static int worst_bank(const uint32_t *words, int count, int shift, int unit) {
  uint8_t uses[BANKS] = {0};
  int worst = 1;
  for (int i = 0; i < count; i++) {
    const int use =
        ++uses[(words[i] ^ (words[i] >> shift & RETT_SWIZZLE_BITS(unit) / BANK_BYTES)) % BANKS];
    worst = use > worst ? use : worst;
  }
  return worst;
}

/* Where a swizzle moves whole vectors, words at one place in their vectors have only eight banks.
 */
static int fewest_possible(const uint32_t *words, int count) {
  enum { PLACES = RETT_VECTOR / BANK_BYTES, VECTORS = BANKS / PLACES };
  int uses[PLACES] = {0};
  int most = 0;
  for (int i = 0; i < count; i++) {
    const int use = ++uses[words[i] % PLACES];
    most = use > most ? use : most;
  }
  return (most + VECTORS - 1) / VECTORS;
}

/* The layout of a tiled box puts eight neighbouring lanes in different banks. */
static int tiled_conflicts(const rett_box *box) {
  const int served_together = BANKS / (int)box->runs->unit;
  return ((box->lanes < served_together ? box->lanes : served_together) + 7) / 8;
}

int rett_box_avoid_conflicts(rett_box *box) {
  if (!box->packed)
    return tiled_conflicts(box);
  uint32_t words[BANKS];
  const int count = first_stores(box, words);
  const int unit = (int)box->runs->unit;
  const bool narrow = unit < BANK_BYTES;
  const int fewest = narrow ? 1 : fewest_possible(words, count);
  const int unswizzled = worst_bank(words, count, RETT_NO_SWIZZLE, unit);
  /* For narrow units, the swizzle's instructions cost about as much as one conflict. */
  int best = unswizzled - narrow;
  /* The bits that move a word must be the same throughout its vector. */
  for (int shift = narrow ? 2 : 1; shift <= LAST_SHIFT && best > fewest; shift++) {
    const int worst = worst_bank(words, count, shift, unit);
    if (worst < best) {
      best = worst;
      box->swizzle_shift = shift;
    }
  }
  return box->swizzle_shift == RETT_NO_SWIZZLE ? unswizzled : best;
}
