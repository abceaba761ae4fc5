/* Both questions become one: can a sum of strides, each taken from zero to `most` times, land in a
 * window? That is a bounded knapsack. A search from the longest stride down settles the views of
 * one ordinary array in a step or two for each axis; MAX_STEPS bounds the rest.
 *
 * A side spans under 2^63 bytes and a sum covers at most two sides, so all fits in a uint64_t. */
#include "planner/overlap.h"

#include <stdbool.h>
#include <stdlib.h>

enum { MAX_STEPS = 1 << 18 };

typedef struct {
  uint64_t stride, most;
  uint64_t reach, divisor; /* of the sums of this term and the shorter ones */
} term;

typedef struct {
  term terms[2 * RETT_MAX_RANK]; /* by rising stride */
  int count;
  uint64_t slack; /* the window is [top - slack, top] */
  int steps_left;
} knapsack;

static uint64_t greatest_common_divisor(uint64_t a, uint64_t b) {
  while (b != 0) {
    const uint64_t rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

static void add_term(knapsack *sack, int64_t stride, uint64_t most) {
  if (stride == 0 || most == 0)
    return;
  const term added = {.stride = (uint64_t)llabs(stride), .most = most};
  int place = sack->count++;
  for (; place > 0 && sack->terms[place - 1].stride > added.stride; place--)
    sack->terms[place] = sack->terms[place - 1];
  sack->terms[place] = added;
}

/* Two terms are one if together they reach every multiple of the shorter stride in their range. */
static bool absorb(term *shorter, const term *longer) {
  const uint64_t ratio = longer->stride / shorter->stride;
  if (longer->stride % shorter->stride != 0 || ratio - 1 > shorter->most)
    return false;
  shorter->most += ratio * longer->most;
  return true;
}

static void simplify(knapsack *sack) {
  int kept = 0;
  for (int i = 0; i < sack->count; i++) {
    int host = 0;
    while (host < kept && !absorb(&sack->terms[host], &sack->terms[i]))
      host++;
    if (host == kept)
      sack->terms[kept++] = sack->terms[i];
  }
  sack->count = kept;
  uint64_t reach = 0;
  uint64_t divisor = 0;
  for (term *next = sack->terms; next < sack->terms + kept; next++) {
    next->reach = reach += next->stride * next->most;
    next->divisor = divisor = greatest_common_divisor(next->stride, divisor);
  }
}

/* Whether the first `count` terms can land in the window under `top`. */
static rett_overlap search(knapsack *sack, int count, uint64_t top) {
  if (top <= sack->slack)
    return RETT_OVERLAPPING;
  if (count == 0 || top % sack->terms[count - 1].divisor > sack->slack)
    return RETT_DISJOINT;
  const term *longest = &sack->terms[count - 1];
  const uint64_t rest = sack->slack + (count > 1 ? sack->terms[count - 2].reach : 0);
  const uint64_t fewest = top > rest ? (top - rest - 1) / longest->stride + 1 : 0;
  const uint64_t fitting = top / longest->stride;
  for (uint64_t times = fewest; times <= fitting && times <= longest->most; times++) {
    if (--sack->steps_left < 0)
      return RETT_UNDECIDED;
    const rett_overlap found = search(sack, count - 1, top - times * longest->stride);
    if (found != RETT_DISJOINT)
      return found;
  }
  return RETT_DISJOINT;
}

static rett_overlap solve(knapsack *sack, uint64_t top) {
  simplify(sack);
  return search(sack, sack->count, top);
}

/* Two elements collide when they start less than an element apart, in either direction. */
static void start(knapsack *sack, const rett_shape *shape) {
  sack->count = 0;
  sack->slack = 2 * ((uint64_t)shape->element_bytes - 1);
  sack->steps_left = MAX_STEPS;
}

/* Takes each axis in turn as the last in which two elements differ: it moves forwards at least one
 * step, and the axes before it move either way. */
rett_overlap rett_output_overlaps_itself(const rett_shape *shape, int *axis) {
  knapsack sack;
  start(&sack, shape);
  int64_t last = shape->element_bytes - 1; /* byte of the axes so far */
  for (*axis = 0; *axis < shape->rank; ++*axis) {
    const rett_axis *outer = &shape->axes[*axis];
    if (outer->out <= last) {
      sack.count = 0;
      for (const rett_axis *inner = shape->axes; inner < outer; inner++)
        add_term(&sack, inner->out, 2 * ((uint64_t)inner->extent - 1));
      add_term(&sack, outer->out, (uint64_t)outer->extent - 2);
      const rett_overlap found = solve(&sack, (uint64_t)(last - outer->out));
      if (found != RETT_DISJOINT)
        return found;
    }
    last += (outer->extent - 1) * outer->out;
  }
  return RETT_DISJOINT;
}

/* Walks up from the input's lowest byte and down from the output's highest, until they meet. */
rett_overlap rett_output_overlaps_input(const rett_shape *shape, uint64_t in, uint64_t out) {
  const rett_span input = rett_input_span(shape);
  const uint64_t lowest = in + (uint64_t)input.first;
  const uint64_t highest = out + (uint64_t)rett_output_span(shape).last;
  if (highest < lowest || in + (uint64_t)input.last < out)
    return RETT_DISJOINT;
  knapsack sack;
  start(&sack, shape);
  for (const rett_axis *axis = shape->axes; axis < shape->axes + shape->rank; axis++) {
    add_term(&sack, axis->in, (uint64_t)axis->extent - 1);
    add_term(&sack, axis->out, (uint64_t)axis->extent - 1);
  }
  return solve(&sack, highest - lowest);
}
