/* Open addressing with linear probing. A large table is between 7/10 and 7/8 full as it grows, so a
 * handle costs under 64 bytes even at the moment when the old and the new slots both exist. */
#include "src/core/handle_table.h"

#include "src/core/heap.h"

enum { SPARE_SLOTS = 32 };

/* The golden ratio spreads consecutive values almost evenly. */
static size_t home_of(const rett_handle_table *table, librettHandle value) {
  return (size_t)((uint64_t)(value * 0x9E3779B9U) * table->capacity >> 32);
}

static size_t after(const rett_handle_table *table, size_t slot) {
  return slot + 1 == table->capacity ? 0 : slot + 1;
}

/* The slot that holds the value, or the unused one where it belongs. */
static rett_handle *probe(const rett_handle_table *table, librettHandle value) {
  size_t slot = home_of(table, value);
  while (table->slots[slot].value != 0 && table->slots[slot].value != value)
    slot = after(table, slot);
  return &table->slots[slot];
}

static bool resize(rett_handle_table *table, size_t count) {
  rett_handle_table resized = {.capacity = count * 10 / 7 + SPARE_SLOTS, .count = table->count};
  if (resized.capacity > UINT32_MAX) /* which also keeps some value free to be given out */
    return false;
  resized.slots = rett_allocate(resized.capacity * sizeof *resized.slots);
  if (!resized.slots)
    return false;
  for (size_t i = 0; i < table->capacity; i++)
    if (table->slots[i].value != 0)
      *probe(&resized, table->slots[i].value) = table->slots[i];
  rett_free(table->slots, table->capacity * sizeof *table->slots);
  *table = resized;
  return true;
}

rett_handle *rett_table_find(const rett_handle_table *table, librettHandle value) {
  if (table->count == 0)
    return NULL;
  rett_handle *slot = probe(table, value);
  return slot->value != 0 ? slot : NULL;
}

bool rett_table_reserve(rett_handle_table *table, size_t more) {
  const size_t count = table->count + more;
  return count * 8 <= table->capacity * 7 || resize(table, count);
}

rett_handle *rett_table_insert(rett_handle_table *table, librettHandle value) {
  rett_handle *slot = probe(table, value);
  if (slot->value != 0)
    return NULL;
  slot->value = value;
  table->count++;
  return slot;
}

static size_t distance(const rett_handle_table *table, size_t from, size_t to) {
  return to >= from ? to - from : to + table->capacity - from;
}

/* Later entries move back into the hole, so that no probe stops short of them. */
void rett_table_remove(rett_handle_table *table, rett_handle *handle) {
  rett_handle *slots = table->slots;
  size_t hole = (size_t)(handle - slots);
  for (size_t slot = after(table, hole); slots[slot].value != 0; slot = after(table, slot))
    if (distance(table, home_of(table, slots[slot].value), slot) >= distance(table, hole, slot)) {
      slots[hole] = slots[slot];
      hole = slot;
    }
  slots[hole].value = 0;
  table->count--;
  if (table->capacity > 8 * (table->count + SPARE_SLOTS))
    (void)resize(table, table->count); /* without memory, it stays as it is */
}

void rett_table_trim(rett_handle_table *table) {
  if (table->count > 0)
    return;
  rett_free(table->slots, table->capacity * sizeof *table->slots);
  *table = (rett_handle_table){0};
}
