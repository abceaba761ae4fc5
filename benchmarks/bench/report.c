/* The table of cases, the CSV file and the summary of each suite. */
#include "benchmarks/bench/bench.h"

#include "examples/support/cli.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct summary {
  const char *mode, *suite;
  int count, regrets, calls;
  double log_sum, regret_sum, worst_regret;
  struct result worst;
  double *call_seconds;
};

static struct {
  FILE *csv;
  const struct workspace *space;
  const char *csv_path;
  int quiet, done, total, wrong, summary_count;
  struct summary *summaries;
} report;

static double speed_ratio(const struct result *result) {
  return result->baseline_seconds / result->seconds;
}

void open_report(const char *csv_path, int quiet, const struct workspace *space) {
  report.space = space;
  report.quiet = quiet;
  report.csv_path = csv_path;
  if (!csv_path)
    return;
  report.csv = fopen(csv_path, "w");
  if (!report.csv)
    fail("cannot write %s: %s", csv_path, strerror(errno));
  fputs("mode,suite,bytes,extents,permutation,items,candidate,plan,occupancy,predicted_seconds,"
        "seconds,baseline_seconds,ratio,call_seconds,correct,input_offset,output_offset,"
        "device,threads\n",
        report.csv);
}

void report_progress(int done, int total) {
  report.done = done;
  report.total = total;
  if ((report.quiet || !isatty(STDOUT_FILENO)) && isatty(STDERR_FILENO))
    fprintf(stderr, done < total ? "%d of %d\r" : "\033[K", done, total);
}

static void write_quoted(const char *text) {
  fputc('"', report.csv);
  for (; *text; text++)
    fprintf(report.csv, *text == '"' ? "\"%c" : "%c", *text);
  fputs("\",", report.csv);
}

void record_result(const struct result *result) {
  if (!result->correct) {
    report.wrong++;
    note("WRONG RESULT in mode %s from candidate %d: %s", result->mode, result->candidate,
         result->plan.text);
  }
  if (!report.csv)
    return;
  struct tensor_text text = format_tensor(&result->subject->tensor);
  fprintf(report.csv, "%s,", result->mode);
  write_quoted(result->subject->suite);
  fprintf(report.csv, "%" PRId64 ",\"%s\",\"%s\",%d,%d,", result->subject->tensor.element_size,
          text.extents, text.permutation, result->items, result->candidate);
  write_quoted(result->plan.text);
  fprintf(report.csv, "%.3f,%.5g,%.5g,%.5g,%.4f,%.4g,%d,%" PRId64 ",%" PRId64 ",",
          result->plan.occupancy, result->plan.predictedSeconds, result->seconds,
          result->baseline_seconds, speed_ratio(result), result->call_seconds, result->correct,
          report.space->settings.input_offset, report.space->settings.output_offset);
  write_quoted(report.space->machine.name);
  fprintf(report.csv, "%d\n", report.space->machine.threads);
  fflush(report.csv); /* a run that is cut short keeps its rows */
}

static void print_subject(const struct result *result) {
  struct tensor_text text = format_tensor(&result->subject->tensor);
  if (result->items > 1)
    printf("%d items", result->items);
  else
    printf("%" PRId64 " %s %s", result->subject->tensor.element_size, text.extents,
           text.permutation);
}

static struct summary *summary_for(const struct result *result) {
  for (int i = 0; i < report.summary_count; i++)
    if (strcmp(report.summaries[i].mode, result->mode) == 0 &&
        strcmp(report.summaries[i].suite, result->subject->suite) == 0)
      return &report.summaries[i];
  report.summaries =
      resize_array(report.summaries, (size_t)report.summary_count + 1, sizeof *report.summaries);
  struct summary *added = &report.summaries[report.summary_count++];
  *added =
      (struct summary){.mode = result->mode, .suite = result->subject->suite, .worst = *result};
  return added;
}

void summarise_result(const struct result *result, double regret) {
  struct summary *summary = summary_for(result);
  summary->count++;
  summary->log_sum += log(speed_ratio(result));
  if (speed_ratio(result) < speed_ratio(&summary->worst))
    summary->worst = *result;
  if (regret >= 0) {
    summary->regrets++;
    summary->regret_sum += regret;
    summary->worst_regret = fmax(summary->worst_regret, regret);
  }
  if (result->call_seconds > 0) {
    summary->call_seconds =
        resize_array(summary->call_seconds, (size_t)summary->calls + 1, sizeof(double));
    summary->call_seconds[summary->calls++] = result->call_seconds;
  }
  if (report.quiet)
    return;
  printf("[%d/%d] %-11s %-8s %6.3f %10.1f us  ", report.done + result->items, report.total,
         result->mode, result->subject->suite, speed_ratio(result), 1e6 * result->seconds);
  print_subject(result);
  printf("  | %s\n", result->plan.text);
  fflush(stdout);
}

static void print_summary(const struct summary *summary) {
  printf("%-11s %-14s %5d %7.3f %6.3f  ", summary->mode, summary->suite, summary->count,
         exp(summary->log_sum / summary->count), speed_ratio(&summary->worst));
  if (summary->regrets)
    printf("regret mean %.1f%% worst %.1f%%; ", 100 * summary->regret_sum / summary->regrets,
           100 * summary->worst_regret);
  if (summary->calls == summary->count)
    printf("plan + execute + destroy median %.2f us; ",
           1e6 * quantile(summary->call_seconds, (size_t)summary->calls, 0.5));
  if (summary->worst.items > 1)
    printf("%s; ", summary->worst.plan.text);
  else
    printf("worst: ");
  print_subject(&summary->worst);
  putchar('\n');
}

int close_report(void) {
  int regrets = 0;
  double regret_sum = 0, worst_regret = 0;
  printf("\n%-11s %-14s %5s %7s %6s\n", "mode", "suite", "cases", "geomean", "worst");
  for (int i = 0; i < report.summary_count; i++) {
    print_summary(&report.summaries[i]);
    regrets += report.summaries[i].regrets;
    regret_sum += report.summaries[i].regret_sum;
    worst_regret = fmax(worst_regret, report.summaries[i].worst_regret);
    free(report.summaries[i].call_seconds);
  }
  free(report.summaries);
  if (regrets)
    printf("Regret over all cases: mean %.1f%%, worst %.1f%%.\n", 100 * regret_sum / regrets,
           100 * worst_regret);
  if (report.summary_count == 0)
    fail("no case suits the chosen modes");
  if (report.wrong)
    printf("%d RESULTS ARE WRONG.\n", report.wrong);
  else
    puts("Every element of every result is right.");
  if (report.csv && (ferror(report.csv) | fclose(report.csv)))
    fail("cannot write all of %s", report.csv_path);
  return report.wrong;
}
