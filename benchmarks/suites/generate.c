/* Suites of arbitrary shapes, with the ranks, element sizes and volumes of cases/speed.txt. */
#include "benchmarks/suites/draw.h"

#include "examples/support/cli.h"

#define LARGE_BYTES (256.0 * MIB)
#define SMALL_CASES 20

static void add_random(struct case_list *list, struct dice *dice) {
  static const int element_sizes[] = {4, 4, 8, 8, 16};
  for (int rank = 2; rank <= 8; rank++)
    for (int i = 0; i < COUNT_OF(element_sizes); i++) {
      struct tensor tensor = draw_tensor(dice, rank, element_sizes[i], LARGE_BYTES, 3.5);
      add_case(list, "random", &tensor);
    }
}

static void add_highrank(struct case_list *list, struct dice *dice) {
  static const struct {
    int rank, element_size, count;
    int extent;    /* of every axis, or 0 to draw them */
    double spread; /* of drawn extents */
  } kinds[] = {{8, 4, 2, 0, 5},    {8, 8, 3, 0, 5},    {12, 4, 2, 0, 3.5},  {12, 8, 3, 0, 3.5},
               {15, 4, 1, 0, 1.6}, {15, 8, 2, 0, 1.6}, {15, 16, 1, 0, 1.6}, {25, 8, 2, 2, 1},
               {24, 16, 2, 2, 1},  {16, 8, 1, 3, 1},   {12, 16, 1, 4, 1}};
  for (int k = 0; k < COUNT_OF(kinds); k++)
    for (int i = 0; i < kinds[k].count; i++) {
      struct tensor tensor =
          draw_tensor(dice, kinds[k].rank, kinds[k].element_size, LARGE_BYTES, kinds[k].spread);
      for (int axis = 0; kinds[k].extent && axis < tensor.rank; axis++)
        tensor.extents[axis] = kinds[k].extent;
      add_case(list, "highrank", &tensor);
    }
}

static void add_narrow(struct case_list *list, struct dice *dice) {
  for (int element_size = 1; element_size <= 2; element_size++)
    for (int rank = 2; rank <= 6; rank++) {
      struct tensor tensor = draw_tensor(dice, rank, element_size, LARGE_BYTES, 3);
      add_case(list, "narrow", &tensor);
    }
}

/* Extents of 0 are fitted. */
static void add_fitted(struct case_list *list, const char *suite, struct tensor tensor,
                       const char *permutation, double bytes) {
  set_permutation(&tensor, permutation);
  fit_extents(&tensor, bytes, NULL, NULL);
  add_case(list, suite, &tensor);
}

static void add_skinny(struct case_list *list, struct dice *dice) {
  for (int round = 0; round < 4; round++) {
    int size = round < 2 ? 4 : 8;
    int64_t few = draw_integer(dice, 2, 12), channels = draw_integer(dice, 2, 7);
    double bytes = LARGE_BYTES * draw_factor(dice, 1.02);
    add_fitted(list, "skinny", (struct tensor){0, size, {few, 0}, {0}}, "10", bytes);
    add_fitted(list, "skinny", (struct tensor){0, size, {0, few}, {0}}, "10", bytes);
    add_fitted(list, "skinny", (struct tensor){0, size, {channels, 0, 0}, {0}}, "021", bytes);
    add_fitted(list, "skinny", (struct tensor){0, size, {0, 0, channels}, {0}}, "210", bytes);
    add_fitted(list, "skinny", (struct tensor){0, size, {channels, channels + 1, 0}, {0}}, "102",
               bytes);
  }
}

struct tensor draw_small(struct dice *dice, int index) {
  static const int ranks[SMALL_CASES] = {2, 2, 2, 3, 3, 3, 4, 4, 4, 4,
                                         4, 4, 4, 4, 4, 4, 6, 6, 6, 6};
  int element_size = draw_integer(dice, 0, 4) ? 8 : 16;
  double bytes = MIB * draw_factor(dice, 8);
  return draw_tensor(dice, ranks[index % SMALL_CASES], element_size, bytes, 2);
}

static void add_small(struct case_list *list, struct dice *dice) {
  for (int i = 0; i < SMALL_CASES; i++) {
    struct tensor tensor = draw_small(dice, i);
    add_case(list, "small", &tensor);
  }
}

static void add_tiles(struct case_list *list, struct dice *dice) {
  for (int added = 0; added < 2000;) {
    int rank = (int)draw_integer(dice, 2, 4), element_size = 4 << draw_integer(dice, 0, 2);
    double bytes = 16 * KIB * draw_factor(dice, 4);
    struct tensor tensor = draw_tensor(dice, rank, element_size, bytes, 2);
    if (tensor_bytes(&tensor) >= 4 * KIB && tensor_bytes(&tensor) <= 64 * KIB) {
      add_case(list, "tiles", &tensor);
      added++;
    }
  }
}

static void add_images(struct case_list *list, struct dice *dice) {
  for (int i = 0; i < 256; i++) {
    struct tensor tensor = {3, 1, {3}, {1, 2, 0}};
    tensor.extents[1] = draw_integer(dice, 160, 240);
    tensor.extents[2] = draw_integer(dice, 160, 240);
    add_case(list, "images", &tensor);
  }
}

/* Each kind at every power of two from 1 KiB to 16 GiB. The seed plays no part. */
static void add_sweep(struct case_list *list) {
  static const struct {
    const char *suite, *permutation;
    int element_size, first_extent;
    int odd; /* make the extents odd, so that no row is aligned */
  } kinds[] = {{"sweep-matrix", "10", 4, 0, 0},
               {"sweep-odd", "210", 4, 0, 1},
               {"sweep-rank5", "31402", 8, 0, 0},
               {"sweep-channels", "10", 4, 3, 0},
               {"sweep-bytes", "10", 1, 0, 1}};
  for (int k = 0; k < COUNT_OF(kinds); k++)
    for (int64_t bytes = KIB; bytes <= 16 * GIB; bytes *= 2) {
      struct tensor tensor = {0, kinds[k].element_size, {kinds[k].first_extent}, {0}};
      add_fitted(list, kinds[k].suite, tensor, kinds[k].permutation, (double)bytes);
      struct tensor *added = &list->cases[list->count - 1].tensor;
      for (int i = 0; kinds[k].odd && i < added->rank; i++)
        added->extents[i] |= 1;
    }
}

struct case_list generate_cases(uint64_t seed) {
  static void (*const suites[])(struct case_list *, struct dice *) = {
      add_ttc57,  add_layouts, add_random, add_highrank, add_narrow,
      add_skinny, add_small,   add_apps,   add_tiles,    add_images};
  struct case_list list = {0};
  for (int i = 0; i < COUNT_OF(suites); i++)
    suites[i](&list, &(struct dice){seed << 8 | (uint64_t)i});
  add_sweep(&list);
  return list;
}
