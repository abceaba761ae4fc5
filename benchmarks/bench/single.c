/* The modes that time one plan for each case. */
#include "benchmarks/bench/bench.h"

#include "examples/support/cli.h"

#define CALL_BOUND_BYTES (32 * MIB) /* below this, the cost of the whole call is timed too */
#define LEAST_BLOCK_ROW_BYTES 256
enum { CALLS_PER_ROUND = 100, BLOCK_MARGIN = 4 };

static struct result start_result(const char *mode, const struct bench_case *subject,
                                  struct job *job) {
  struct result result = {.mode = mode, .subject = subject, .items = 1};
  librettCandidate candidates[LIBRETT_MAX_CANDIDATES];
  int count = 0;
  job->plan = plan_job(job);
  require(librettInspectCandidates(job->plan, &job->operands, candidates, &count));
  result.plan = candidates[0];
  return result;
}

static void finish_result(const struct result *result, const struct job *job) {
  require(librettDestroy(job->plan));
  record_result(result);
  summarise_result(result, -1);
}

static void time_beside_copy(struct result *result, const struct job *job) {
  result->baseline_seconds = time_copy_of(job->space, &result->subject->tensor);
  result->seconds = time_job(job);
  result->correct = output_is_right(job);
}

void bench_plain(struct workspace *space, const struct bench_case *subject) {
  struct job job = place_tensor(space, &subject->tensor);
  struct result result = start_result("plain", subject, &job);
  time_beside_copy(&result, &job);
  if (tensor_bytes(&subject->tensor) < CALL_BOUND_BYTES) {
    int calls = result.seconds < 50e-6 ? CALLS_PER_ROUND : CALLS_PER_ROUND / 10;
    result.call_seconds =
        time_calls(&space->machine, call_job, &job, calls, space->settings.repeats);
  }
  finish_result(&result, &job);
}

void bench_measured(struct workspace *space, const struct bench_case *subject) {
  struct job job = place_tensor(space, &subject->tensor);
  struct result result = start_result("measured", subject, &job);
  require(librettMeasure(job.plan, job.operands.input, job.operands.output, space->machine.stream));
  result.plan = (librettCandidate){0};
  require(librettDescribe(job.plan, result.plan.text, sizeof result.plan.text));
  time_beside_copy(&result, &job);
  finish_result(&result, &job);
}

/* ---- Arithmetic. Every mode doubles the input, which is exact, so the check is too. ---- */

struct number_kind {
  librettType type;
  struct pattern_effect doubled;
};

static struct number_kind number_kind(int64_t element_size, int conjugate) {
  const uint64_t half = 0x0400040004000400, single = 0x0080000000800000, wide = 1ULL << 52;
  const uint64_t sign = conjugate ? 1ULL << 63 : 0;
  if (element_size == 16)
    return (struct number_kind){LIBRETT_COMPLEX128, {wide, 0, sign}};
  if (conjugate)
    return (struct number_kind){element_size == 8 ? LIBRETT_COMPLEX64 : LIBRETT_BYTES,
                                {single, sign, sign}};
  if (element_size == 8)
    return (struct number_kind){LIBRETT_FLOAT64, {wide, 0, 0}};
  if (element_size == 4)
    return (struct number_kind){LIBRETT_FLOAT32, {single, 0, 0}};
  return (struct number_kind){element_size == 2 ? LIBRETT_FLOAT16 : LIBRETT_BYTES, {half, 0, 0}};
}

/* False if the element size has no such type. The scalars must outlive the job. */
static int place_arithmetic(const struct job *plain, int conjugate, const librettScalar *alpha,
                            const librettScalar *beta, struct job *job) {
  struct number_kind kind = number_kind((int64_t)plain->problem.elementSize, conjugate);
  *job = *plain;
  job->classic = 0;
  job->effect = kind.doubled;
  job->problem.type = kind.type;
  job->problem.conjugate = conjugate;
  job->operands.alpha = alpha;
  job->operands.beta = beta;
  return kind.type != LIBRETT_BYTES;
}

static void bench_beside_plain(struct workspace *space, const struct bench_case *subject,
                               const char *mode, int conjugate) {
  static const librettScalar alpha = {2, 0};
  struct job plain = place_tensor(space, &subject->tensor), job;
  if (!place_arithmetic(&plain, conjugate, &alpha, NULL, &job))
    return;
  struct result result = start_result(mode, subject, &job);
  plain.plan = plan_job(&plain);
  result.baseline_seconds = time_job(&plain);
  result.seconds = time_job(&job);
  result.correct = output_is_right(&job);
  require(librettDestroy(plain.plan));
  finish_result(&result, &job);
}

void bench_scale(struct workspace *space, const struct bench_case *subject) {
  bench_beside_plain(space, subject, "scale", 0);
}

void bench_conjugate(struct workspace *space, const struct bench_case *subject) {
  bench_beside_plain(space, subject, "conjugate", 1);
}

/* Times the model's best `most` candidates. The summary has its first choice. */
static void bench_accumulating(struct workspace *space, const struct bench_case *subject,
                               const char *mode, int most) {
  static const librettScalar alpha = {4, 0}, beta = {-2, 0};
  struct job plain = place_tensor(space, &subject->tensor), job;
  if (!place_arithmetic(&plain, 0, &alpha, &beta, &job))
    return;
  plain.plan = plan_job(&plain);
  job.plan = plan_job(&job);
  librettCandidate candidates[LIBRETT_MAX_CANDIDATES];
  int count = 0;
  require(librettInspectCandidates(job.plan, &job.operands, candidates, &count));
  struct result result = {.mode = mode, .subject = subject, .items = 1};
  result.baseline_seconds =
      time_stream_add(&space->machine, space->output, space->input, tensor_bytes(&subject->tensor),
                      space->settings.repeats);
  for (; result.candidate < count && result.candidate < most; result.candidate++) {
    struct job forced = job;
    require(librettInspectForce(job.plan, &job.operands, result.candidate, &forced.plan));
    result.plan = candidates[result.candidate];
    run_job(&plain);
    run_job(&forced);
    result.correct = output_is_right(&forced);
    result.seconds = space->machine.time(run_job, &forced, space->settings.repeats);
    require(librettDestroy(forced.plan));
    record_result(&result);
    if (result.candidate == 0)
      summarise_result(&result, -1);
  }
  require(librettDestroy(plain.plan));
  require(librettDestroy(job.plan));
}

void bench_accumulate(struct workspace *space, const struct bench_case *subject) {
  bench_accumulating(space, subject, "accumulate", 1);
}

void bench_accumulate_all(struct workspace *space, const struct bench_case *subject) {
  bench_accumulating(space, subject, "accumulate-all", space->settings.candidates);
}

/* ---- Sub-blocks: one side lies in an array with a margin at both ends of each row, and one more
 * row in each plane. ---- */

static void bench_block(struct workspace *space, const struct bench_case *subject, const char *mode,
                        int in_output) {
  const struct tensor *tensor = &subject->tensor;
  int64_t strides[LIBRETT_MAX_RANK], elements = 1;
  for (int i = 0; i < tensor->rank; i++) {
    int64_t extent = tensor->extents[in_output ? tensor->permutation[i] : i];
    if (i == 0 && extent * tensor->element_size < LEAST_BLOCK_ROW_BYTES)
      return;
    strides[i] = elements;
    elements *= extent + (i == 0 ? 2 * BLOCK_MARGIN : i == 1);
  }
  librettProblem problem = tensor_problem(tensor, space->machine.backend);
  *(in_output ? &problem.outputStrides : &problem.inputStrides) = strides;
  struct job job = place_job(space, problem, elements * tensor->element_size, BLOCK_MARGIN);
  struct result result = start_result(mode, subject, &job);
  time_beside_copy(&result, &job);
  finish_result(&result, &job);
}

void bench_read_block(struct workspace *space, const struct bench_case *subject) {
  bench_block(space, subject, "read-block", 0);
}

void bench_write_block(struct workspace *space, const struct bench_case *subject) {
  bench_block(space, subject, "write-block", 1);
}
