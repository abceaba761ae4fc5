#include "kernels/host/kernels.h"
#include "kernels/scaling.h"

#include <string.h>

static float widen(const char *from, int type) {
  uint16_t half;
  float single;
  if (type >= RETT_FLOAT32) {
    memcpy(&single, from, sizeof single);
    return single;
  }
  memcpy(&half, from, sizeof half);
  return type == RETT_FLOAT16 ? rett_widen_float16(half) : rett_widen_bfloat16(half);
}

static void scale_single(char *out, const char *in, const rett_scaling *s) {
  const int parts = s->type == RETT_COMPLEX64 ? 2 : 1;
  float x[2] = {0, 0};
  float y[2] = {0, 0};
  for (size_t i = 0; i < (size_t)parts; i++) {
    x[i] = widen(in + 4 * i, s->type);
    y[i] = s->accumulate ? widen(out + 4 * i, s->type) : 0;
  }
  x[1] = s->conjugate ? -x[1] : x[1];
  for (size_t i = 0; i < (size_t)parts; i++) {
    float r = RETT_PRODUCT((float)s->alpha[0], (float)s->alpha[1], x[i], i ? x[0] : -x[1]);
    if (s->accumulate)
      r += RETT_PRODUCT((float)s->beta[0], (float)s->beta[1], y[i], i ? y[0] : -y[1]);
    const uint16_t half = s->type == RETT_FLOAT16 ? rett_round_float16(r) : rett_round_bfloat16(r);
    if (s->type >= RETT_FLOAT32)
      memcpy(out + 4 * i, &r, sizeof r);
    else
      memcpy(out, &half, sizeof half);
  }
}

static void scale_double(char *out, const char *in, const rett_scaling *s) {
  const size_t bytes = (size_t)rett_type_bytes(s->type);
  double x[2] = {0, 0};
  double y[2] = {0, 0};
  double r[2];
  memcpy(x, in, bytes);
  if (s->accumulate)
    memcpy(y, out, bytes);
  x[1] = s->conjugate ? -x[1] : x[1];
  for (int i = 0; i < 2; i++) {
    r[i] = RETT_PRODUCT(s->alpha[0], s->alpha[1], x[i], i ? x[0] : -x[1]);
    if (s->accumulate)
      r[i] += RETT_PRODUCT(s->beta[0], s->beta[1], y[i], i ? y[0] : -y[1]);
  }
  memcpy(out, r, bytes);
}

void rett_host_store(char *out, const char *in, int64_t bytes, const rett_scaling *scaling) {
  if (scaling->type == RETT_BYTES) {
    memcpy(out, in, (size_t)bytes);
    return;
  }
  const bool wide = rett_type_alignment(scaling->type) == sizeof(double);
  for (int64_t at = 0; at < bytes; at += rett_type_bytes(scaling->type))
    (wide ? scale_double : scale_single)(out + at, in + at, scaling);
}
