/* The recipes that measuring chose. They are keyed on a device's name, not on a record, so they
 * outlast the cache and carry over to other processes. */
#ifndef RETT_SRC_CORE_WINNERS_H
#define RETT_SRC_CORE_WINNERS_H

#include "src/core/key.h"

enum { RETT_MAX_WINNERS = 16384, RETT_DEVICE_NAME_BYTES = sizeof((rett_device *)0)->name };

/* For plain transposes. One that was read from a file is only ever compared, never trusted. */
typedef struct rett_winner {
  struct rett_winner *next; /* in a list that is not in the table */
  char device[RETT_DEVICE_NAME_BYTES];
  rett_usage usage;
  rett_recipe recipe;
  rett_shape shape; /* cut to its size */
} rett_winner;

/* With a zeroed recipe; NULL if there is no memory. The name is shorter than its field. */
rett_winner *rett_winner_create(const char *device, rett_usage usage, const rett_shape *shape);
void rett_free_winners(rett_winner *list);

/* Takes over a list. Each replaces an earlier winner for its problem, or when full the oldest. */
void rett_remember_winners(rett_winner *list);

bool rett_recall_winner(const rett_key *key, rett_usage usage, rett_recipe *recipe);

/* A list of copies of them all. */
librettResult rett_copy_winners(rett_winner **list);

void rett_forget_winners(void);

#endif
