/* Seeded choices of extents and permutations. */
#ifndef LIBRETT_BENCHMARKS_DRAW_H
#define LIBRETT_BENCHMARKS_DRAW_H

#include "benchmarks/suites/cases.h"

struct dice {
  uint64_t state;
};

/* Both ends included. */
int64_t draw_integer(struct dice *dice, int64_t least, int64_t most);
/* Between 1 / spread and spread, evenly on a logarithmic scale. */
double draw_factor(struct dice *dice, double spread);
/* Any but the identity; the rank is at least 2. */
void draw_permutation(struct dice *dice, struct tensor *tensor);
/* One digit an axis, as in "201". Sets the rank too. */
void set_permutation(struct tensor *tensor, const char *digits);

/* Sets each extent that is 0, in proportion to its weight and to a multiple of its step, so that
 * the tensor comes close to `bytes`. NULL stands for all ones. */
void fit_extents(struct tensor *tensor, double bytes, const double *weights, const int *steps);
/* Ranks 2 and up: arbitrary extents and permutation. */
struct tensor draw_tensor(struct dice *dice, int rank, int element_size, double bytes,
                          double spread);

/* A tile of the small suite; successive indices cycle through its ranks. */
struct tensor draw_small(struct dice *dice, int index);

/* The suites that are tables of kinds. */
void add_ttc57(struct case_list *list, struct dice *dice);
void add_layouts(struct case_list *list, struct dice *dice);
void add_apps(struct case_list *list, struct dice *dice);

#endif
