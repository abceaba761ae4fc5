/* One suite, through the public API, for every backend. RETT_TEST_TARGET names where it runs: host
 * (the default), gpu, emulated (every described GPU in turn) or the name of one described GPU. */
#ifndef RETT_TESTS_CONFORMANCE_H
#define RETT_TESTS_CONFORMANCE_H

#include "tests/support/operands.h"
#include "tests/support/suite.h"

typedef enum { TARGET_HOST, TARGET_GPU, TARGET_EMULATED } target_kind;

typedef struct {
  target_kind kind;
  const char *name;
  librettBackend backend;
  memory_kind memory;
  int64_t random_cases;    /* unless RETT_TEST_COUNT says otherwise */
  int64_t random_bytes;    /* of the largest, unless RETT_TEST_BYTES says otherwise */
  int64_t candidate_bytes; /* the most to move in forcing the candidates of one case */
} test_target;

/* Reads RETT_TEST_TARGET. Returns the kind of all the targets. */
target_kind targets_choose(void);

/* A test runs once for each target, and begins with target_enter(_i). */
void target_add_test(TCase *group, const TTest *test);
const test_target *target_enter(int index);

/* The state that random case number `index` starts from, given RETT_TEST_SEED. */
uint64_t random_state(int64_t index);

/* Verifies cases 0 to count - 1 with their candidates, and fails the test if any is wrong. With
 * RETT_TEST_ONLY set, it verifies that one alone. */
typedef test_case (*case_maker)(const test_target *target, int64_t index);
void verify_cases(const test_target *target, int64_t count, case_maker make);

void add_shape_tests(Suite *suite);
void add_view_tests(Suite *suite);
void add_scaling_tests(Suite *suite);
void add_random_tests(Suite *suite);
void add_big_tests(Suite *suite);
void add_batch_tests(Suite *suite);
void add_call_tests(Suite *suite);
void add_wide_view_tests(Suite *suite);
void add_large_tests(Suite *suite);

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

#endif
