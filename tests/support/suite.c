#include "tests/support/suite.h"

#include "src/rett_gpu_runtime.h"

#include <stdarg.h>
#include <stdlib.h>

enum { EXIT_SKIPPED = 77 };

void test_require_gpu(void) {
  int count = 0;
#ifdef RETT_HAS_GPU
  if (gpuGetDeviceCount(&count) != gpuSuccess)
    count = 0;
#endif
  if (count == 0) {
    puts("Skipped: these tests need a GPU, and a build for it.");
    exit(EXIT_SKIPPED);
  }
  setenv("CK_FORK", "no", 1);
}

int64_t test_setting(const char *name, int64_t fallback) {
  const char *text = getenv(name);
  if (!text)
    return fallback;
  char *end = NULL;
  const int64_t value = strtoll(text, &end, 10);
  if (end == text || *end)
    test_die("%s is \"%s\", not a number", name, text);
  return value;
}

void test_die(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fputc('\n', stderr);
  fflush(NULL);
  _Exit(EXIT_FAILURE);
}
