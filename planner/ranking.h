/* The best candidates so far, best first. Of two that tie, the earlier stays ahead. */
#ifndef RETT_PLANNER_RANKING_H
#define RETT_PLANNER_RANKING_H

#include "planner/planner.h"

typedef struct {
  rett_candidate *ranked;
  int count, capacity;
} rett_ranking;

static inline bool rett_would_rank(const rett_ranking *list, float seconds) {
  return list->count < list->capacity || seconds < list->ranked[list->capacity - 1].seconds;
}

static inline void rett_rank(rett_ranking *list, rett_candidate candidate) {
  if (!rett_would_rank(list, candidate.seconds))
    return;
  int place = list->count < list->capacity ? list->count++ : list->capacity - 1;
  for (; place > 0 && list->ranked[place - 1].seconds > candidate.seconds; place--)
    list->ranked[place] = list->ranked[place - 1];
  list->ranked[place] = candidate;
}

#endif
