/* Threads are dealt out over lanes. A lane holds its threads' handles and a small cache in front of
 * the shared one, so that planning a recent shape, running and destroying write to no memory that
 * another lane uses. */
#ifndef RETT_SRC_CORE_LANE_H
#define RETT_SRC_CORE_LANE_H

#include "src/core/cache.h"
#include "src/core/handle_table.h"

#include <pthread.h>

enum { RETT_LANES = 64, RETT_LANE_SLOTS = 256 };

/* Holds a large stock of references to its record, and lends them out. */
typedef struct {
  rett_record *record;
  uint64_t stock;
} rett_lane_slot;

typedef struct {
  RETT_APART pthread_mutex_t lock;
  rett_handle_table handles;
  librettHandle next_value; /* of the block that the lane is giving out */
  uint32_t values_left;
  uint64_t hits;
  rett_lane_slot slots[RETT_LANE_SLOTS];
} rett_lane;

extern rett_lane rett_lanes[RETT_LANES];

/* The calling thread's lane, locked. */
rett_lane *rett_enter_lane(void);

static inline void rett_lock_lane(rett_lane *lane) {
  pthread_mutex_lock(&lane->lock);
}

static inline void rett_leave_lane(rett_lane *lane) {
  pthread_mutex_unlock(&lane->lock);
}

/* These take or drop one reference, through a locked lane. */
librettResult rett_lane_acquire(rett_lane *lane, const rett_key *key, rett_record **acquired);
void rett_lane_retain(rett_lane *lane, rett_record *record);
void rett_lane_release(rett_lane *lane, rett_record *record);

/* Drops what the lanes hold only as caches. */
void rett_lanes_clear(void);

/* Adds to the counters. */
void rett_lanes_count(librettCacheCounters *counters);

#endif
