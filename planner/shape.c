#include "planner/shape.h"

#include <stdbool.h>
#include <stdlib.h>

static bool continues(const rett_axis *inner, const rett_axis *outer) {
  /* Unsigned, because one step past the end of a legal axis may not fit in an int64_t. */
  const uint64_t extent = (uint64_t)inner->extent;
  return (uint64_t)outer->in == (uint64_t)inner->in * extent &&
         (uint64_t)outer->out == (uint64_t)inner->out * extent;
}

static void merge_neighbours(rett_shape *shape) {
  int64_t kept = 0;
  for (int64_t i = 0; i < shape->rank; i++) {
    const rett_axis axis = shape->axes[i];
    if (kept == 0 && axis.in == shape->element_bytes && axis.out == shape->element_bytes)
      shape->element_bytes *= axis.extent;
    else if (kept > 0 && continues(&shape->axes[kept - 1], &axis))
      shape->axes[kept - 1].extent *= axis.extent;
    else
      shape->axes[kept++] = axis;
  }
  shape->rank = kept;
}

void rett_reverse_axis(rett_axis *axis, rett_offsets *offsets) {
  offsets->in += (axis->extent - 1) * axis->in;
  offsets->out += (axis->extent - 1) * axis->out;
  axis->in = -axis->in;
  axis->out = -axis->out;
}

rett_offsets rett_normalise(rett_shape *shape) {
  rett_offsets offsets = {0, 0};
  int64_t kept = 0;
  for (int64_t i = 0; i < shape->rank; i++) {
    rett_axis axis = shape->axes[i];
    if (axis.extent == 0) {
      shape->element_bytes = shape->rank = 0;
      return (rett_offsets){0, 0};
    }
    if (axis.extent == 1)
      continue;
    if (axis.out < 0)
      rett_reverse_axis(&axis, &offsets);
    int64_t place = kept++;
    for (; place > 0 && shape->axes[place - 1].out > axis.out; place--)
      shape->axes[place] = shape->axes[place - 1];
    shape->axes[place] = axis;
  }
  shape->rank = kept;
  merge_neighbours(shape);
  return offsets;
}

int64_t rett_shape_volume(const rett_shape *shape) {
  int64_t bytes = shape->element_bytes;
  for (int64_t i = 0; i < shape->rank; i++)
    bytes *= shape->axes[i].extent;
  return bytes;
}

rett_span rett_input_span(const rett_shape *shape) {
  rett_span span = {0, shape->element_bytes - 1};
  for (int i = 0; i < shape->rank; i++) {
    const int64_t reach = (shape->axes[i].extent - 1) * shape->axes[i].in;
    *(reach < 0 ? &span.first : &span.last) += reach;
  }
  return span;
}

rett_span rett_output_span(const rett_shape *shape) {
  rett_span span = {0, shape->element_bytes - 1};
  for (int i = 0; i < shape->rank; i++)
    span.last += (shape->axes[i].extent - 1) * shape->axes[i].out;
  return span;
}

void rett_input_order(const rett_shape *shape, uint8_t order[RETT_MAX_RANK]) {
  for (int axis = 0; axis < shape->rank; axis++) {
    const int64_t stride = llabs(shape->axes[axis].in);
    int place = axis;
    for (; place > 0 && llabs(shape->axes[order[place - 1]].in) > stride; place--)
      order[place] = order[place - 1];
    order[place] = (uint8_t)axis;
  }
}
