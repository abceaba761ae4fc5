/* A map from handle values to what they stand for. It does no locking. */
#ifndef RETT_SRC_CORE_HANDLE_TABLE_H
#define RETT_SRC_CORE_HANDLE_TABLE_H

#include "src/core/problem.h"
#include "src/core/record.h"

/* All that a handle costs. It holds one reference to its record. */
typedef struct {
  librettHandle value; /* zero in an unused slot */
  rett_numbers numbers;
  bool visited, copied; /* by another lane */
  rett_record *record;
  librett_gpuStream_t stream; /* of librettExecute */
} rett_handle;

typedef struct {
  rett_handle *slots;
  size_t capacity, count;
} rett_handle_table;

/* NULL if the value is absent. The pointer lasts until the table changes. */
rett_handle *rett_table_find(const rett_handle_table *table, librettHandle value);

/* Makes room for that many insertions; false if there is no memory. */
bool rett_table_reserve(rett_handle_table *table, size_t more);

/* The value's new entry, to be filled in; NULL if the value is present. */
rett_handle *rett_table_insert(rett_handle_table *table, librettHandle value);

void rett_table_remove(rett_handle_table *table, rett_handle *handle);

/* Frees the memory of a table that is empty. */
void rett_table_trim(rett_handle_table *table);

#endif
