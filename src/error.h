#ifndef RETT_SRC_ERROR_H
#define RETT_SRC_ERROR_H

#include "librett/librett.h"

/* Sets the calling thread's error text and returns `status`. */
__attribute__((cold, format(printf, 2, 3))) librettResult rett_fail(librettResult status,
                                                                    const char *format, ...);

#endif
