/* Check under MPI. Every process runs every test, and an assertion fails on all of them or on none,
 * so that they stay in step. */
#ifndef RETT_TESTS_MPI_HARNESS_H
#define RETT_TESTS_MPI_HARNESS_H

#include "librett/librett_mpi.h"
#include "tests/support/suite.h"

#include <stdbool.h>

enum { MOST_PROCESSES = 16 };

extern int process, processes;

/* Call from test_suite. */
void start_mpi(void);

/* Collective. NULL if it holds everywhere; otherwise the text of the first process where not. */
__attribute__((format(printf, 2, 3))) const char *first_objection(bool holds, const char *format,
                                                                  ...);

#define assert_everywhere(holds, ...)                                                              \
  do {                                                                                             \
    const bool asserted_truth = (holds);                                                           \
    const char *asserted_objection = first_objection(asserted_truth, __VA_ARGS__);                 \
    ck_assert_msg(!asserted_objection, "%s", asserted_objection);                                  \
  } while (0)

#define assert_all_succeed(call)                                                                   \
  assert_everywhere((call) == LIBRETT_SUCCESS, "%s: %s", #call, librettMpiLastError())

/* Whether a call gave that status, with an error text that holds `words`. */
bool failed_with(librettResult status, librettResult expected, const char *words);

#define assert_all_fail(call, expected, words)                                                     \
  assert_everywhere(failed_with(call, expected, words), "%s did not give %s and '%s': %s", #call,  \
                    #expected, words, librettMpiLastError())

/* The number after " name=" in the plan's description. */
int64_t described(librettMpiPlan plan, const char *name);

/* The groups of tests. */
TCase *result_tests(librettBackend backend);
TCase *refusal_tests(void);
TCase *fault_tests(void);

#endif
