#include "benchmarks/suites/draw.h"

#include <math.h>
#include <string.h>

/* SplitMix64, so that a seed gives the same cases on every platform. */
static uint64_t roll(struct dice *dice) {
  uint64_t bits = dice->state += 0x9E3779B97F4A7C15U;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
  return bits ^ bits >> 31;
}

int64_t draw_integer(struct dice *dice, int64_t least, int64_t most) {
  return least + (int64_t)(roll(dice) % (uint64_t)(most - least + 1));
}

double draw_factor(struct dice *dice, double spread) {
  return pow(spread, (double)roll(dice) * 0x1p-63 - 1);
}

void draw_permutation(struct dice *dice, struct tensor *tensor) {
  for (int moved = 0; !moved;)
    for (int i = 0; i < tensor->rank; i++) {
      int other = (int)draw_integer(dice, 0, i);
      tensor->permutation[i] = tensor->permutation[other];
      tensor->permutation[other] = i;
      moved |= other != i;
    }
}

void set_permutation(struct tensor *tensor, const char *digits) {
  tensor->rank = (int)strlen(digits);
  for (int i = 0; i < tensor->rank; i++)
    tensor->permutation[i] = digits[i] - '0';
}

/* The coarsest axis goes first, so that the finer ones make up for its rounding. */
void fit_extents(struct tensor *tensor, double bytes, const double *weights, const int *steps) {
  for (;;) {
    double room = bytes / (double)tensor->element_size, fewest_steps = INFINITY;
    int open = 0, coarsest = -1;
    for (int i = 0; i < tensor->rank; i++) {
      double weight = weights ? weights[i] : 1, in_steps = weight / (steps ? steps[i] : 1);
      room /= tensor->extents[i] ? (double)tensor->extents[i] : weight;
      open += !tensor->extents[i];
      if (!tensor->extents[i] && in_steps < fewest_steps) {
        fewest_steps = in_steps;
        coarsest = i;
      }
    }
    if (coarsest < 0)
      return;
    int step = steps ? steps[coarsest] : 1;
    double count = round(fewest_steps * pow(room, 1.0 / open));
    tensor->extents[coarsest] = step * (int64_t)fmax(count, step == 1 ? 2 : 1);
  }
}

struct tensor draw_tensor(struct dice *dice, int rank, int element_size, double bytes,
                          double spread) {
  struct tensor tensor = {.rank = rank, .element_size = element_size};
  double weights[LIBRETT_MAX_RANK];
  for (int i = 0; i < rank; i++)
    weights[i] = draw_factor(dice, spread);
  fit_extents(&tensor, bytes, weights, NULL);
  draw_permutation(dice, &tensor);
  return tensor;
}
