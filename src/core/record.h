/* A record is all that is known of one problem on one device. Its handles share it. */
#ifndef RETT_SRC_CORE_RECORD_H
#define RETT_SRC_CORE_RECORD_H

#include "planner/overlap.h"
#include "src/core/key.h"

#include <stdatomic.h>

/* A built plan. Plans are added to a record without a lock, and stay until it is freed. */
typedef struct rett_plan {
  struct rett_plan *next;
  rett_usage usage;
  bool measured;
  atomic_uint tuning; /* the record's `tuning` when this plan was last chosen */
  uint32_t size;      /* of `own_bytes` */
  const void *bytes;  /* its own, or those of an earlier plan that came out the same */
  rett_recipe recipe;
  max_align_t own_bytes[];
} rett_plan;

typedef struct rett_record {
  /* The cache's fields. */
  _Atomic uint64_t references;
  struct rett_record *next;
  bool shared;              /* in the cache's table; a forced plan's record is not */
  atomic_bool kept, recent; /* in the clock; used since its hand last passed */

  atomic_uint tuning; /* raised when a measured winner may change the choice of plan */
  rett_plan *_Atomic plans;
  rett_span in, out;
  rett_key key; /* cut to its size */
} rett_record;

/* A plain transpose between fully aligned buffers. */
static const rett_usage rett_plain_usage = {.in_alignment = RETT_IN_ALIGNMENT,
                                            .out_alignment = RETT_OUT_ALIGNMENT};

/* Refuses an output that overlaps itself. The record has no plans and no references yet. */
librettResult rett_record_create(const rett_key *key, rett_record **created);
void rett_record_destroy(rett_record *record);

static inline bool rett_record_is_empty(const rett_record *record) {
  return record->key.shape.element_bytes == 0;
}

/* The plan to run, or NULL if it has yet to be chosen. */
static inline const rett_plan *rett_record_ready_plan(rett_record *record, rett_usage usage) {
  const unsigned tuning = atomic_load(&record->tuning);
  for (rett_plan *plan = atomic_load(&record->plans); plan; plan = plan->next)
    if (rett_same_usage(plan->usage, usage) && atomic_load(&plan->tuning) == tuning)
      return plan;
  return NULL;
}

/* The remaining calls take a record that is not empty. */

/* The plan to run: the measured winner if there is one, otherwise the model's choice. */
librettResult rett_record_plan(rett_record *record, rett_usage usage, const rett_plan **plan);

/* Lists at least one candidate and at most `capacity`, best first. */
librettResult rett_record_rank(const rett_record *record, rett_usage usage, rett_candidate *ranked,
                               int capacity, int *count);

/* Builds a listed recipe into RETT_MAX_PLAN_BYTES of room, and returns the plan's size. */
size_t rett_record_build(const rett_record *record, rett_usage usage, const rett_recipe *recipe,
                         void *plan);

/* Makes a listed recipe the choice of a record that is not shared. */
librettResult rett_record_force(rett_record *record, rett_usage usage, const rett_recipe *recipe);

static inline const rett_backend *rett_record_backend(const rett_record *record) {
  return record->key.device->backend;
}

#endif
