/* Checks a caller's description and brings it into the normal form. */
#ifndef RETT_SRC_CORE_PROBLEM_H
#define RETT_SRC_CORE_PROBLEM_H

#include "src/core/key.h"

/* What arithmetic needs to know of a problem, and its plans do not. */
typedef struct {
  uint8_t type;   /* rett_type */
  bool conjugate; /* only for complex types */
} rett_numbers;

librettResult rett_check_rank(int rank);

/* Fills all of the key but its device. */
librettResult rett_read_problem(const librettProblem *problem, rett_key *key);

static inline rett_numbers rett_numbers_of(const librettProblem *problem) {
  return (rett_numbers){.type = (uint8_t)problem->type,
                        .conjugate = problem->conjugate && problem->type >= LIBRETT_COMPLEX64};
}

/* The device of a stream. If there is none, a fault in the problem is reported first. */
librettResult rett_device_for(const librettProblem *problem, const rett_backend *backend,
                              librett_gpuStream_t stream, const rett_device **device);

const char *rett_type_name(int type);

#endif
