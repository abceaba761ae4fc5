/* What a kernel learns at execute time, on any backend. */
#ifndef RETT_KERNELS_OPERANDS_H
#define RETT_KERNELS_OPERANDS_H

#include <stdbool.h>
#include <stdint.h>

/* Numbered as librettType. RETT_BYTES is the plain, bit-exact transpose. */
typedef enum {
  RETT_BYTES,
  RETT_FLOAT16,
  RETT_BFLOAT16,
  RETT_FLOAT32,
  RETT_FLOAT64,
  RETT_COMPLEX64,
  RETT_COMPLEX128,
  RETT_TYPE_COUNT
} rett_type;

/* out = alpha * op(in) + beta * out, in double for the 64-bit reals and otherwise in float, rounded
 * to the type once. A zero scalar drops its term, and one with no imaginary part multiplies each
 * component alone, so neither turns an infinity into a NaN. */
typedef struct {
  double alpha[2], beta[2];
  uint8_t type;    /* rett_type; with RETT_BYTES the other fields are zero */
  bool conjugate;  /* only for complex types */
  bool accumulate; /* beta is not zero */
} rett_scaling;

typedef struct {
  const char *in; /* both already moved by the normal form's offsets */
  char *out;
  rett_scaling scaling;
} rett_operands;

/* The bytes of one number, which a kernel must keep whole. */
static inline int rett_type_bytes(int type) {
  return type == RETT_BYTES       ? 1
         : type < RETT_FLOAT32    ? 2
         : type == RETT_FLOAT32   ? 4
         : type < RETT_COMPLEX128 ? 8
                                  : 16;
}

/* The alignment that arithmetic needs: that of the real scalar. */
static inline int rett_type_alignment(int type) {
  return rett_type_bytes(type) / (type >= RETT_COMPLEX64 ? 2 : 1);
}

#endif
