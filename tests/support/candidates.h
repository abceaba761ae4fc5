/* Runs the candidate plans of a case, not only the winner, against the oracle. */
#ifndef RETT_TESTS_SUPPORT_CANDIDATES_H
#define RETT_TESTS_SUPPORT_CANDIDATES_H

#include "tests/support/operands.h"

/* Runs the plan as the library chooses it, then forces up to `most` candidates, spread over the
 * ranking, and adds their number to *forced. Returns NULL, or text that names the case, the
 * candidate and the fault and lasts until the thread's next call. Safe on any thread.
 *
 * With RETT_TEST_ONE_BY_ONE=1 a GPU finishes each candidate before the next starts. With
 * RETT_TEST_VERBOSE=1 each is printed before it runs. */
const char *candidates_verify(const test_case *c, memory_kind kind, int most, int64_t *forced);

#endif
