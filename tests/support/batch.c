#include "tests/support/batch.h"

#include "tests/support/suite.h"

#include <stdlib.h>
#include <string.h>

static void *allocate(int count, size_t bytes) {
  return memory_allocate(MEMORY_HOST, count * bytes).data;
}

test_batch batch_random(uint64_t *state, int count, int64_t most_bytes, int features,
                        librettBackend backend, memory_kind memory) {
  const test_batch batch = {count, allocate(count, sizeof(test_case)),
                            allocate(count, sizeof(test_operands))};
  for (int i = 0; i < count; i++) {
    batch.cases[i] = case_random(state, most_bytes, features);
    batch.cases[i].backend = backend;
    if (i % 29 == 28)
      batch.cases[i].extents[0] = 0;
    batch.operands[i] = operands_create(&batch.cases[i], memory, 1);
  }
  return batch;
}

librettResult batch_start(const test_batch *batch, librett_gpuStream_t stream) {
  struct {
    test_case c;
    librettProblem problem;
  } *copies = allocate(batch->count, sizeof *copies);
  librettBatchItem *items = allocate(batch->count, sizeof *items);
  for (int i = 0; i < batch->count; i++) {
    copies[i].c = batch->cases[i];
    copies[i].problem = case_problem(&copies[i].c);
    items[i] =
        (librettBatchItem){&copies[i].problem, batch->operands[i].input, batch->operands[i].output,
                           case_alpha(&copies[i].c), case_beta(&copies[i].c)};
  }
  const librettResult status = librettTransposeBatch((size_t)batch->count, items, stream);
  explicit_bzero(copies, batch->count * sizeof *copies);
  explicit_bzero(items, batch->count * sizeof *items);
  free(copies);
  free(items);
  return status;
}

void batch_finish(test_batch *batch) {
  for (int i = 0; i < batch->count; i++) {
    const char *fault = operands_verify(&batch->operands[i], 1, NULL);
    if (fault)
      ck_abort_msg("item %d of %d: %s: %s", i, batch->count, case_text(&batch->cases[i]), fault);
    operands_free(&batch->operands[i]);
  }
  free(batch->cases);
  free(batch->operands);
}
