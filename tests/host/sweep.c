/* Forces every host candidate of seeded random cases, on the instruction set that LIBRETT_HOST_ISA
 * names. It does not use Check, so that it can be cross-compiled. Arguments: cases, seed. */
#include "librett/inspect.h"
#include "tests/support/candidates.h"
#include "tests/support/random.h"

#include <stdio.h>
#include <stdlib.h>

enum { SKIPPED = 77 };

int main(int argc, char **argv) {
  static const memory_kind kinds[] = {MEMORY_HOST, MEMORY_ENDS_AT_PROTECTED_PAGE,
                                      MEMORY_STARTS_AT_PROTECTED_PAGE};
  static const int features[] = {CASE_OFFSETS, CASE_OFFSETS | CASE_VIEWS, CASE_ANYTHING};
  const long cases = argc > 1 ? strtol(argv[1], NULL, 10) : 1000;
  uint64_t state = argc > 2 ? strtoull(argv[2], NULL, 10) : 1;
  char device[128];
  if (librettInspectDeviceName(LIBRETT_BACKEND_HOST, device, sizeof device) != LIBRETT_SUCCESS) {
    puts(librettLastError());
    return SKIPPED;
  }
  int64_t forced = 0;
  for (long i = 0; i < cases; i++) {
    /* Only the larger cases prefetch and start threads. */
    const int64_t most_bytes = i % 8 ? 200 << 10 : 3 << 20;
    test_case c = case_random(&state, most_bytes, RANDOM_ENTRY(&state, features));
    c.backend = LIBRETT_BACKEND_HOST;
    const char *fault =
        candidates_verify(&c, RANDOM_ENTRY(&state, kinds), LIBRETT_MAX_CANDIDATES, &forced);
    if (fault) {
      printf("%s, case %ld: %s\n", device, i, fault);
      return EXIT_FAILURE;
    }
  }
  printf("%s: %ld cases and %lld candidates are right\n", device, cases, (long long)forced);
  return forced > cases ? EXIT_SUCCESS : EXIT_FAILURE;
}
