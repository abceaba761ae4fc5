#include "src/core/lane.h"

#include "src/core/error.h"

/* More than a lane can ever have on loan, and few enough for every lane to hold at once. */
#define STOCK (UINT64_C(1) << 56)

rett_lane rett_lanes[RETT_LANES];

static _Atomic uint64_t threads_seen;

rett_lane *rett_enter_lane(void) {
  static _Thread_local rett_lane *own;
  rett_lane *lane = own;
  if (!lane)
    lane = own = &rett_lanes[atomic_fetch_add(&threads_seen, 1) % RETT_LANES];
  rett_lock_lane(lane);
  return lane;
}

static size_t set_of(const rett_key *key) {
  return (key->hash >> 32) % RETT_LANE_SETS;
}

static uint64_t tag_of(const rett_key *key) {
  return (key->hash >> 40 & 0xFF) | 0x80;
}

/* Has a bit in each byte that equals `tag`. It may mark bytes above the first of those too. */
static uint64_t matching(uint64_t tags, uint64_t tag) {
  const uint64_t ones = 0x0101010101010101U;
  const uint64_t differences = tags ^ tag * ones;
  return (differences - ones) & ~differences & ones << 7;
}

static rett_lane_slot *slot_at(rett_lane *lane, size_t set, int way) {
  return &lane->slots[set * RETT_LANE_WAYS + (size_t)way];
}

static int first_way(uint64_t matches) {
  return __builtin_ctzll(matches) / 8;
}

/* The slot that holds `record`, or if that is NULL, a record of the key. NULL if there is none. */
static inline rett_lane_slot *find_slot(rett_lane *lane, const rett_key *key,
                                        const rett_record *record) {
  const size_t set = set_of(key);
  for (uint64_t ways = matching(lane->tags[set], tag_of(key)); ways; ways &= ways - 1) {
    rett_lane_slot *slot = slot_at(lane, set, first_way(ways));
    if (record ? slot->record == record : rett_same_key(&slot->record->key, key))
      return slot;
  }
  return NULL;
}

static void empty_slot(rett_lane *lane, size_t set, int way) {
  rett_lane_slot *slot = slot_at(lane, set, way);
  if (slot->record)
    rett_cache_release(slot->record, slot->stock);
  *slot = (rett_lane_slot){0};
  lane->tags[set] &= ~(UINT64_C(0xFF) << 8 * way);
}

/* Keeps the lane in step with the shared cache, a set at a time, so that under a stream of new
 * shapes the lanes hold few records besides its. */
static void sweep(rett_lane *lane) {
  const size_t set = lane->sweeps++ % RETT_LANE_SETS;
  for (int way = 0; way < RETT_LANE_WAYS; way++) {
    rett_lane_slot *slot = slot_at(lane, set, way);
    if (slot->record && !rett_cache_still_keeps(slot->record, slot->used) && !slot->used)
      empty_slot(lane, set, way);
    slot->used = false;
  }
}

/* Takes over a stock of references. A full set loses a random way, which unlike losing the oldest
 * still gives hits to a loop over more shapes than fit. */
static rett_lane_slot *fill_slot(rett_lane *lane, rett_record *record) {
  const size_t set = set_of(&record->key);
  const uint64_t empty = matching(lane->tags[set], 0);
  lane->victim = rett_mix(lane->victim, record->key.hash);
  const int way = empty ? first_way(empty) : (int)(lane->victim % RETT_LANE_WAYS);
  rett_lane_slot *slot = slot_at(lane, set, way);
  empty_slot(lane, set, way);
  *slot = (rett_lane_slot){.record = record, .stock = STOCK};
  lane->tags[set] |= tag_of(&record->key) << 8 * way;
  return slot;
}

static void count_hit(rett_lane *lane, rett_lane_slot *slot) {
  lane->hits++;
  slot->used = true;
}

static librettResult find_normal_form(rett_lane *lane, const librettProblem *problem,
                                      const rett_device *device, rett_lane_slot **slot) {
  rett_key key;
  RETT_TRY(rett_read_problem(problem, &key));
  key.device = device;
  *slot = find_slot(lane, &key, NULL);
  if (*slot) {
    count_hit(lane, *slot);
    return LIBRETT_SUCCESS;
  }
  rett_record *record = NULL;
  RETT_TRY(rett_cache_acquire(&key, STOCK, &record));
  if (!atomic_load(&record->plans)) /* a new shape, whose planning dwarfs a sweep */
    sweep(lane);
  *slot = fill_slot(lane, record);
  return LIBRETT_SUCCESS;
}

librettResult rett_lane_acquire(rett_lane *lane, const librettProblem *problem,
                                const rett_device *device, rett_record **acquired) {
  const rett_spelling spelling = rett_spell(problem);
  uint16_t *hint =
      &lane->hints[(rett_hash_spelling(&spelling) + (uint64_t)device->ordinal) % RETT_LANE_HINTS];
  rett_lane_slot *slot = &lane->slots[*hint];
  if (spelling.fields && rett_same_spelling(&slot->spelling, &spelling) &&
      slot->record->key.device == device) {
    count_hit(lane, slot);
  } else {
    RETT_TRY(find_normal_form(lane, problem, device, &slot));
    slot->spelling = spelling;
    *hint = (uint16_t)(slot - lane->slots);
  }
  slot->stock--;
  *acquired = slot->record;
  return LIBRETT_SUCCESS;
}

void rett_lane_retain(rett_lane *lane, rett_record *record) {
  rett_lane_slot *slot = find_slot(lane, &record->key, record);
  if (slot)
    slot->stock--;
  else
    atomic_fetch_add(&record->references, 1);
}

void rett_lane_release(rett_lane *lane, rett_record *record) {
  rett_lane_slot *slot = find_slot(lane, &record->key, record);
  if (slot)
    slot->stock++;
  else
    rett_cache_release(record, 1);
}

rett_lane_slot *rett_lane_adopt(rett_lane *lane, rett_record *record) {
  rett_lane_slot *slot = find_slot(lane, &record->key, record);
  if (slot)
    return slot;
  atomic_fetch_add(&record->references, STOCK);
  return fill_slot(lane, record);
}

static const rett_lane *end_of_used_lanes(void) {
  const uint64_t threads = atomic_load(&threads_seen);
  return rett_lanes + (threads < RETT_LANES ? threads : RETT_LANES);
}

void rett_lanes_clear(void) {
  for (rett_lane *lane = rett_lanes; lane < end_of_used_lanes(); lane++) {
    rett_lock_lane(lane);
    for (size_t set = 0; set < RETT_LANE_SETS; set++)
      for (int way = 0; lane->tags[set] != 0; way++)
        empty_slot(lane, set, way);
    rett_table_trim(&lane->handles);
    rett_leave_lane(lane);
  }
}

void rett_lanes_count(librettCacheCounters *counters) {
  for (rett_lane *lane = rett_lanes; lane < end_of_used_lanes(); lane++) {
    rett_lock_lane(lane);
    counters->capacity += RETT_LANE_SETS * RETT_LANE_WAYS;
    counters->hits += lane->hits;
    counters->handles += lane->handles.count;
    rett_leave_lane(lane);
  }
}
