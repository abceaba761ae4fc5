#include "src/core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char last_error[1024];

librettResult rett_fail(librettResult status, const char *format, ...) {
  char text[sizeof last_error]; /* a copy, so that an argument may be the previous text */
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  memcpy(last_error, text, strlen(text) + 1);
  return status;
}

const char *librettLastError(void) {
  return last_error[0] ? last_error : "no call has failed on this thread";
}
