/* Threads are dealt out over lanes. A lane holds its threads' handles and a small cache in front of
 * the shared one, so that planning a recent shape, running and destroying write to no memory that
 * another lane uses. */
#ifndef RETT_SRC_CORE_LANE_H
#define RETT_SRC_CORE_LANE_H

#include "src/core/cache.h"
#include "src/core/handle_table.h"
#include "src/core/lock.h"
#include "src/core/spelling.h"

enum {
  RETT_LANES = 64,
  RETT_LANE_SETS = 256,
  RETT_LANE_WAYS = 8,
  RETT_LANE_HINTS = 8192,
  RETT_LANE_COPIES = 64
};

/* Holds a large stock of references to its record, and lends them out. */
typedef struct {
  rett_record *record;
  uint64_t stock : 63;
  uint64_t used : 1;      /* since the last sweep */
  rett_spelling spelling; /* the latest that led here */
} rett_lane_slot;

/* A handle of another lane. It holds no reference, and counts only while `slot` has its record. */
typedef struct {
  rett_handle handle;
  rett_lane_slot *slot;
  uint64_t revocations;
} rett_handle_copy;

typedef struct {
  RETT_APART rett_lock lock;
  rett_handle_table handles;
  librettHandle next_value; /* of the block that the lane is giving out */
  uint32_t values_left;
  uint64_t hits;
  uint64_t victim, sweeps;
  uint64_t tags[RETT_LANE_SETS]; /* a byte of the hash for each way; zero if it is empty */
  rett_lane_slot slots[RETT_LANE_SETS * RETT_LANE_WAYS];
  uint16_t hints[RETT_LANE_HINTS]; /* by the hash of a spelling, the slot that it last led to */
  rett_handle_copy copies[RETT_LANE_COPIES];
} rett_lane;

extern rett_lane rett_lanes[RETT_LANES];

/* The calling thread's lane, locked. */
rett_lane *rett_enter_lane(void);

static inline void rett_lock_lane(rett_lane *lane) {
  rett_take_lock(&lane->lock);
}

static inline void rett_leave_lane(rett_lane *lane) {
  rett_drop_lock(&lane->lock);
}

/* These take or drop one reference, through a locked lane. The first checks the problem. */
librettResult rett_lane_acquire(rett_lane *lane, const librettProblem *problem,
                                const rett_device *device, rett_record **acquired);
void rett_lane_retain(rett_lane *lane, rett_record *record);
void rett_lane_release(rett_lane *lane, rett_record *record);

/* Puts a shared record, to which the caller holds a reference, in a slot of a locked lane. */
rett_lane_slot *rett_lane_adopt(rett_lane *lane, rett_record *record);

/* Drops what the lanes hold only as caches. */
void rett_lanes_clear(void);

/* Adds to the counters. */
void rett_lanes_count(librettCacheCounters *counters);

#endif
