/* Scales a tile's rows on their way out of the buffer, in loops that the compiler vectorises. */
#ifndef RETT_KERNELS_HOST_SCALE_H
#define RETT_KERNELS_HOST_SCALE_H

#include "kernels/host/kernels.h"
#include "kernels/host/vector.h"

#define RETT_INLINE RETT_ALWAYS_INLINE
#include "kernels/scaling.h"

/* One component of (real + imag i) * z, in the type of its arguments. `own` is the same component
 * of z; `across` is z's real part for the imaginary component, and minus its imaginary part for the
 * real one. For a real z, pass zero for `imag` and `across`. */
#define PRODUCT(real, imag, own, across)                                                           \
  ((imag) != 0 ? (real) * (own) + (imag) * (across) : (real) != 0 ? (real) * (own) : 0)

#define SAME(value) (value)
#define INDEPENDENT _Pragma("omp simd") /* `out` is `in`, or apart from it */

#define DEFINE_SCALE_REAL(name, stored, real, widen, narrow)                                       \
  RETT_ALWAYS_INLINE void name(stored out[], const stored in[], int64_t count,                     \
                               const rett_scaling *scaling, bool accumulate) {                     \
    const real alpha = (real)scaling->alpha[0];                                                    \
    const real beta = (real)scaling->beta[0];                                                      \
    INDEPENDENT                                                                                    \
    for (int64_t i = 0; i < count; i++) {                                                          \
      const real term = PRODUCT(alpha, 0, widen(in[i]), 0);                                        \
      out[i] = narrow(accumulate ? term + PRODUCT(beta, 0, widen(out[i]), 0) : term);              \
    }                                                                                              \
  }

#define DEFINE_SCALE_COMPLEX(name, real)                                                           \
  RETT_ALWAYS_INLINE void name(real out[], const real in[], int64_t count,                         \
                               const rett_scaling *scaling, bool accumulate) {                     \
    const real alpha[2] = {(real)scaling->alpha[0], (real)scaling->alpha[1]};                      \
    const real beta[2] = {(real)scaling->beta[0], (real)scaling->beta[1]};                         \
    const real sign = scaling->conjugate ? -1 : 1;                                                 \
    INDEPENDENT                                                                                    \
    for (int64_t i = 0; i < count; i++) {                                                          \
      const real x = in[2 * i];                                                                    \
      const real y = in[2 * i + 1] * sign;                                                         \
      real new_x = PRODUCT(alpha[0], alpha[1], x, -y);                                             \
      real new_y = PRODUCT(alpha[0], alpha[1], y, x);                                              \
      if (accumulate) {                                                                            \
        const real old_x = out[2 * i];                                                             \
        const real old_y = out[2 * i + 1];                                                         \
        new_x += PRODUCT(beta[0], beta[1], old_x, -old_y);                                         \
        new_y += PRODUCT(beta[0], beta[1], old_y, old_x);                                          \
      }                                                                                            \
      out[2 * i] = new_x;                                                                          \
      out[2 * i + 1] = new_y;                                                                      \
    }                                                                                              \
  }

DEFINE_SCALE_REAL(scale_float16_bits, uint16_t, float, rett_widen_float16, rett_round_float16)
DEFINE_SCALE_REAL(scale_bfloat16, uint16_t, float, rett_widen_bfloat16, rett_round_bfloat16)
DEFINE_SCALE_REAL(scale_float32, float, float, SAME, SAME)
DEFINE_SCALE_REAL(scale_float64, double, double, SAME, SAME)
DEFINE_SCALE_COMPLEX(scale_complex64, float)
DEFINE_SCALE_COMPLEX(scale_complex128, double)

RETT_ALWAYS_INLINE void scale_float16(uint16_t *out, const uint16_t *in, int64_t count,
                                      const rett_scaling *scaling, bool accumulate) {
#ifdef CONVERTS_FLOAT16
  enum { FLOATS = VECTOR_BYTES / sizeof(float) };
  for (; count >= FLOATS; count -= FLOATS, in += FLOATS, out += FLOATS) {
    float values[FLOATS];
    float results[FLOATS];
    store_vector(values, load_float16s(in));
    if (accumulate)
      store_vector(results, load_float16s(out));
    scale_float32(results, values, FLOATS, scaling, accumulate);
    store_float16s(out, load_vector(results));
  }
#endif
  scale_float16_bits(out, in, count, scaling, accumulate);
}

RETT_ALWAYS_INLINE void scale_row(void *out, const void *in, int64_t bytes,
                                  const rett_scaling *scaling, bool accumulate) {
  switch (scaling->type) {
  case RETT_FLOAT16:
    scale_float16(out, in, bytes >> 1, scaling, accumulate);
    break;
  case RETT_BFLOAT16:
    scale_bfloat16(out, in, bytes >> 1, scaling, accumulate);
    break;
  case RETT_FLOAT32:
    scale_float32(out, in, bytes >> 2, scaling, accumulate);
    break;
  case RETT_FLOAT64:
    scale_float64(out, in, bytes >> 3, scaling, accumulate);
    break;
  case RETT_COMPLEX64:
    scale_complex64(out, in, bytes >> 3, scaling, accumulate);
    break;
  default:
    scale_complex128(out, in, bytes >> 4, scaling, accumulate);
  }
}

static void scale_rows(rett_context *context, const rett_rows *span) {
  const rett_rows rows = *span;
  const rett_scaling scaling = *context->scaling;
  const int64_t *offsets = context->tables[RETT_ROWS_OUT];
  const int64_t pitch = context->plan->row_bytes;
  for (int64_t row = rows.first; row < rows.end; row++) {
    rett_fetch_burst(&context->fetch, rows.bytes);
    if (scaling.accumulate)
      scale_row(rows.out + offsets[row], rows.buffer + row * pitch, rows.bytes, &scaling, true);
    else
      scale_row(rows.out + offsets[row], rows.buffer + row * pitch, rows.bytes, &scaling, false);
  }
}

static void scale_buffer(rett_context *context, char *buffer) {
  const rett_scaling scaling = *context->scaling;
  scale_row(buffer, buffer, context->plan->tile_bytes, &scaling, false);
}

#endif
