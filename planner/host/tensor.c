#include "planner/host/tensor.h"

static void measure_tensor(rett_tensor *tensor) {
  const rett_shape *shape = tensor->shape;
  const rett_span input = rett_input_span(shape);
  tensor->in_end = input.last + 1;
  tensor->threads =
      tensor->usage.batched ? 1 : rett_threads_for((double)tensor->volume, tensor->cpu->threads);
  /* Threads share one path to memory, so long rows do better in the cache even if half miss it. */
  const bool long_rows = tensor->threads > 1 && shape->element_bytes >= RETT_VERY_LONG_ELEMENT;
  const int64_t room = tensor->cpu->shared_cache * (long_rows ? 2 : 1);
  tensor->distant_input = rett_span_bytes(input) > room;
  tensor->distant_output = rett_span_bytes(rett_output_span(shape)) > room;
  const rett_level cache = tensor->volume / tensor->threads > tensor->cpu->private_cache / 2
                               ? RETT_IN_SHARED_CACHE
                               : RETT_IN_PRIVATE_CACHE;
  tensor->in_level = rett_may_fetch(tensor, true) ? RETT_IN_MEMORY : cache;
  tensor->out_level = rett_may_fetch(tensor, false) ? RETT_IN_MEMORY : cache;
  /* A streamed output leaves the input all three parts of the shared cache. */
  const bool input_fits =
      !tensor->usage.batched && rett_span_bytes(input) <= 3 * tensor->cpu->shared_cache;
  tensor->stream_level = input_fits ? RETT_STREAMED_FROM_CACHE : RETT_STREAMED_FROM_MEMORY;
}

void rett_open_tensor(const rett_task *task, rett_tensor *tensor) {
  const rett_shape *shape = task->shape;
  const int64_t number = rett_type_bytes(task->usage.type);
  tensor->shape = shape;
  tensor->cpu = task->hardware;
  tensor->usage = task->usage;
  tensor->volume = rett_shape_volume(shape);
  tensor->rank = (int)shape->rank + 1;
  tensor->axes[0] = (rett_axis){shape->element_bytes / number, number, number};
  tensor->by_input[0] = tensor->by_output[0] = 0;

  /* Axes that repeat the input come last, since they lengthen no run. */
  uint8_t order[RETT_MAX_RANK];
  rett_input_order(shape, order);
  int repeating = 0;
  while (repeating < shape->rank && shape->axes[order[repeating]].in == 0)
    repeating++;
  for (int i = 0; i < shape->rank; i++) {
    const int place = i < repeating ? i + (int)shape->rank - repeating : i - repeating;
    tensor->axes[i + 1] = shape->axes[i];
    tensor->by_output[i + 1] = (uint8_t)(i + 1);
    tensor->by_input[place + 1] = (uint8_t)(order[i] + 1);
  }
  measure_tensor(tensor);
}
