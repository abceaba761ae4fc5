/* The overlap tests, against marking every byte. */
#include "tests/api/api.h"
#include "tests/support/case.h"
#include "tests/support/oracle.h"
#include "tests/support/random.h"

enum { ARENA = 8192, READ = 1, WRITTEN = 2 };

/* Marks one side's bytes, and returns the marks that it found there. */
static int mark(uint8_t *origin, const oracle_layout *layout, const int64_t *strides, int flag) {
  int found = 0;
  for (int64_t element = 0; element < layout->elements; element++) {
    uint8_t *bytes = origin;
    int64_t rest = element;
    for (int axis = 0; axis < layout->rank; rest /= layout->extents[axis++])
      bytes += rest % layout->extents[axis] * strides[axis];
    for (int i = 0; i < layout->element_bytes; i++) {
      found |= bytes[i];
      bytes[i] |= flag;
    }
  }
  return found;
}

static test_case random_views(uint64_t *state) {
  test_case c = {.rank = (int)random_between(state, 0, 4),
                 .element_bytes = (size_t)random_between(state, 1, 4),
                 .order = (librettOrder)random_between(state, 0, 1),
                 .has_in_strides = random_percent(state, 90),
                 .has_out_strides = random_percent(state, 90)};
  const int64_t longest = random_between(state, 1, 40);
  random_permutation(state, c.rank, c.permutation);
  for (int i = 0; i < c.rank; i++) {
    c.extents[i] = random_between(state, 1, 5);
    c.in_strides[i] = random_between(state, -longest, longest);
    c.out_strides[i] = random_between(state, -longest, longest);
  }
  return c;
}

START_TEST(small_views_are_decided_exactly) {
  static const char *const answers[] = {"accepted", "overlaps the input", "overlaps itself"};
  int seen[3] = {0};
  uint64_t state = 1;
  for (int round = 0; round < 40000; round++) {
    const test_case c = random_views(&state);
    const librettProblem problem = case_problem(&c);
    const oracle_layout layout = oracle_layout_of(&problem);
    uint8_t arena[ARENA] = {0};
    uint8_t *in = arena + ARENA / 2;
    uint8_t *out = in + random_between(&state, -100, 100);
    mark(in, &layout, layout.in, READ);
    const int found = mark(out, &layout, layout.out, WRITTEN);
    const int wanted = found & WRITTEN ? 2 : found;
    const librettResult status = librettTranspose(&problem, in, out, NULL, NULL, NULL);
    const char *answer = status == LIBRETT_SUCCESS ? answers[0] : librettLastError();
    if (!strstr(answer, answers[wanted]))
      ck_abort_msg("%s, %td apart: \"%s\", not \"%s\"", case_text(&c), out - in, answer,
                   answers[wanted]);
    seen[wanted]++;
  }
  for (int i = 0; i < COUNT(seen); i++)
    ck_assert_int_gt(seen[i], 4000);
}
END_TEST

/* Picks `count` evenly spaced indices below `size`, and returns the first. */
static int64_t pick_slice(uint64_t *state, int64_t size, int64_t count, int64_t step) {
  return random_between(state, 0, size - 1 - (count - 1) * step);
}

/* Two blocks of one array overlap just when their slices meet on every axis. */
START_TEST(blocks_of_one_large_array_are_decided_exactly) {
  uint64_t state = 2;
  int accepted = 0;
  for (int round = 0; round < 20000; round++) {
    test_case c = {.rank = (int)random_between(&state, 1, 4), .element_bytes = 8};
    c.has_in_strides = c.has_out_strides = true;
    random_permutation(&state, c.rank, c.permutation);
    for (int i = 0; i < c.rank; i++)
      c.extents[i] = random_between(&state, 1, 1000);
    char *in = MOCK_IN;
    char *out = MOCK_IN;
    bool meet = true;
    for (int64_t i = 0, pitch = 1; i < c.rank; i++) {
      const int64_t step = random_between(&state, 1, 2);
      const int64_t read = c.extents[i];
      const int64_t written = c.extents[c.permutation[i]];
      const int64_t size = step * (read + written) + random_between(&state, 0, 500);
      const int64_t from = pick_slice(&state, size, read, step);
      const int64_t to = pick_slice(&state, size, written, step);
      meet &= (from - to) % step == 0 && from < to + written * step && to < from + read * step;
      c.in_strides[i] = c.out_strides[i] = step * pitch;
      in += 8 * from * pitch;
      out += 8 * to * pitch;
      pitch *= size;
    }
    const librettProblem problem = case_problem(&c);
    const librettResult status = librettTranspose(&problem, in, out, NULL, NULL, NULL);
    if (meet ? !status || !strstr(librettLastError(), "overlaps the input") : status)
      ck_abort_msg("%s, %td apart: %s", case_text(&c), out - in,
                   status ? librettLastError() : "accepted");
    accepted += !meet;
  }
  ck_assert(accepted > 2000 && accepted < 18000);
}
END_TEST

/* Many long strides of about one size make the search a hard knapsack. */
START_TEST(an_undecided_view_is_refused) {
  test_case c = {.rank = 24, .element_bytes = 1, .has_in_strides = true};
  uint64_t state = 3;
  for (int i = 0; i < c.rank; i++) {
    c.extents[i] = 2;
    c.permutation[i] = i;
    c.in_strides[i] = random_between(&state, INT64_C(8) << 47, INT64_C(9) << 47);
    c.out_strides[i] = c.in_strides[i];
  }
  librettProblem problem = case_problem(&c);
  assert_refused(
      librettTranspose(&problem, MOCK_IN, MOCK_IN + c.in_strides[0] / 16 * 192, NULL, NULL, NULL),
      "interleave too intricately");
  problem.outputStrides = c.out_strides;
  librettHandle plan = 0;
  assert_refused(librettCreate(&plan, &problem), "too intricate to prove");
}
END_TEST

void add_overlap_tests(TCase *tests) {
  tcase_add_test(tests, small_views_are_decided_exactly);
  tcase_add_test(tests, blocks_of_one_large_array_are_decided_exactly);
  tcase_add_test(tests, an_undecided_view_is_refused);
}
