/* What every test program shares. */
#ifndef RETT_TESTS_SUPPORT_SUITE_H
#define RETT_TESTS_SUPPORT_SUITE_H

#include "librett/librett.h"

#include <check.h>

/* Each program defines this; the common main runs it. */
Suite *test_suite(void);

/* Call from test_suite. Without a GPU the program ends as skipped. With one, its tests share one
 * process, since a GPU context does not survive a fork. */
void test_require_gpu(void);

/* The number in an environment variable, or `fallback` if it is not set. */
int64_t test_setting(const char *name, int64_t fallback);

#define assert_status(call, expected)                                                              \
  do {                                                                                             \
    const librettResult asserted_status = (call);                                                  \
    ck_assert_msg(asserted_status == (expected), "%s gave %d, not %s: %s", #call,                  \
                  (int)asserted_status, #expected, librettLastError());                            \
  } while (0)

#define assert_success(call) assert_status(call, LIBRETT_SUCCESS)

/* For calls of the GPU runtime. Safe on any thread, and costs nothing on success. */
#define assert_gpu(call)                                                                           \
  do {                                                                                             \
    const gpuError_t asserted_error = (call);                                                      \
    if (asserted_error != gpuSuccess)                                                              \
      test_die("%s:%d: %s: %s", __FILE__, __LINE__, #call, gpuGetErrorString(asserted_error));     \
  } while (0)

/* Ends the program as failed, where no further test could run. */
__attribute__((noreturn, format(printf, 1, 2))) void test_die(const char *format, ...);

#endif
