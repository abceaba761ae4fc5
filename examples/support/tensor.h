/* A dense column-major transpose as the programs' users write it, and the walks that check one. */
#ifndef LIBRETT_SUPPORT_TENSOR_H
#define LIBRETT_SUPPORT_TENSOR_H

#include "examples/support/pattern.h"

#include <librett.h>

struct tensor {
  int rank;
  int64_t element_size;
  int64_t extents[LIBRETT_MAX_RANK];
  int permutation[LIBRETT_MAX_RANK];
};

struct tensor_text {
  char extents[21 * LIBRETT_MAX_RANK], permutation[3 * LIBRETT_MAX_RANK];
};

/* Fails unless the three texts make a valid transpose. */
struct tensor parse_tensor(const char *element_size, const char *extents, const char *permutation);
/* Fails unless the text names each of `rank` axes once. -1 is the last axis; NULL reverses. */
void parse_permutation(const char *what, const char *text, int rank, int *permutation);
struct tensor_text format_tensor(const struct tensor *tensor);

/* Fails if the size does not fit in 63 bits. */
int64_t tensor_bytes(const struct tensor *tensor);
/* The result points into `tensor`. */
librettProblem tensor_problem(const struct tensor *tensor, librettBackend backend);

/* The pattern itself, over `bytes` rounded up to a multiple of 8. */
struct walk input_walk(int64_t bytes);
/* The output of a column-major problem with an element size and a permutation, when its input
 * pointer is at position `origin` of the pattern. */
struct walk output_walk(const librettProblem *problem, int64_t origin);

#endif
