#include "examples/support/cli.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#define BLANKS " \t\r\n"

static char subject[1024];

void set_subject(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(subject, sizeof subject, format, arguments);
  va_end(arguments);
}

static void print_message(const char *format, va_list arguments) {
  fflush(stdout);
  fprintf(stderr, "%s: %s%s", program_invocation_short_name, subject, *subject ? ": " : "");
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
}

void note(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  print_message(format, arguments);
  va_end(arguments);
}

void fail(const char *format, ...) {
  flockfile(stderr); /* never unlocked: of threads that fail together, one speaks and exits */
  va_list arguments;
  va_start(arguments, format);
  print_message(format, arguments);
  va_end(arguments);
  exit(EXIT_FAILURE);
}

void require(librettResult result) {
  if (result != LIBRETT_SUCCESS)
    fail("%s", librettLastError());
}

void *resize_array(void *memory, size_t count, size_t size) {
  void *resized = reallocarray(memory, count ? count : 1, size);
  if (!resized)
    fail("no memory for %zu items of %zu bytes", count, size);
  return resized;
}

int next_option(int argc, char **argv, const struct option *options, const char *usage) {
  int option = getopt_long(argc, argv, "hV", options, NULL);
  if (option == '?')
    fail("--help lists the options");
  if (option == 'h')
    fputs(usage, stdout);
  else if (option == 'V')
    printf("%s %s\n", program_invocation_short_name, LIBRETT_VERSION);
  else
    return option;
  exit(EXIT_SUCCESS);
}

int64_t parse_integer(const char *what, const char *text, int64_t least, int64_t most) {
  char *end = NULL;
  errno = 0;
  int64_t value = strtoll(text, &end, 10);
  if (end == text || end[strspn(end, BLANKS)] || errno || value < least || value > most)
    fail("%s is '%s'; expected a whole number from %" PRId64 " to %" PRId64, what, text, least,
         most);
  return value;
}

int64_t parse_size(const char *what, const char *text) {
  static const char prefixes[] = "KMGT";
  char *unit = NULL;
  double bytes = strtod(text, &unit);
  unit += strspn(unit, BLANKS);
  const char *prefix = *unit ? strchr(prefixes, toupper((unsigned char)*unit)) : NULL;
  if (prefix) {
    bytes *= (double)(KIB << (10 * (prefix - prefixes)));
    unit += unit[1] == 'i' ? 2 : 1;
  }
  if ((*unit && strcasecmp(unit, "B") != 0) || !(bytes >= 1 && bytes < 0x1p62))
    fail("%s is '%s'; expected a size such as 4096, 64K or 1.5G", what, text);
  return (int64_t)bytes;
}

int parse_list(const char *what, const char *text, int64_t values[LIBRETT_MAX_RANK]) {
  int count = 0;
  const char *at = text + strspn(text, BLANKS "([{\"'");
  while (at[strspn(at, BLANKS ")]}\"'")]) {
    char *end = NULL;
    errno = 0;
    int64_t value = strtoll(at, &end, 10);
    if (end == at || !strchr(BLANKS ",;x)]}\"'", *end))
      fail("%s is '%s'; expected whole numbers such as 2,0,1 but found '%s'", what, text, at);
    if (errno)
      fail("%s holds %.*s, which does not fit in 64 bits", what, (int)(end - at), at);
    if (count == LIBRETT_MAX_RANK)
      fail("%s has more than %d entries", what, LIBRETT_MAX_RANK);
    values[count++] = value;
    at = end + strspn(end, BLANKS);
    if (*at && strchr(",;x", *at))
      at += 1 + strspn(at + 1, BLANKS);
  }
  return count;
}

int list_holds(const char *list, const char *name) {
  for (size_t length = 0; *list; list += length) {
    list += strspn(list, ", ");
    length = strcspn(list, ", ");
    if (length == strlen(name) && strncasecmp(list, name, length) == 0)
      return 1;
  }
  return 0;
}

librettBackend parse_backend(const char *text) {
  if (strcasecmp(text, "auto") == 0)
    return LIBRETT_BACKEND_DEFAULT;
  if (strcasecmp(text, "gpu") == 0)
    return LIBRETT_BACKEND_GPU;
  if (strcasecmp(text, "host") == 0)
    return LIBRETT_BACKEND_HOST;
  fail("--backend is '%s'; expected auto, gpu or host", text);
}

double seconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static int compare_doubles(const void *left, const void *right) {
  double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

double quantile(double *samples, size_t count, double fraction) {
  qsort(samples, count, sizeof *samples, compare_doubles);
  return samples[(size_t)(fraction * (double)(count - 1))];
}
