#include "planner/gpu/trivial.h"

#include "planner/split.h"

#include <string.h>

rett_trivial_layout rett_lay_out_trivial(const rett_task *task) {
  const rett_shape *shape = task->shape;
  int64_t addresses = shape->element_bytes | task->usage.in_alignment | task->usage.out_alignment;
  for (int i = 0; i < shape->rank; i++)
    addresses |= shape->axes[i].in | shape->axes[i].out;
  const int64_t in_span = rett_span_bytes(rett_input_span(shape));
  const int64_t out_span = rett_span_bytes(rett_output_span(shape));
  rett_trivial_layout layout = {.unit = (int)rett_alignment(addresses, RETT_VECTOR),
                                .wide = (in_span | out_span) > INT32_MAX};
  if (layout.unit < rett_type_bytes(task->usage.type)) {
    layout.unit *= 2;
    layout.halves = true;
  }
  layout.digits = (int)shape->rank + (shape->element_bytes > layout.unit || shape->rank == 0);
  layout.units = rett_shape_volume(shape) / layout.unit;
  const int lead = task->usage.out_alignment < RETT_SECTOR ? RETT_SECTOR / layout.unit - 1 : 0;
  const int per_block = RETT_GPU_THREADS * RETT_TRIVIAL_UNITS(layout.unit);
  layout.blocks =
      layout.units / per_block + rett_divide_up(layout.units % per_block + lead, per_block);
  return layout;
}

static bool has_ragged_rows(const rett_task *task, const rett_trivial_layout *layout) {
  const rett_shape *shape = task->shape;
  int64_t ends = shape->element_bytes | task->usage.out_alignment;
  for (int i = 0; i < shape->rank; i++)
    ends |= shape->axes[i].out;
  return shape->rank > 0 && shape->axes[0].out > shape->element_bytes &&
         shape->element_bytes > layout->unit && ends % RETT_SECTOR != 0;
}

size_t rett_build_trivial(const rett_task *task, const rett_trivial_layout *layout,
                          rett_gpu_plan *plan) {
  const rett_shape *shape = task->shape;
  /* A launch copies all of a kernel's arguments, so the unused digits are kept too. */
  const size_t least = offsetof(rett_gpu_plan, trivial) + sizeof plan->trivial;
  const size_t used =
      offsetof(rett_gpu_plan, long_trivial.digits) + (size_t)layout->digits * sizeof(rett_digit);
  memset(plan, 0, least);
  plan->kind = RETT_KIND_TRIVIAL;
  plan->unit = layout->unit;
  plan->arithmetic = task->usage.type != RETT_BYTES;
  plan->joins_batch = task->usage.batched || layout->digits > RETT_TRIVIAL_DIGITS;
  plan->blocks = (uint32_t)layout->blocks;
  plan->long_trivial.job.units = (uint64_t)layout->units;
  plan->long_trivial.job.digits.count = (uint8_t)layout->digits;
  plan->long_trivial.job.ragged = has_ragged_rows(task, layout);
  plan->long_trivial.job.wide = layout->wide;
  plan->long_trivial.job.halves = layout->halves;

  rett_digit *digit = plan->long_trivial.digits;
  if (layout->digits > shape->rank)
    *digit++ = rett_digit_of(shape->element_bytes / layout->unit, layout->unit, layout->unit);
  for (int i = 0; i < shape->rank; i++)
    *digit++ = rett_digit_of(shape->axes[i].extent, shape->axes[i].in, shape->axes[i].out);
  return used > least ? used : least;
}
