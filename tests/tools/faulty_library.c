/* Linked between librett-bench and the library: every host transpose gets one byte wrong. */
#include <librett.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap sets these names
__typeof__(librettExecute) __real_librettExecute, __wrap_librettExecute;
__typeof__(librettRun) __real_librettRun, __wrap_librettRun;
__typeof__(librettTransposeBatch) __real_librettTransposeBatch, __wrap_librettTransposeBatch;

static librettResult spoil(librettResult status, void *output) {
  ((char *)output)[9] = 0;
  return status;
}

librettResult __wrap_librettExecute(librettHandle plan, const void *input, void *output) {
  return spoil(__real_librettExecute(plan, input, output), output);
}

librettResult __wrap_librettRun(librettHandle plan, const void *input, void *output,
                                const librettScalar *alpha, const librettScalar *beta,
                                librett_gpuStream_t stream) {
  return spoil(__real_librettRun(plan, input, output, alpha, beta, stream), output);
}

librettResult __wrap_librettTransposeBatch(size_t count, const librettBatchItem *items,
                                           librett_gpuStream_t stream) {
  return spoil(__real_librettTransposeBatch(count, items, stream), items[count - 1].output);
}
// NOLINTEND(bugprone-reserved-identifier)
