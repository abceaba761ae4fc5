/* Forces every host candidate of seeded random cases, on the instruction set that LIBRETT_HOST_ISA
 * names. It does not use Check, so that it can be cross-compiled. RETT_TEST_COUNT and
 * RETT_TEST_SEED choose the cases. */
#include "librett/inspect.h"
#include "planner/host/planner.h"
#include "src/core/backend.h"
#include "tests/support/candidates.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <stdlib.h>

enum { EXIT_SKIPPED = 77 };

static rett_backend cramped_backend;
static rett_cpu cramped_cpu;
static const rett_device cramped = {&cramped_backend, &cramped_cpu, 0, "host with small caches"};

static librettResult cramped_device(librett_gpuStream_t stream, const rett_device **device) {
  (void)stream;
  *device = &cramped;
  return LIBRETT_SUCCESS;
}

/* Stands in for the GPU, and plans for small tensors as the host does for large ones. */
static void add_cramped_host(const rett_device *host) {
  cramped_cpu = *(const rett_cpu *)host->hardware;
  cramped_cpu.shared_cache = 1024;
  cramped_cpu.fetching = RETT_FETCH_SPREAD; /* which needs the most scratch */
  cramped_backend = rett_host_backend;
  cramped_backend.device_of = cramped_device;
  rett_replace_gpu_backend(&cramped_backend);
}

static void verify(const rett_device *host, const test_case *c, memory_kind kind, int64_t *forced) {
  const char *fault = candidates_verify(c, kind, LIBRETT_MAX_CANDIDATES, forced);
  if (fault)
    test_die("%s: %s", host->name, fault);
}

/* Pixels of 3, 6 and 12 bytes are rare among random cases, and their loads pass their ends. */
static void verify_pixels(const rett_device *host, int64_t *forced) {
  static const char *const extents[] = {"3,4,16", "3,5,17", "3,6,9", "3,37,50", "3,150,131"};
  for (size_t bytes = 1; bytes <= 4; bytes *= 2)
    for (size_t i = 0; i < sizeof extents / sizeof *extents; i++) {
      test_case c = case_from_text(bytes, extents[i], "0,2,1");
      c.backend = LIBRETT_BACKEND_HOST;
      verify(host, &c, MEMORY_ENDS_AT_PROTECTED_PAGE, forced);
    }
}

/* So are strips with several panels of several blocks. */
static void verify_wide_matrices(const rett_device *host, int64_t *forced) {
  for (librettType type = LIBRETT_BYTES; type <= LIBRETT_COMPLEX128; type++)
    for (int offset = 0; offset <= 16; offset += 16) {
      test_case c =
          case_from_text(type == LIBRETT_BYTES, offset ? "1283,3,67" : "643,3,64", "2,1,0");
      c.backend = LIBRETT_BACKEND_GPU;
      c.type = type;
      c.has_alpha = type != LIBRETT_BYTES;
      c.alpha = (librettScalar){-1.5, type >= LIBRETT_COMPLEX64};
      c.out_offset = offset;
      verify(host, &c, offset ? MEMORY_HOST : MEMORY_STARTS_AT_PROTECTED_PAGE, forced);
    }
}

/* And outputs whose columns are whole lines, the only strips that AVX2 has. */
static void verify_aligned_columns(const rett_device *host, int64_t *forced) {
  static const char *const extents[] = {"16,1,64", "37,5,192", "128,7,64", "701,1,320"};
  for (size_t bytes = 1; bytes <= 16; bytes *= 2)
    for (size_t i = 0; i < sizeof extents / sizeof *extents; i++) {
      test_case c = case_from_text(bytes, extents[i], "2,1,0");
      c.backend = LIBRETT_BACKEND_GPU;
      verify(host, &c, MEMORY_ENDS_AT_PROTECTED_PAGE, forced);
    }
}

/* Strips stream long elements straight from the input, whose ends they must not pass. A reversed
 * axis sends those ends to the middle of output lines. */
static void verify_long_elements(const rett_device *host, int64_t *forced) {
  static const char *const extents[] = {"9,7,11", "16,7,11", "25,40,3"};
  for (size_t i = 0; i < sizeof extents / sizeof *extents; i++) {
    test_case c = case_from_text(8, extents[i], "0,2,1");
    c.backend = LIBRETT_BACKEND_GPU;
    c.has_in_strides = true;
    c.in_strides[0] = 1;
    c.in_strides[1] = c.extents[0];
    c.in_strides[2] = -c.extents[0] * c.extents[1];
    verify(host, &c, MEMORY_STARTS_AT_PROTECTED_PAGE, forced);
    verify(host, &c, MEMORY_ENDS_AT_PROTECTED_PAGE, forced);
  }
}

int main(void) {
  static const memory_kind kinds[] = {MEMORY_HOST, MEMORY_ENDS_AT_PROTECTED_PAGE,
                                      MEMORY_STARTS_AT_PROTECTED_PAGE};
  static const int features[] = {CASE_OFFSETS, CASE_OFFSETS | CASE_VIEWS, CASE_ANYTHING};
  const int64_t cases = test_setting("RETT_TEST_COUNT", 600);
  uint64_t state = test_setting("RETT_TEST_SEED", 1);
  const rett_device *host = NULL;
  if (rett_host_backend.device_of(NULL, &host) != LIBRETT_SUCCESS) {
    printf("Skipped: %s\n", librettLastError());
    return EXIT_SKIPPED;
  }
  add_cramped_host(host);
  int64_t forced = 0;
  verify_pixels(host, &forced);
  if (cramped_cpu.isa != RETT_BASELINE) {
    verify_wide_matrices(host, &forced);
    verify_aligned_columns(host, &forced);
    verify_long_elements(host, &forced);
  }
  for (int64_t i = 0; i < cases; i++) {
    /* Only the larger cases start threads, and have many tiles to a block. */
    const int64_t most_bytes = i % 5 ? 200 << 10 : 3 << 20;
    test_case c = case_random(&state, most_bytes, RANDOM_ENTRY(&state, features));
    c.backend = i % 2 ? LIBRETT_BACKEND_HOST : LIBRETT_BACKEND_GPU;
    verify(host, &c, RANDOM_ENTRY(&state, kinds), &forced);
  }
  printf("%s: %lld cases and %lld candidates are right\n", host->name, (long long)cases,
         (long long)forced);
  return forced > cases ? EXIT_SUCCESS : EXIT_FAILURE;
}
