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
librettResult rett_read_problem(const librettProblem *problem, rett_key *key,
                                rett_numbers *numbers);

const char *rett_type_name(int type);

#endif
