/* What makes two problems the same to the cache. */
#ifndef RETT_SRC_CORE_KEY_H
#define RETT_SRC_CORE_KEY_H

#include "src/core/backend.h"

#include <string.h>

/* Stored only as far as rett_key_size. */
typedef struct {
  uint64_t hash; /* of the shape alone, so that all its records share a bucket */
  const rett_device *device;
  rett_offsets offsets;
  rett_shape shape;
} rett_key;

static inline size_t rett_key_size(const rett_key *key) {
  return offsetof(rett_key, shape) + rett_shape_size(&key->shape);
}

/* Word by word: memcmp's wide loads would stall on a key that has only just been written. */
static inline bool rett_same_shape(const rett_shape *a, const rett_shape *b) {
  if (a->rank != b->rank)
    return false;
  int64_t difference = a->element_bytes ^ b->element_bytes;
  const rett_axis *other = b->axes;
  for (const rett_axis *axis = a->axes; axis < a->axes + a->rank && !difference; axis++, other++)
    difference = (axis->extent ^ other->extent) | (axis->in ^ other->in) | (axis->out ^ other->out);
  return !difference;
}

static inline bool rett_same_key(const rett_key *a, const rett_key *b) {
  return a->hash == b->hash && a->device == b->device && a->offsets.in == b->offsets.in &&
         a->offsets.out == b->offsets.out && rett_same_shape(&a->shape, &b->shape);
}

static inline bool rett_same_usage(rett_usage a, rett_usage b) {
  return memcmp(&a, &b, sizeof a) == 0;
}

static inline bool rett_same_recipe(const rett_recipe *a, const rett_recipe *b) {
  return memcmp(a, b, sizeof *a) == 0;
}

static inline uint64_t rett_mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
  return hash ^ (hash >> 32);
}

static inline uint64_t rett_hash_shape(const rett_shape *shape) {
  uint64_t hash = rett_mix(0, (uint64_t)shape->element_bytes);
  for (const rett_axis *axis = shape->axes; axis < shape->axes + shape->rank; axis++)
    hash = rett_mix(hash, (uint64_t)axis->extent + (uint64_t)axis->in * 0xD6E8FEB86659FD93U +
                              (uint64_t)axis->out * 0xC2B2AE3D27D4EB4FU);
  return rett_mix(hash, (uint64_t)shape->rank);
}

#endif
