/* Strides and orders. */
#include "tests/conformance/conformance.h"

#include "tests/support/oracle.h"

#include <string.h>

typedef struct {
  int64_t in[3], out[3];
} stride_pair;

/* For extents 21,18,3 and permutation 1,0,2. */
static const stride_pair strides[] = {
    {{1, 64, 2048}, {1, 32, 1024}},              /* sub-blocks with aligned rows */
    {{1, 23, 431}, {1, 19, 401}},                /* and with odd rows */
    {{-1, -21, -378}, {1, 18, 378}},             /* a reversed input */
    {{1, 21, 378}, {-1, -18, -378}},             /* a reversed output */
    {{-1, 21, -378}, {1, -18, 378}},             /* mirrored axes */
    {{0, 1, 18}, {1, 18, 378}},                  /* a broadcast row */
    {{1, 0, 21}, {1, 18, 378}},                  /* a broadcast column */
    {{0, 0, 0}, {1, 20, 500}},                   /* one element everywhere */
    {{1, 1, 1}, {1, 18, 378}},                   /* sliding windows */
    {{2, 42, 756}, {3, 54, 1134}},               /* no contiguous axis */
    {{1, 21, 378}, {21, 1, 378}},                /* strides that undo the permutation */
    {{1, 21, 378}, {3, 54, 1}},                  /* interleaved channels */
    {{1, 21, 378}, {21 * 2, 18 * 2 + 1, 1500}}}; /* axes that interleave without meeting */

static test_case nth_view(const test_target *target, int64_t index) {
  (void)target;
  static const size_t element_sizes[] = {1, 4, 6, 16};
  test_case c = case_from_text(element_sizes[index / COUNT(strides)], "21,18,3", "1,0,2");
  c.has_in_strides = c.has_out_strides = true;
  memcpy(c.in_strides, strides[index % COUNT(strides)].in, sizeof strides->in);
  memcpy(c.out_strides, strides[index % COUNT(strides)].out, sizeof strides->out);
  return c;
}

START_TEST(each_kind_of_view) {
  verify_cases(target_enter(_i), 4 * COUNT(strides), nth_view);
}

static test_case nth_random_view(const test_target *target, int64_t index) {
  uint64_t state = ~random_state(index);
  return case_random(&state, target->random_bytes / 2, CASE_VIEWS | CASE_OFFSETS);
}

START_TEST(random_views) {
  const test_target *target = target_enter(_i);
  verify_cases(target, target->random_cases / 4, nth_random_view);
}

/* Known answers, which hold the oracle to the documented meaning as well as the library. */
static void assert_result(const test_target *target, librettProblem problem, const char *input,
                          size_t out_start, const char *wanted) {
  const size_t bytes = strlen(input) + 1;
  char found[64];
  memcpy(found, input, bytes);
  oracle_transpose(&problem, input, found + out_start, NULL, NULL);
  ck_assert_str_eq(found, wanted);

  problem.backend = target->backend;
  memory_block array = memory_allocate(target->memory, bytes);
  ck_assert_pstr_eq(memory_copy(array.kind, array.data, input, bytes), NULL);
  assert_success(
      librettTranspose(&problem, array.data, array.data + out_start, NULL, NULL, memory_stream()));
  ck_assert_pstr_eq(memory_copy(array.kind, found, array.data, bytes), NULL);
  ck_assert_str_eq(found, wanted);
  memory_free(&array);
}

START_TEST(axes_mean_what_the_header_says) {
  const test_target *target = target_enter(_i);
  librettProblem problem = {.rank = 3,
                            .extents = (const int64_t[]){2, 3, 2},
                            .permutation = (const int[]){2, 0, 1},
                            .elementSize = 1};
  assert_result(target, problem, "abcdefghijkl ............", 13, "abcdefghijkl agbhcidjekfl");
  problem.order = LIBRETT_ROW_MAJOR;
  assert_result(target, problem, "abcdefghijkl ............", 13, "abcdefghijkl acegikbdfhjl");
}

START_TEST(two_blocks_of_one_array) {
  const librettProblem problem = {.rank = 2,
                                  .extents = (const int64_t[]){3, 3},
                                  .permutation = (const int[]){1, 0},
                                  .elementSize = 1,
                                  .inputStrides = (const int64_t[]){1, 7},
                                  .outputStrides = (const int64_t[]){1, 7}};
  assert_result(target_enter(_i), problem, "abc... def... ghi...", 3, "abcadg defbeh ghicfi");
}

void add_view_tests(Suite *suite) {
  TCase *group = tcase_create("views");
  target_add_test(group, axes_mean_what_the_header_says);
  target_add_test(group, two_blocks_of_one_array);
  target_add_test(group, each_kind_of_view);
  target_add_test(group, random_views);
  suite_add_tcase(suite, group);
}
