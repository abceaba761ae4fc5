#include "src/core/lane.h"

#include "src/core/error.h"

/* More than a lane can ever have on loan, and few enough for every lane to hold at once. */
#define STOCK (UINT64_C(1) << 56)

__extension__ rett_lane rett_lanes[RETT_LANES] = {
    [0 ... RETT_LANES - 1] = {.lock = PTHREAD_MUTEX_INITIALIZER}};

static _Atomic uint64_t threads_seen;

rett_lane *rett_enter_lane(void) {
  static _Thread_local rett_lane *own;
  rett_lane *lane = own;
  if (!lane)
    lane = own = &rett_lanes[atomic_fetch_add(&threads_seen, 1) % RETT_LANES];
  rett_lock_lane(lane);
  return lane;
}

static rett_lane_slot *slot_of(rett_lane *lane, const rett_key *key) {
  return &lane->slots[((key->hash >> 32) + (uint64_t)key->device->ordinal) % RETT_LANE_SLOTS];
}

static void empty_slot(rett_lane_slot *slot) {
  if (slot->record)
    rett_cache_release(slot->record, slot->stock);
  slot->record = NULL;
}

librettResult rett_lane_acquire(rett_lane *lane, const rett_key *key, rett_record **acquired) {
  rett_lane_slot *slot = slot_of(lane, key);
  if (slot->record && rett_same_key(&slot->record->key, key)) {
    lane->hits++;
  } else {
    rett_record *record = NULL;
    RETT_TRY(rett_cache_acquire(key, STOCK, &record));
    empty_slot(slot);
    *slot = (rett_lane_slot){record, STOCK};
  }
  slot->stock--;
  *acquired = slot->record;
  return LIBRETT_SUCCESS;
}

void rett_lane_retain(rett_lane *lane, rett_record *record) {
  rett_lane_slot *slot = slot_of(lane, &record->key);
  if (slot->record == record)
    slot->stock--;
  else
    atomic_fetch_add(&record->references, 1);
}

void rett_lane_release(rett_lane *lane, rett_record *record) {
  rett_lane_slot *slot = slot_of(lane, &record->key);
  if (slot->record == record)
    slot->stock++;
  else
    rett_cache_release(record, 1);
}

static const rett_lane *end_of_used_lanes(void) {
  const uint64_t threads = atomic_load(&threads_seen);
  return rett_lanes + (threads < RETT_LANES ? threads : RETT_LANES);
}

void rett_lanes_clear(void) {
  for (rett_lane *lane = rett_lanes; lane < end_of_used_lanes(); lane++) {
    rett_lock_lane(lane);
    for (int i = 0; i < RETT_LANE_SLOTS; i++)
      empty_slot(&lane->slots[i]);
    rett_table_trim(&lane->handles);
    rett_leave_lane(lane);
  }
}

void rett_lanes_count(librettCacheCounters *counters) {
  for (rett_lane *lane = rett_lanes; lane < end_of_used_lanes(); lane++) {
    rett_lock_lane(lane);
    counters->capacity += RETT_LANE_SLOTS;
    counters->hits += lane->hits;
    counters->handles += lane->handles.count;
    rett_leave_lane(lane);
  }
}
