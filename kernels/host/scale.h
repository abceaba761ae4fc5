/* Scales a tile in its buffer, in loops that the compiler vectorises. */
#ifndef RETT_KERNELS_HOST_SCALE_H
#define RETT_KERNELS_HOST_SCALE_H

#include "kernels/host/kernels.h"

#define RETT_INLINE RETT_ALWAYS_INLINE
#include "kernels/scaling.h"

#define SAME(value) (value)

#define DEFINE_SCALE_REAL(name, stored, real, widen, narrow)                                       \
  RETT_ALWAYS_INLINE void name(stored values[restrict], const stored old[restrict], int64_t bytes, \
                               const rett_scaling *scaling, bool accumulate) {                     \
    const real alpha = (real)scaling->alpha[0];                                                    \
    const real beta = (real)scaling->beta[0];                                                      \
    for (int64_t i = 0; i < bytes / (int64_t)sizeof(stored); i++) {                                \
      const real term = RETT_PRODUCT(alpha, 0, widen(values[i]), 0);                               \
      values[i] = narrow(accumulate ? term + RETT_PRODUCT(beta, 0, widen(old[i]), 0) : term);      \
    }                                                                                              \
  }

#define DEFINE_SCALE_COMPLEX(name, real)                                                           \
  RETT_ALWAYS_INLINE void name(real values[restrict], const real old[restrict], int64_t bytes,     \
                               const rett_scaling *scaling, bool accumulate) {                     \
    const real alpha[2] = {(real)scaling->alpha[0], (real)scaling->alpha[1]};                      \
    const real beta[2] = {(real)scaling->beta[0], (real)scaling->beta[1]};                         \
    const real sign = scaling->conjugate ? -1 : 1;                                                 \
    for (int64_t i = 0; i < bytes / (int64_t)sizeof(real); i += 2) {                               \
      const real x = values[i];                                                                    \
      const real y = values[i + 1] * sign;                                                         \
      real new_x = RETT_PRODUCT(alpha[0], alpha[1], x, -y);                                        \
      real new_y = RETT_PRODUCT(alpha[0], alpha[1], y, x);                                         \
      if (accumulate) {                                                                            \
        const real old_x = old[i];                                                                 \
        const real old_y = old[i + 1];                                                             \
        new_x += RETT_PRODUCT(beta[0], beta[1], old_x, -old_y);                                    \
        new_y += RETT_PRODUCT(beta[0], beta[1], old_y, old_x);                                     \
      }                                                                                            \
      values[i] = new_x;                                                                           \
      values[i + 1] = new_y;                                                                       \
    }                                                                                              \
  }

DEFINE_SCALE_REAL(scale_float16, uint16_t, float, rett_widen_float16, rett_round_float16)
DEFINE_SCALE_REAL(scale_bfloat16, uint16_t, float, rett_widen_bfloat16, rett_round_bfloat16)
DEFINE_SCALE_REAL(scale_float32, float, float, SAME, SAME)
DEFINE_SCALE_REAL(scale_float64, double, double, SAME, SAME)
DEFINE_SCALE_COMPLEX(scale_complex64, float)
DEFINE_SCALE_COMPLEX(scale_complex128, double)

RETT_ALWAYS_INLINE void scale_type(void *values, const void *old, int64_t bytes,
                                   const rett_scaling *scaling, bool accumulate) {
  switch (scaling->type) {
  case RETT_FLOAT16:
    scale_float16(values, old, bytes, scaling, accumulate);
    break;
  case RETT_BFLOAT16:
    scale_bfloat16(values, old, bytes, scaling, accumulate);
    break;
  case RETT_FLOAT32:
    scale_float32(values, old, bytes, scaling, accumulate);
    break;
  case RETT_FLOAT64:
    scale_float64(values, old, bytes, scaling, accumulate);
    break;
  case RETT_COMPLEX64:
    scale_complex64(values, old, bytes, scaling, accumulate);
    break;
  default:
    scale_complex128(values, old, bytes, scaling, accumulate);
  }
}

static void scale_tile(void *values, const void *old, int64_t bytes, const rett_scaling *scaling) {
  if (scaling->accumulate)
    scale_type(values, old, bytes, scaling, true);
  else
    scale_type(values, old, bytes, scaling, false);
}

#endif
