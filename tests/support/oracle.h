/* The meaning of a transpose, element by element. Shares no code with the library. */
#ifndef RETT_TESTS_SUPPORT_ORACLE_H
#define RETT_TESTS_SUPPORT_ORACLE_H

#include "librett/librett.h"

#include <stdbool.h>

/* Takes the arguments of librettTranspose, in host memory. */
void oracle_transpose(const librettProblem *problem, const void *input, void *output,
                      const librettScalar *alpha, const librettScalar *beta);

/* Whether the problem moves bits unchanged. */
bool oracle_is_plain(const librettProblem *problem, const librettScalar *alpha,
                     const librettScalar *beta);

/* Random bits for LIBRETT_BYTES. Otherwise small numbers, which with scalars that are small
 * multiples of 1/8 round only once, to the type, so that results can be compared bit for bit. */
void oracle_fill(librettType type, void *data, size_t bytes, uint64_t seed);

/* The bytes of one real component: the alignment that arithmetic needs. */
int oracle_real_bytes(librettType type);

/* A problem with its defaults spelt out. Axes are in the output's order, and strides in bytes. */
typedef struct {
  int rank;
  int64_t element_bytes, elements;
  int64_t extents[LIBRETT_MAX_RANK], in[LIBRETT_MAX_RANK], out[LIBRETT_MAX_RANK];
} oracle_layout;

oracle_layout oracle_layout_of(const librettProblem *problem);

/* The memory that one side covers. The pointer to pass lies `origin` bytes into it. */
typedef struct {
  int64_t origin, bytes;
} oracle_span;

/* `strides` is layout->in or layout->out. */
oracle_span oracle_span_of(const oracle_layout *layout, const int64_t *strides);

#endif
