/* What the modes of librett-bench share. */
#ifndef LIBRETT_BENCHMARKS_BENCH_H
#define LIBRETT_BENCHMARKS_BENCH_H

#include "benchmarks/suites/cases.h"
#include "examples/support/workspace.h"

/* One timing: a line of the table and of the CSV file. */
struct result {
  const char *mode;
  const struct bench_case *subject;
  int items;     /* more than 1: a batch that starts with `subject` */
  int candidate; /* its place in the model's ranking */
  librettCandidate plan;
  double seconds, baseline_seconds;
  double call_seconds; /* plan + execute + destroy, or 0 */
  int correct;
};

void open_report(const char *csv_path, int quiet, const struct workspace *space);
void report_progress(int done, int total);
/* Writes the CSV row and notes a wrong result. */
void record_result(const struct result *result);
/* Shows the result, and counts it in its suite's summary. `regret` is negative where unknown. */
void summarise_result(const struct result *result, double regret);
/* Prints the summary, and returns the number of wrong results. */
int close_report(void);

typedef void case_mode(struct workspace *space, const struct bench_case *subject);
case_mode bench_plain, bench_measured, bench_candidates, bench_scale, bench_conjugate,
    bench_accumulate, bench_accumulate_all, bench_read_block, bench_write_block;
void bench_batch(struct workspace *space, const struct bench_case *cases, int count);

#endif
