/* The normal form. Orders, views and odd element sizes all become this, and nothing after it knows
 * of them. */
#ifndef RETT_PLANNER_SHAPE_H
#define RETT_PLANNER_SHAPE_H

#include <stddef.h>
#include <stdint.h>

enum { RETT_MAX_RANK = 64 };

typedef struct {
  int64_t extent;
  int64_t in, out; /* strides in bytes */
} rett_axis;

/* Once normalised, the axes are sorted by output stride, none of which is negative; every extent is
 * at least 2; and no two axes can merge. Input strides may be negative or zero. The struct has no
 * padding, so its first rett_shape_size bytes can be hashed, compared and stored alone. */
typedef struct {
  int64_t element_bytes; /* the longest run that is contiguous on both sides; 0 if empty */
  int64_t rank;
  rett_axis axes[RETT_MAX_RANK];
} rett_shape;

/* Bytes to add to the caller's pointers, where axes were reversed to walk the output forwards. */
typedef struct {
  int64_t in, out;
} rett_offsets;

/* Walks an axis from its other end, which moves the first element by `offsets`. */
void rett_reverse_axis(rett_axis *axis, rett_offsets *offsets);

/* Normalises in place. Each side's span, and the bytes moved, must fit in an int64_t. It is
 * quickest when the axes arrive in output order. */
rett_offsets rett_normalise(rett_shape *shape);

static inline size_t rett_shape_size(const rett_shape *shape) {
  return offsetof(rett_shape, axes) + (size_t)shape->rank * sizeof(rett_axis);
}

/* The bytes written to the output. */
int64_t rett_shape_volume(const rett_shape *shape);

/* The lowest and highest byte of a side, counted from the element whose indices are all zero. */
typedef struct {
  int64_t first, last;
} rett_span;

/* Of a normalised shape that is not empty. */
rett_span rett_input_span(const rett_shape *shape);
rett_span rett_output_span(const rett_shape *shape);

static inline int64_t rett_span_bytes(rett_span span) {
  return span.last - span.first + 1;
}

/* Lists the axis numbers by rising size of input stride. */
void rett_input_order(const rett_shape *shape, uint8_t order[RETT_MAX_RANK]);

#endif
