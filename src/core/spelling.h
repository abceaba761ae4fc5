/* A small dense problem as its caller wrote it, packed without loss into three words. Meeting one
 * again spares checking and normalising it, which is half the time of planning a known shape. */
#ifndef RETT_SRC_CORE_SPELLING_H
#define RETT_SRC_CORE_SPELLING_H

#include "src/core/key.h"

typedef struct {
  uint64_t fields; /* zero if the problem does not fit */
  uint64_t extents, permutation;
} rett_spelling;

/* The problem has not been checked. Its backend is left out, since the device stands for that. */
static inline rett_spelling rett_spell(const librettProblem *problem) {
  const uint64_t rank = (unsigned)problem->rank;
  const uint64_t type = (unsigned)problem->type;
  const uint64_t order = (unsigned)problem->order;
  const uint64_t *reserved = problem->reserved;
  if (rank == 0 || rank > 16 || type > 15 || order > 1 || problem->elementSize > UINT32_MAX ||
      !problem->extents || problem->inputStrides || problem->outputStrides ||
      (reserved[0] | reserved[1] | reserved[2] | reserved[3]) != 0)
    return (rett_spelling){0};

  static const uint8_t extent_bits[] = {0, 63, 32, 21, 16, 12, 10, 9, 8, 7, 6, 5, 5, 4, 4, 4, 4};
  const int bits = extent_bits[rank];
  rett_spelling spelling = {0};
  uint64_t excess = 0;
  for (uint64_t i = 0; i < rank; i++) {
    const uint64_t extent = (uint64_t)problem->extents[i];
    const uint64_t axis = problem->permutation ? (unsigned)problem->permutation[i] : i;
    excess |= extent >> bits | axis >> 4;
    spelling.extents = spelling.extents << bits | extent;
    spelling.permutation = spelling.permutation << 4 | axis;
  }
  if (!excess)
    spelling.fields = (uint64_t)problem->elementSize << 32 |
                      (uint64_t)(problem->conjugate != 0) << 13 | order << 12 | type << 8 | rank;
  return spelling;
}

static inline bool rett_same_spelling(const rett_spelling *a, const rett_spelling *b) {
  return a->fields == b->fields && a->extents == b->extents && a->permutation == b->permutation;
}

static inline uint64_t rett_hash_spelling(const rett_spelling *spelling) {
  return rett_mix(rett_mix(0, spelling->extents) + spelling->fields,
                  spelling->permutation * 0xD6E8FEB86659FD93U);
}

#endif
