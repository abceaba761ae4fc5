/* Which backend serves a problem. */
#ifndef RETT_SRC_CORE_CHOOSE_BACKEND_H
#define RETT_SRC_CORE_CHOOSE_BACKEND_H

#include "src/core/backend.h"

/* The GPU backend if there is one, otherwise the host's. */
const rett_backend *rett_default_backend(void);

/* Refers to the host backend, so a program that calls it links OpenMP. */
librettResult rett_choose_backend(librettBackend wanted, const rett_backend **backend);

/* As above, for a problem that may be NULL. */
librettResult rett_backend_of(const librettProblem *problem, const rett_backend **backend);

#endif
