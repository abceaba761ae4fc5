/* A batch of cases with their operands. */
#ifndef RETT_TESTS_SUPPORT_BATCH_H
#define RETT_TESTS_SUPPORT_BATCH_H

#include "tests/support/operands.h"

typedef struct {
  int count;
  test_case *cases;
  test_operands *operands;
} test_batch;

test_batch batch_random(uint64_t *state, int count, int64_t most_bytes, int features,
                        librettBackend backend, memory_kind memory);

/* Calls librettTransposeBatch with arrays that are wiped and freed as soon as it returns. */
librettResult batch_start(const test_batch *batch, librett_gpuStream_t stream);

/* Verifies every item, then frees the batch. */
void batch_finish(test_batch *batch);

#endif
