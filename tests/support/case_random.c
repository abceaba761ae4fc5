/* Random cases, leaning towards the edges of tiles and vectors. */
#include "tests/support/case.h"
#include "tests/support/oracle.h"
#include "tests/support/random.h"

#include <math.h>

static double random_fraction(uint64_t *state) {
  return (double)(random_next(state) >> 11) * 0x1p-53;
}

static size_t random_element_bytes(uint64_t *state, int64_t most_bytes) {
  static const size_t usual[] = {1, 1, 2, 2, 4, 4, 4, 8, 8, 16};
  static const size_t odd[] = {3, 3, 5, 6, 7, 12, 12, 20, 24, 32, 48, 64, 100};
  if (random_percent(state, 85))
    return RANDOM_ENTRY(state, usual);
  if (random_percent(state, 90))
    return RANDOM_ENTRY(state, odd);
  return (size_t)random_between(state, 1, most_bytes / 4 + 1);
}

static librettScalar random_scalar(uint64_t *state, librettType type) {
  librettScalar scalar = {(double)random_between(state, 0, 1), 0};
  if (random_percent(state, 80))
    scalar.real = (double)random_between(state, -24, 24) / 8;
  if (type >= LIBRETT_COMPLEX64 && random_percent(state, 60))
    scalar.imag = (double)random_between(state, -24, 24) / 8;
  return scalar;
}

static void add_scaling(uint64_t *state, test_case *c) {
  c->type = (librettType)random_between(state, LIBRETT_FLOAT16, LIBRETT_COMPLEX128);
  c->element_bytes = 0;
  c->conjugate = random_percent(state, 40);
  c->has_alpha = random_percent(state, 75);
  c->has_beta = random_percent(state, 55);
  c->alpha = random_scalar(state, c->type);
  c->beta = random_scalar(state, c->type);
}

/* An extent near `wanted`: as it is, or at or beside a multiple of a power of two. */
static int64_t random_extent(uint64_t *state, double wanted) {
  const int64_t extent = wanted < 2 ? 2 : llround(wanted);
  const int64_t unit = (int64_t)1 << random_between(state, 1, 7);
  if (extent < unit || random_percent(state, 40))
    return extent;
  return extent / unit * unit + (random_percent(state, 60) ? 0 : random_between(state, -1, 1));
}

static void add_shape(uint64_t *state, test_case *c, double elements) {
  static const int ranks[] = {1, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 4, 4, 4, 5, 5, 6, 7, 8, 11, 16, 24};
  c->rank = RANDOM_ENTRY(state, ranks);
  int order[LIBRETT_MAX_RANK];
  random_permutation(state, c->rank, order);
  for (int i = 0; i < c->rank; i++) {
    const int left = c->rank - i;
    const double share = left == 1 ? 1 : (0.4 + 1.2 * random_fraction(state)) / left;
    int64_t extent = random_extent(state, pow(elements, share));
    if (left > 1 && random_percent(state, 20))
      extent = random_between(state, 1, 5);
    c->extents[order[i]] = elements < 1.5 ? 1 : extent;
    elements /= (double)c->extents[order[i]];
  }
  random_permutation(state, c->rank, c->permutation);
  if (c->rank > 1 && c->permutation[0] == 0 && random_percent(state, 60)) {
    c->permutation[0] = c->permutation[1]; /* or half of all matrices would be plain copies */
    c->permutation[1] = 0;
  }
}

/* Each axis steps over the whole of those before it, so no two elements meet. */
static void nested_strides(uint64_t *state, int rank, const int64_t *extents, int64_t *strides) {
  int order[LIBRETT_MAX_RANK];
  random_permutation(state, rank, order);
  const bool shuffled = random_percent(state, 25);
  const bool reversing = random_percent(state, 35);
  int64_t dense = 1;
  int64_t stride = random_percent(state, 15) ? random_between(state, 2, 3) : 1;
  for (int i = 0; i < rank; i++) {
    const int axis = shuffled ? order[i] : i;
    strides[axis] = reversing && random_percent(state, 50) ? -stride : stride;
    const int64_t unit = (int64_t)1 << random_between(state, 0, 4);
    const bool padded = stride < 2 * dense && unit <= 2 * stride * extents[axis];
    dense *= extents[axis];
    stride *= extents[axis];
    if (padded && random_percent(state, 50))
      stride = (stride / unit + 1) * unit;
  }
}

static void add_views(uint64_t *state, test_case *c) {
  int64_t out_extents[LIBRETT_MAX_RANK];
  for (int i = 0; i < c->rank; i++)
    out_extents[i] = c->extents[c->permutation[i]];
  c->order = random_percent(state, 30) ? LIBRETT_ROW_MAJOR : LIBRETT_COLUMN_MAJOR;
  c->has_in_strides = random_percent(state, 70);
  c->has_out_strides = random_percent(state, 70);
  nested_strides(state, c->rank, c->extents, c->in_strides);
  nested_strides(state, c->rank, out_extents, c->out_strides);
  while (random_percent(state, 20)) /* an input may repeat its elements */
    c->in_strides[random_between(state, 0, c->rank - 1)] =
        random_percent(state, 60) ? 0 : random_between(state, -3, 3);
}

static int random_offset(uint64_t *state, const test_case *c) {
  const int unit = oracle_real_bytes(c->type) << random_between(state, 0, 4);
  return random_percent(state, 25) ? 0 : (int)random_between(state, 0, 127) * unit % 256;
}

test_case case_random(uint64_t *state, int64_t most_bytes, int features) {
  test_case c = {.element_bytes = random_element_bytes(state, most_bytes)};
  const bool mixed = features == CASE_ANYTHING;
  if ((features & CASE_SCALING) && (!mixed || random_percent(state, 35)))
    add_scaling(state, &c);

  const librettProblem scalar = case_problem(&c);
  const double most = (double)most_bytes / (double)oracle_layout_of(&scalar).element_bytes;
  add_shape(state, &c, pow(most, sqrt(random_fraction(state))));

  if ((features & CASE_VIEWS) && (!mixed || random_percent(state, 40)))
    add_views(state, &c);
  if ((features & CASE_OFFSETS) && random_percent(state, 65)) {
    c.in_offset = random_offset(state, &c);
    c.out_offset = random_offset(state, &c);
  }
  return c;
}
