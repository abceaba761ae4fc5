#ifndef RETT_TESTS_FUZZ_FUZZ_H
#define RETT_TESTS_FUZZ_FUZZ_H

#include "librett/inspect.h"
#include "src/core/backend.h"
#include "tests/emulator/emulator.h"
#include "tests/support/candidates.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Aborts, which makes libFuzzer save the input. */
#define require(condition, text)                                                                   \
  do {                                                                                             \
    if (!(condition)) {                                                                            \
      fprintf(stderr, "%s:%d: %s\n%s\n", __FILE__, __LINE__, #condition, text);                    \
      abort();                                                                                     \
    }                                                                                              \
  } while (0)

/* Picks the host, or puts an emulated GPU in place. */
static inline librettBackend fuzz_backend(unsigned choice) {
  int gpus = 0;
  while (librettInspectDescribedDevice(gpus))
    gpus++;
  const char *name = librettInspectDescribedDevice((int)(choice % (unsigned)(gpus + 2)));
  rett_replace_gpu_backend(name ? rett_emulated_backend(name) : NULL);
  return name ? LIBRETT_BACKEND_GPU : LIBRETT_BACKEND_HOST;
}

/* Runs the chosen plan and that many forced candidates against the oracle. */
static inline void fuzz_verify(const test_case *c, int candidates) {
  int64_t forced = 0;
  const char *fault = candidates_verify(c, MEMORY_HOST, candidates, &forced);
  require(!fault, fault);
}

#endif
