#include "src/core/winners.h"

#include "src/core/cache.h"
#include "src/core/error.h"
#include "src/core/lock.h"

#include <stdlib.h>

enum { SETS = 64, WAYS = RETT_MAX_WINNERS / SETS };

typedef struct {
  RETT_APART rett_lock lock;
  atomic_int count; /* read without the lock, so that a program that never measures takes none */
  int oldest;
  uint64_t hashes[WAYS]; /* of the shapes */
  rett_winner *winners[WAYS];
} winner_set;

static winner_set sets[SETS];

rett_winner *rett_winner_create(const char *device, rett_usage usage, const rett_shape *shape) {
  rett_winner *winner = calloc(1, offsetof(rett_winner, shape) + rett_shape_size(shape));
  if (!winner)
    return NULL;
  memcpy(winner->device, device, strlen(device) + 1);
  winner->usage = usage;
  memcpy(&winner->shape, shape, rett_shape_size(shape));
  return winner;
}

void rett_free_winners(rett_winner *list) {
  while (list) {
    rett_winner *next = list->next;
    free(list);
    list = next;
  }
}

/* The way that holds this problem's winner, or the count. */
static int find(winner_set *set, uint64_t hash, const char *device, rett_usage usage,
                const rett_shape *shape) {
  const int count = atomic_load(&set->count);
  for (int way = 0; way < count; way++) {
    const rett_winner *winner = set->winners[way];
    if (set->hashes[way] == hash && rett_same_usage(winner->usage, usage) &&
        strcmp(winner->device, device) == 0 && rett_same_shape(&winner->shape, shape))
      return way;
  }
  return count;
}

static void remember(rett_winner *winner) {
  const uint64_t hash = rett_hash_shape(&winner->shape);
  winner_set *set = &sets[hash % SETS];
  rett_take_lock(&set->lock);
  int way = find(set, hash, winner->device, winner->usage, &winner->shape);
  if (way == WAYS) {
    way = set->oldest;
    set->oldest = (way + 1) % WAYS;
  } else if (way == atomic_load(&set->count)) {
    atomic_fetch_add(&set->count, 1);
  }
  free(set->winners[way]);
  set->winners[way] = winner;
  set->hashes[way] = hash;
  rett_drop_lock(&set->lock);
  rett_cache_retune(hash);
}

void rett_remember_winners(rett_winner *list) {
  while (list) {
    rett_winner *next = list->next;
    remember(list);
    list = next;
  }
}

bool rett_recall_winner(const rett_key *key, rett_usage usage, rett_recipe *recipe) {
  winner_set *set = &sets[key->hash % SETS];
  if (atomic_load(&set->count) == 0)
    return false;
  rett_take_lock(&set->lock);
  const int way = find(set, key->hash, key->device->name, usage, &key->shape);
  const bool found = way < atomic_load(&set->count);
  if (found)
    *recipe = set->winners[way]->recipe;
  rett_drop_lock(&set->lock);
  return found;
}

static bool copy_set(winner_set *set, rett_winner **list) {
  for (int way = 0; way < atomic_load(&set->count); way++) {
    const rett_winner *winner = set->winners[way];
    rett_winner *copy = rett_winner_create(winner->device, winner->usage, &winner->shape);
    if (!copy)
      return false;
    copy->recipe = winner->recipe;
    copy->next = *list;
    *list = copy;
  }
  return true;
}

librettResult rett_copy_winners(rett_winner **list) {
  rett_winner *copies = NULL;
  for (winner_set *set = sets; set < sets + SETS; set++) {
    rett_take_lock(&set->lock);
    const bool copied = copy_set(set, &copies);
    rett_drop_lock(&set->lock);
    if (!copied) {
      rett_free_winners(copies);
      return RETT_NO_MEMORY("a copy of the measured choices");
    }
  }
  *list = copies;
  return LIBRETT_SUCCESS;
}

void rett_forget_winners(void) {
  for (winner_set *set = sets; set < sets + SETS; set++) {
    rett_take_lock(&set->lock);
    for (int way = atomic_exchange(&set->count, 0); way-- > 0;) {
      free(set->winners[way]);
      set->winners[way] = NULL;
      rett_cache_retune(set->hashes[way]);
    }
    set->oldest = 0;
    rett_drop_lock(&set->lock);
  }
}
