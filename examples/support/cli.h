/* What every program does the same way: fail with a message, read numbers and lists, tell the time.
 * A function that is given bad input prints why and exits with status 1. */
#ifndef LIBRETT_SUPPORT_CLI_H
#define LIBRETT_SUPPORT_CLI_H

#include <getopt.h>
#include <librett.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define KIB ((int64_t)1 << 10)
#define MIB ((int64_t)1 << 20)
#define GIB ((int64_t)1 << 30)

/* The entries that end every table given to next_option. */
// clang-format off
#define STANDARD_OPTIONS {"help", no_argument, NULL, 'h'}, {"version", no_argument, NULL, 'V'}, {0}
// clang-format on

/* Names the file, line or case that later messages are about. "" clears it. */
void set_subject(const char *format, ...) __attribute__((format(printf, 1, 2)));
void note(const char *format, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Fails with the library's explanation. */
void require(librettResult result);
/* Zeroes nothing; `memory` may be NULL. */
void *resize_array(void *memory, size_t count, size_t size);

/* getopt_long that answers --help and --version itself and refuses unknown options. */
int next_option(int argc, char **argv, const struct option *options, const char *usage);

/* `what` names the value in messages. */
int64_t parse_integer(const char *what, const char *text, int64_t least, int64_t most);
/* A number of bytes such as 4096, 64K or 1.5GiB. */
int64_t parse_size(const char *what, const char *text);
/* Reads 2,0,1 or "2 0 1" or "(2, 0, 1)" or "[2, 0, 1]" or 2x0x1, and returns the count. */
int parse_list(const char *what, const char *text, int64_t values[LIBRETT_MAX_RANK]);
/* Whether a comma-separated list holds `name`. */
int list_holds(const char *list, const char *name);
/* auto, gpu or host; auto is LIBRETT_BACKEND_DEFAULT. */
librettBackend parse_backend(const char *text);

double seconds_now(void);
/* The value that `fraction` of the samples do not exceed. Sorts them. */
double quantile(double *samples, size_t count, double fraction);

#endif
