/* Plain, dense transposes. */
#include "tests/conformance/conformance.h"

#include "tests/support/random.h"

static const size_t element_sizes[] = {4, 1, 8, 2, 16, 3};

/* The emulator is slow, so it takes the element sizes in turn and not all for each shape. */
static int sizes_per_shape(const test_target *target) {
  return target->kind == TARGET_EMULATED ? 1 : COUNT(element_sizes);
}

enum { PERMUTATIONS_TO_RANK_5 = 1 + 1 + 2 + 6 + 24 + 120 };

static test_case nth_permutation(const test_target *target, int64_t index) {
  test_case c = {.extents = {7, 4, 3, 5, 2},
                 .element_bytes = element_sizes[index % COUNT(element_sizes)]};
  int64_t number = index / sizes_per_shape(target);
  for (int64_t of_this_rank = 1; number >= of_this_rank; of_this_rank *= ++c.rank)
    number -= of_this_rank;
  for (int i = 0; i < c.rank; number /= ++i) {
    c.permutation[i] = c.permutation[number % (i + 1)];
    c.permutation[number % (i + 1)] = i;
  }
  return c;
}

START_TEST(every_permutation_up_to_rank_5) {
  const test_target *target = target_enter(_i);
  verify_cases(target, PERMUTATIONS_TO_RANK_5 * sizes_per_shape(target), nth_permutation);
}

typedef struct {
  size_t element_bytes;
  const char *extents, *permutation;
} written_shape;

/* Kinds of input on which transpose libraries have crashed, refused or returned wrong data. */
static const written_shape troublesome[] = {
    /* a crash while planning */
    {4, "3,3,3,2,4", "1,3,0,4,2"},
    {8, "3,3,3,2,4", "1,3,0,4,2"},
    {16, "3,3,3,2,4", "1,3,0,4,2"},
    /* extents of one and zero, and low ranks */
    {4, "1,1,2,2", "2,0,1,3"},
    {4, "1,32,32", "1,2,0"},
    {8, "1,1,1", "2,0,1"},
    {4, "0", "0"},
    {8, "5,0,3", "2,1,0"},
    {4, "7", "0"},
    {16, "", ""},
    /* a permutation that is not its own inverse */
    {8, "2,2,2", "2,0,1"},
    /* partial tiles, a short first axis and unaligned rows */
    {2, "64,16,462,1", "2,0,1,3"},
    {4, "2,5,7,3", "0,2,1,3"},
    {1, "3,67,65", "0,2,1"},
    {8, "50,50,50", "2,0,1"},
    /* more than shared memory holds */
    {16, "128,128", "1,0"},
    {50001, "3,2", "1,0"},
    /* odd element sizes */
    {3, "37,41,5", "1,2,0"},
    {24, "19,23,7", "2,1,0"},
    /* high ranks */
    {8, "2,2,2,2,2,2,2,2,2,2,2,2,2", "12,11,10,9,8,7,6,5,4,3,2,1,0"},
    {1, "2,3,2,2,3,2,2,2,3,2,2,2,2,2", "3,12,0,9,6,1,13,10,4,7,2,11,8,5"}};

/* More tiles along one axis than the second dimension of a grid holds. */
static const written_shape long_shapes[] = {{4, "4,1048561", "1,0"},
                                            {2, "3,1920,1080", "1,2,0"},
                                            {4, "4,4194241", "1,0"},
                                            {4, "1048561,4", "1,0"},
                                            {1, "4194241,3", "1,0"}};

static test_case case_of(const written_shape *shape) {
  return case_from_text(shape->element_bytes, shape->extents, shape->permutation);
}

static test_case nth_troublesome(const test_target *target, int64_t index) {
  (void)target;
  return case_of(&troublesome[index]);
}

START_TEST(troublesome_shapes) {
  verify_cases(target_enter(_i), COUNT(troublesome), nth_troublesome);
}

static test_case nth_long(const test_target *target, int64_t index) {
  (void)target;
  return case_of(&long_shapes[index]);
}

START_TEST(shapes_past_the_grid_limit) {
  const test_target *target = target_enter(_i);
  verify_cases(target, target->kind == TARGET_EMULATED ? 3 : COUNT(long_shapes), nth_long);
}

static test_case nth_of_rank_64(const test_target *target, int64_t index) {
  (void)target;
  uint64_t state = random_state(index);
  test_case c = {.rank = LIBRETT_MAX_RANK,
                 .element_bytes = element_sizes[index % COUNT(element_sizes)]};
  int order[LIBRETT_MAX_RANK];
  random_permutation(&state, c.rank, order);
  random_permutation(&state, c.rank, c.permutation);
  for (int i = 0; i < c.rank; i++)
    c.extents[order[i]] = i < 9 ? 2 + (i < 2) : 1;
  return c;
}

START_TEST(rank_64) {
  verify_cases(target_enter(_i), COUNT(element_sizes), nth_of_rank_64);
}

enum { OFFSETS = 65, SHAPES_AT_OFFSETS = 3 };

/* Whole rows, a matrix with aligned rows, and one without. */
static test_case nth_offset(const test_target *target, int64_t index) {
  static const char *const extents[SHAPES_AT_OFFSETS] = {"48,3,2", "16,1,32", "19,1,23"};
  static const char *const permutations[SHAPES_AT_OFFSETS] = {"0,2,1", "2,1,0", "2,1,0"};
  const int64_t place = index / sizes_per_shape(target);
  const int64_t shape = place / OFFSETS;
  test_case c = case_from_text(element_sizes[index % COUNT(element_sizes)], extents[shape],
                               permutations[shape]);
  c.out_offset = (int)(place % OFFSETS);
  c.in_offset = (int)(place * 7 % 17);
  return c;
}

START_TEST(pointers_at_every_offset) {
  const test_target *target = target_enter(_i);
  verify_cases(target, OFFSETS * SHAPES_AT_OFFSETS * sizes_per_shape(target), nth_offset);
}

void add_shape_tests(Suite *suite) {
  TCase *group = tcase_create("shapes");
  target_add_test(group, every_permutation_up_to_rank_5);
  target_add_test(group, troublesome_shapes);
  target_add_test(group, rank_64);
  target_add_test(group, pointers_at_every_offset);
  suite_add_tcase(suite, group);

  group = tcase_create("long");
  tcase_add_loop_test(group, shapes_past_the_grid_limit, 0, 1); /* one described GPU will do */
  suite_add_tcase(suite, group);
}
