#ifndef RETT_SRC_CORE_ERROR_H
#define RETT_SRC_CORE_ERROR_H

#include "librett/librett.h"

/* Sets the calling thread's error text and returns `status`. */
__attribute__((cold, format(printf, 2, 3))) librettResult rett_fail(librettResult status,
                                                                    const char *format, ...);

/* Passes a failure up to the caller. */
#define RETT_TRY(call)                                                                             \
  do {                                                                                             \
    const librettResult rett_status = (call);                                                      \
    if (rett_status != LIBRETT_SUCCESS)                                                            \
      return rett_status;                                                                          \
  } while (0)

/* These yield a constant, so that compilers and analysers can see that the path has failed. */
#define RETT_FAIL(status, ...) (rett_fail(status, __VA_ARGS__), status)
#define RETT_REFUSE(...) RETT_FAIL(LIBRETT_INVALID_PARAMETER, __VA_ARGS__)
#define RETT_NO_MEMORY(what) RETT_FAIL(LIBRETT_OUT_OF_MEMORY, "out of host memory for %s", what)

#endif
