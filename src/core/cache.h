/* The records of all threads, found by key. A record lives while anything refers to it, and the
 * cache itself refers to the RETT_CACHE_CAPACITY that were used most lately. */
#ifndef RETT_SRC_CORE_CACHE_H
#define RETT_SRC_CORE_CACHE_H

#include "librett/inspect.h"
#include "src/core/record.h"

enum { RETT_CACHE_CAPACITY = 8192 };

/* Finds or makes the record, and takes that many references to it. */
librettResult rett_cache_acquire(const rett_key *key, uint64_t references, rett_record **acquired);
void rett_cache_release(rett_record *record, uint64_t references);

/* Whether the cache has not evicted the record. `used` tells it of hits that it did not see. */
bool rett_cache_still_keeps(rett_record *record, bool used);

/* Has the records of the shape with this hash choose their plans again. */
void rett_cache_retune(uint64_t hash);

/* Drops the cache's own references. */
void rett_cache_clear(void);

/* Adds to the counters. */
void rett_cache_count(librettCacheCounters *counters);

#endif
