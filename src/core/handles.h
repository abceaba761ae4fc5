/* Gives out handle values, and finds a handle from any thread. */
#ifndef RETT_SRC_CORE_HANDLES_H
#define RETT_SRC_CORE_HANDLES_H

#include "src/core/lane.h"

enum { RETT_BLOCK_VALUES = 1 << 16, RETT_BLOCKS = 1 << 16 };

/* Enters a handle under a new value, in a locked lane that it may unlock for a while. The handle
 * takes over the caller's reference to the record, which on failure is dropped. */
librettResult rett_handle_add(rett_lane *lane, rett_record *record, rett_numbers numbers,
                              librett_gpuStream_t stream, librettHandle *value);

/* A copy of a handle, which stays good even if another thread destroys the plan. */
typedef struct {
  rett_handle handle;
  rett_lane *lane;
} rett_loan;

librettResult rett_borrow(librettHandle value, rett_loan *loan);
void rett_give_back(const rett_loan *loan);

/* Acts as if that many blocks of values had been used up, so that a test can reach the wrap. */
void rett_skip_handle_blocks(unsigned blocks);

#endif
