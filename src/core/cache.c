/* Each shard is a chained hash table of its live records, and a clock of those that it keeps alive.
 * A count of references reaches zero only under the shard's lock, so a lookup never finds a dying
 * record. */
#include "src/core/cache.h"

#include "src/core/error.h"
#include "src/core/heap.h"
#include "src/core/lock.h"

enum { SHARDS = 64, KEPT = RETT_CACHE_CAPACITY / SHARDS, FIRST_BUCKETS = 64 };

typedef struct {
  RETT_APART rett_lock lock;
  rett_record **buckets;
  size_t bucket_count; /* a power of two, or zero */
  size_t records;
  uint64_t hits, misses, evictions;
  size_t hand;
  rett_record *clock[KEPT];
} cache_shard;

static cache_shard shards[SHARDS];

/* The clock's flags only steer eviction, so they need no ordering. */
static void set_flag(atomic_bool *flag, bool value) {
  atomic_store_explicit(flag, value, memory_order_relaxed);
}

static cache_shard *lock_shard(uint64_t hash) {
  cache_shard *shard = &shards[(hash >> 48) % SHARDS];
  rett_take_lock(&shard->lock);
  return shard;
}

static rett_record **bucket_of(const cache_shard *shard, uint64_t hash) {
  return &shard->buckets[hash & (shard->bucket_count - 1)];
}

static rett_record *chain_of(const cache_shard *shard, uint64_t hash) {
  return shard->buckets ? *bucket_of(shard, hash) : NULL;
}

static void link_record(cache_shard *shard, rett_record *record) {
  rett_record **bucket = bucket_of(shard, record->key.hash);
  record->next = *bucket;
  *bucket = record;
}

static bool grow(cache_shard *shard) {
  rett_record **old = shard->buckets;
  const size_t old_count = old ? shard->bucket_count : 0;
  const size_t count = old ? 2 * old_count : FIRST_BUCKETS;
  rett_record **buckets = rett_allocate(count * sizeof(rett_record *));
  if (!buckets)
    return false;
  shard->buckets = buckets;
  shard->bucket_count = count;
  for (size_t i = 0; i < old_count; i++)
    while (old[i]) {
      rett_record *record = old[i];
      old[i] = record->next;
      link_record(shard, record);
    }
  rett_free(old, old_count * sizeof(rett_record *));
  return true;
}

static void release_locked(cache_shard *shard, rett_record *record, uint64_t references) {
  if (atomic_fetch_sub(&record->references, references) != references)
    return;
  rett_record **link = bucket_of(shard, record->key.hash);
  while (*link != record)
    link = &(*link)->next;
  *link = record->next;
  shard->records--;
  rett_record_destroy(record);
}

static void vacate(cache_shard *shard, rett_record **place) {
  if (!*place)
    return;
  set_flag(&(*place)->kept, false);
  release_locked(shard, *place, 1);
  *place = NULL;
}

/* Takes the place of the first record that has not been used since the hand last passed it. */
static void keep(cache_shard *shard, rett_record *record) {
  rett_record **place = NULL;
  for (;;) {
    place = &shard->clock[shard->hand++ % KEPT];
    if (!*place || !(*place)->recent)
      break;
    set_flag(&(*place)->recent, false);
  }
  shard->evictions += *place != NULL;
  vacate(shard, place);
  *place = record;
  set_flag(&record->kept, true);
}

static void take(cache_shard *shard, rett_record *record, uint64_t references) {
  atomic_fetch_add(&record->references, references + !record->kept);
  set_flag(&record->recent, record->kept);
  if (!record->kept)
    keep(shard, record);
}

/* Adds `fresh` if the key is unknown and `fresh` is not NULL. Returns the key's record, if any. */
static rett_record *look_up(const rett_key *key, uint64_t references, rett_record *fresh) {
  cache_shard *shard = lock_shard(key->hash);
  rett_record *record = chain_of(shard, key->hash);
  while (record && !rett_same_key(&record->key, key))
    record = record->next;
  if (record) {
    shard->hits++;
  } else if (fresh && (shard->records < shard->bucket_count || grow(shard))) {
    record = fresh;
    record->shared = true;
    link_record(shard, record);
    shard->records++;
    shard->misses++;
  }
  if (record)
    take(shard, record, references);
  rett_drop_lock(&shard->lock);
  return record;
}

librettResult rett_cache_acquire(const rett_key *key, uint64_t references, rett_record **acquired) {
  *acquired = look_up(key, references, NULL);
  if (*acquired)
    return LIBRETT_SUCCESS;
  rett_record *fresh = NULL;
  RETT_TRY(rett_record_create(key, &fresh)); /* unlocked: its overlap test can be slow */
  *acquired = look_up(key, references, fresh);
  if (*acquired != fresh)
    rett_record_destroy(fresh);
  return *acquired ? LIBRETT_SUCCESS : RETT_NO_MEMORY("the plan cache");
}

void rett_cache_release(rett_record *record, uint64_t references) {
  uint64_t held = atomic_load(&record->references);
  while (held > references)
    if (atomic_compare_exchange_weak(&record->references, &held, held - references))
      return;
  if (!record->shared) {
    rett_record_destroy(record);
    return;
  }
  cache_shard *shard = lock_shard(record->key.hash);
  release_locked(shard, record, references);
  rett_drop_lock(&shard->lock);
}

bool rett_cache_still_keeps(rett_record *record, bool used) {
  if (used)
    set_flag(&record->recent, true);
  return record->kept;
}

void rett_cache_retune(uint64_t hash) {
  cache_shard *shard = lock_shard(hash);
  for (rett_record *record = chain_of(shard, hash); record; record = record->next)
    if (record->key.hash == hash)
      atomic_fetch_add(&record->tuning, 1);
  rett_drop_lock(&shard->lock);
}

void rett_cache_clear(void) {
  for (cache_shard *shard = shards; shard < shards + SHARDS; shard++) {
    rett_take_lock(&shard->lock);
    for (int i = 0; i < KEPT; i++)
      vacate(shard, &shard->clock[i]);
    if (shard->records == 0) {
      rett_free(shard->buckets, shard->bucket_count * sizeof(rett_record *));
      shard->buckets = NULL;
      shard->bucket_count = 0;
    }
    rett_drop_lock(&shard->lock);
  }
}

void rett_cache_count(librettCacheCounters *counters) {
  counters->capacity += RETT_CACHE_CAPACITY;
  for (cache_shard *shard = shards; shard < shards + SHARDS; shard++) {
    rett_take_lock(&shard->lock);
    counters->hits += shard->hits;
    counters->misses += shard->misses;
    counters->evictions += shard->evictions;
    counters->records += shard->records;
    rett_drop_lock(&shard->lock);
  }
}
