/* Each thread takes a box of the tensor, transposes it from the mapping into its own buffer, and
 * writes the buffer's rows to the file. A box has long runs in both files, so that neither is
 * visited a few bytes at a time, however little of them the page cache holds. */
#include "examples/transpose/pieces.h"

#include "examples/support/cli.h"
#include "examples/transpose/output_file.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
  MOST_THREADS = 4,            /* more would only queue for the file */
  BYTES_PER_THREAD = 16 << 20, /* less is done sooner than a new thread pays off */
  MOST_INPUT_RUNS = 8192,      /* in a box; its output runs then have that many elements */
  LEAST_PREFETCH_BYTES = 16 << 10
};

/* One file's layout. Arrays go by input axis, except `order`, which lists them fastest first. */
struct side {
  int order[LIBRETT_MAX_RANK];
  int64_t strides[LIBRETT_MAX_RANK]; /* in elements */
};

struct cutting {
  const struct tensor *tensor;
  struct side input, output;
  struct tensor box;
  int64_t boxes;
};

static int64_t clamp(int64_t value, int64_t least, int64_t most) {
  return value < least ? least : value > most ? most : value;
}

static int64_t boxes_along(const struct cutting *cutting, int axis) {
  return (cutting->tensor->extents[axis] - 1) / cutting->box.extents[axis] + 1;
}

static struct side lay_out(const struct tensor *tensor, const int *order) {
  struct side side = {0};
  int64_t stride = 1;
  for (int i = 0; i < tensor->rank; i++) {
    int axis = side.order[i] = order ? order[i] : i;
    side.strides[axis] = stride;
    stride *= tensor->extents[axis];
  }
  return side;
}

struct run {
  int64_t bytes;
  int last; /* the place in `order` of the first axis that the box cuts, or the rank */
};

static struct run run_of(const struct tensor *tensor, const struct tensor *box,
                         const struct side *side) {
  struct run run = {tensor->element_size, 0};
  for (; run.last < tensor->rank; run.last++) {
    int axis = side->order[run.last];
    run.bytes *= box->extents[axis];
    if (box->extents[axis] < tensor->extents[axis])
      break;
  }
  return run;
}

/* Until the run has `run_bytes`, or the box would pass `box_bytes`. */
static void lengthen_run(struct cutting *cutting, const struct side *side, int64_t run_bytes,
                         int64_t box_bytes) {
  const struct tensor *tensor = cutting->tensor;
  for (;;) {
    struct run run = run_of(tensor, &cutting->box, side);
    if (run.last == tensor->rank || run.bytes >= run_bytes)
      return;
    int axis = side->order[run.last];
    int64_t now = cutting->box.extents[axis];
    int64_t room = box_bytes / (tensor_bytes(&cutting->box) / now);
    if (room <= now)
      return;
    cutting->box.extents[axis] = clamp(clamp(2 * now, now, room), now, tensor->extents[axis]);
  }
}

static struct cutting cut(const struct tensor *tensor, int64_t box_bytes) {
  struct cutting cutting = {tensor, lay_out(tensor, NULL), lay_out(tensor, tensor->permutation),
                            *tensor, 1};
  for (int i = 0; i < tensor->rank; i++)
    cutting.box.extents[i] = 1;
  lengthen_run(&cutting, &cutting.input, box_bytes / MOST_INPUT_RUNS, box_bytes);
  lengthen_run(&cutting, &cutting.output, box_bytes, box_bytes);
  for (int i = 0; i < tensor->rank; i++)
    cutting.boxes *= boxes_along(&cutting, i);
  return cutting;
}

/* Bytes from a box's first run to run number `index`. */
static int64_t run_offset(const struct tensor *box, const struct side *side, struct run run,
                          int64_t index) {
  int64_t elements = 0;
  for (int i = run.last + 1; i < box->rank; i++) {
    int axis = side->order[i];
    elements += index % box->extents[axis] * side->strides[axis];
    index /= box->extents[axis];
  }
  return elements * box->element_size;
}

/* Asks for exactly the box's pages at once. Faults would read them one by one, each with
 * neighbours that might be evicted again before their turn. */
static void prefetch(const struct cutting *cutting, const struct tensor *box, const char *input) {
  struct run run = run_of(cutting->tensor, box, &cutting->input);
  uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
  int64_t runs = run.bytes < LEAST_PREFETCH_BYTES ? 0 : tensor_bytes(box) / run.bytes;
  for (int64_t i = 0; i < runs; i++) {
    uintptr_t start = (uintptr_t)(input + run_offset(box, &cutting->input, run, i));
    madvise((void *)(start - start % page), start % page + (size_t)run.bytes, MADV_WILLNEED);
  }
}

static void move_box(const struct cutting *cutting, int64_t index, const char *input, char *buffer,
                     int64_t output) {
  const struct tensor *tensor = cutting->tensor;
  struct tensor box = cutting->box;
  for (int axis = 0; axis < tensor->rank; axis++) {
    int64_t first = index % boxes_along(cutting, axis) * box.extents[axis];
    index /= boxes_along(cutting, axis);
    box.extents[axis] = clamp(tensor->extents[axis] - first, 1, box.extents[axis]);
    input += first * cutting->input.strides[axis] * tensor->element_size;
    output += first * cutting->output.strides[axis] * tensor->element_size;
  }
  prefetch(cutting, &box, input);
  librettProblem problem = tensor_problem(&box, LIBRETT_BACKEND_HOST);
  problem.inputStrides = cutting->input.strides;
  require(librettTranspose(&problem, input, buffer, NULL, NULL, NULL));

  struct run run = run_of(tensor, &box, &cutting->output);
  for (int64_t i = 0, runs = tensor_bytes(&box) / run.bytes; i < runs; i++)
    write_output(buffer + i * run.bytes, run.bytes,
                 output + run_offset(&box, &cutting->output, run, i));
}

/* Silent for the first second. Then one line on a terminal, or a line every ten seconds in a log.
 */
struct progress {
  double next_report;
  int64_t done, total;
  int shown;
};

static void advance(struct progress *progress, int64_t bytes) {
  int finished = ++progress->done == progress->total;
  if (finished ? !progress->shown : seconds_now() < progress->next_report)
    return;
  int terminal = isatty(STDERR_FILENO);
  progress->shown = 1;
  progress->next_report = seconds_now() + (terminal ? 0.2 : 10);
  fprintf(stderr, "%3d%% of %.2f GiB%c", (int)(100 * progress->done / progress->total),
          (double)bytes / GIB, terminal && !finished ? '\r' : '\n');
}

void transpose_in_pieces(const struct tensor *tensor, const char *input, int64_t output_start,
                         struct piece_settings settings) {
  int64_t bytes = tensor_bytes(tensor);
  int64_t memory = settings.memory ? settings.memory : clamp(bytes / 16, MIB, 512 * MIB);
  int64_t threads =
      clamp(bytes / BYTES_PER_THREAD, 1, clamp(omp_get_max_threads(), 1, MOST_THREADS));
  struct cutting cutting = cut(tensor, memory / threads);
  struct progress progress = {.next_report = seconds_now() + 1, .total = cutting.boxes};
#pragma omp parallel num_threads(clamp(cutting.boxes, 1, threads))
  {
    omp_set_num_threads(1); /* or the library would start its own inside a team of one */
    char *buffer = resize_array(NULL, (size_t)tensor_bytes(&cutting.box), 1);
#pragma omp for schedule(dynamic)
    for (int64_t i = 0; i < cutting.boxes; i++) {
      move_box(&cutting, i, input, buffer, output_start);
#pragma omp critical
      if (!settings.quiet)
        advance(&progress, bytes);
    }
    free(buffer);
  }
}
