/* alpha * op(in) + beta * out, on a vector of any type of number. */
#ifndef RETT_KERNELS_HOST_ARITHMETIC_H
#define RETT_KERNELS_HOST_ARITHMETIC_H

#include "kernels/host/zip.h"

#define RETT_INLINE RETT_ALWAYS_INLINE
#include "kernels/scaling.h"

typedef VECTOR_OF(float) floats;
typedef VECTOR_OF(double) doubles;
typedef VECTOR_OF(uint32_t) words;

enum { FLOATS = VECTOR_BYTES / sizeof(float) };

/* A scalar, spread over vectors of the type that the arithmetic is done in. */
typedef struct {
  vector real;
  vector imag; /* negated in the places of real components */
  enum { ZERO, REAL, COMPLEX } kind;
} factor;

typedef struct {
  factor alpha, beta;
  vector signs; /* to flip in the input */
} factors;

RETT_ALWAYS_INLINE bool is_double(rett_type type) {
  return type == RETT_FLOAT64 || type == RETT_COMPLEX128;
}

/* Alternates two values, which are rounded to the type. */
RETT_ALWAYS_INLINE vector spread(double even, double odd, rett_type type) {
  if (is_double(type))
    return zip((vector)(even - (doubles){0}), (vector)(odd - (doubles){0}), sizeof(double), false);
  return zip((vector)((float)even - (floats){0}), (vector)((float)odd - (floats){0}), sizeof(float),
             false);
}

RETT_ALWAYS_INLINE factor make_factor(const double scalar[2], rett_type type) {
  const double real = is_double(type) ? scalar[0] : (float)scalar[0];
  const double imag = is_double(type) ? scalar[1] : (float)scalar[1];
  return (factor){spread(real, real, type), spread(-imag, imag, type),
                  imag != 0   ? COMPLEX
                  : real != 0 ? REAL
                              : ZERO};
}

RETT_ALWAYS_INLINE factors make_factors(const rett_scaling *scaling, rett_type type) {
  return (factors){make_factor(scaling->alpha, type), make_factor(scaling->beta, type),
                   spread(0.0, scaling->conjugate ? -0.0 : 0.0, type)};
}

RETT_ALWAYS_INLINE vector multiply(vector a, vector b, rett_type type) {
  return is_double(type) ? (vector)((doubles)a * (doubles)b) : (vector)((floats)a * (floats)b);
}

RETT_ALWAYS_INLINE vector add(vector a, vector b, rett_type type) {
  return is_double(type) ? (vector)((doubles)a + (doubles)b) : (vector)((floats)a + (floats)b);
}

RETT_ALWAYS_INLINE vector swap_components(vector z, rett_type type) {
  if (is_double(type))
    return zip(zip(z, z, sizeof(double), true), z, sizeof(double), false);
  return (vector)((half_lanes)z << 32 | (half_lanes)z >> 32);
}

RETT_ALWAYS_INLINE vector product(const factor *by, vector z, rett_type type) {
  const vector own = multiply(by->real, z, type);
  if (type >= RETT_COMPLEX64 && by->kind == COMPLEX)
    return add(own, multiply(by->imag, swap_components(z, type), type), type);
  return __builtin_expect(by->kind == ZERO, 0) ? (vector){0} : own;
}

RETT_ALWAYS_INLINE vector combine(vector in, vector old, const factors *by, rett_type type,
                                  bool accumulate) {
  const vector term = product(&by->alpha, type >= RETT_COMPLEX64 ? in ^ by->signs : in, type);
  return accumulate ? add(term, product(&by->beta, old, type), type) : term;
}

/* The 16-bit numbers in one half of a vector, as floats. */
RETT_ALWAYS_INLINE vector widen(vector numbers, bool high, rett_type type) {
#ifdef CONVERTS_FLOAT16
  if (type == RETT_FLOAT16)
    return widen_float16s(numbers, high);
#endif
  /* Here the halves are those of each word, which spares moving the numbers. */
  uint32_t bits[FLOATS];
  float values[FLOATS];
  store_vector(bits, (vector)((words)numbers >> (high ? 16 : 0)));
#pragma omp simd
  for (int i = 0; i < FLOATS; i++)
    values[i] = type == RETT_FLOAT16 ? rett_widen_float16(bits[i]) : rett_widen_bfloat16(bits[i]);
  return load_vector(values);
}

RETT_ALWAYS_INLINE vector narrow(vector low, vector high, rett_type type) {
#ifdef CONVERTS_FLOAT16
  if (type == RETT_FLOAT16)
    return round_float16s(low, high);
#endif
  float lows[FLOATS];
  float highs[FLOATS];
  uint32_t bits[FLOATS];
  store_vector(lows, low);
  store_vector(highs, high);
#pragma omp simd
  for (int i = 0; i < FLOATS; i++)
    bits[i] = type == RETT_FLOAT16
                  ? rett_round_float16(lows[i]) | rett_round_float16(highs[i]) << 16
                  : rett_round_bfloat16(lows[i]) | rett_round_bfloat16(highs[i]) << 16;
  return load_vector(bits);
}

/* Cases of a switch on the type, each of which runs `call(arguments..., type)` with a constant. */
#define CASE_OF(type, call, ...)                                                                   \
  case type:                                                                                       \
    call(__VA_ARGS__, type);                                                                       \
    break
#define WIDE_CASES(...)                                                                            \
  CASE_OF(RETT_FLOAT32, __VA_ARGS__);                                                              \
  CASE_OF(RETT_FLOAT64, __VA_ARGS__);                                                              \
  CASE_OF(RETT_COMPLEX64, __VA_ARGS__);                                                            \
  default:                                                                                         \
    CASE_OF(RETT_COMPLEX128, __VA_ARGS__)
#define ALL_CASES(...)                                                                             \
  CASE_OF(RETT_FLOAT16, __VA_ARGS__);                                                              \
  CASE_OF(RETT_BFLOAT16, __VA_ARGS__);                                                             \
  WIDE_CASES(__VA_ARGS__)

/* `old` counts only with `accumulate`. */
RETT_ALWAYS_INLINE vector scale_vector(vector in, vector old, const factors *by, rett_type type,
                                       bool accumulate) {
  if (type >= RETT_FLOAT32)
    return combine(in, old, by, type, accumulate);
  return narrow(combine(widen(in, false, type), widen(old, false, type), by, type, accumulate),
                combine(widen(in, true, type), widen(old, true, type), by, type, accumulate), type);
}

#endif
