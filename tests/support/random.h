/* Seeded random numbers, the same on every machine. Any value is a good seed. */
#ifndef RETT_TESTS_SUPPORT_RANDOM_H
#define RETT_TESTS_SUPPORT_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

/* SplitMix64. */
static inline uint64_t random_next(uint64_t *state) {
  uint64_t bits = *state += 0x9e3779b97f4a7c15U;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31);
}

/* Both ends included. */
static inline int64_t random_between(uint64_t *state, int64_t low, int64_t high) {
  return low + (int64_t)(random_next(state) % (uint64_t)(high - low + 1));
}

static inline bool random_percent(uint64_t *state, int percent) {
  return random_between(state, 0, 99) < percent;
}

static inline void random_permutation(uint64_t *state, int count, int *permutation) {
  for (int i = 0; i < count; i++) {
    const int64_t other = random_between(state, 0, i);
    permutation[i] = other == i ? i : permutation[other];
    permutation[other] = i;
  }
}

#define RANDOM_ENTRY(state, array)                                                                 \
  (array)[random_between(state, 0, (int64_t)(sizeof(array) / sizeof *(array)) - 1)]

#endif
