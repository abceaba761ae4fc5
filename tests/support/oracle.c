#include "tests/support/oracle.h"

#include "tests/support/random.h"

#include <math.h>
#include <string.h>

static const struct {
  int real_bytes, components;
  int fraction_bits, bias; /* of the 16-bit formats */
} types[] = {[LIBRETT_BYTES] = {1, 1, 0, 0},      [LIBRETT_FLOAT16] = {2, 1, 10, 15},
             [LIBRETT_BFLOAT16] = {2, 1, 7, 127}, [LIBRETT_FLOAT32] = {4, 1, 0, 0},
             [LIBRETT_FLOAT64] = {8, 1, 0, 0},    [LIBRETT_COMPLEX64] = {4, 2, 0, 0},
             [LIBRETT_COMPLEX128] = {8, 2, 0, 0}};

int oracle_real_bytes(librettType type) {
  return types[type].real_bytes;
}

/* ---- Numbers ---- */

static double decode_16_bits(uint16_t bits, int fraction_bits, int bias) {
  const int exponent = (bits & 0x7fff) >> fraction_bits;
  const int fraction = bits & ((1 << fraction_bits) - 1);
  double magnitude = ldexp(fraction, 1 - bias - fraction_bits);
  if (exponent == 2 * bias + 1)
    magnitude = fraction ? NAN : INFINITY;
  else if (exponent > 0)
    magnitude = ldexp(fraction + (1 << fraction_bits), exponent - bias - fraction_bits);
  return bits >> 15 ? -magnitude : magnitude;
}

static uint16_t encode_16_bits(double value, int fraction_bits, int bias) {
  const double infinity = (2 * bias + 1) << fraction_bits;
  double bits = isnan(value) ? 0x7fff : infinity;
  if (isfinite(value)) {
    const int exponent = (int)fmax(logb(value), 1 - bias);
    const double significand = nearbyint(ldexp(fabs(value), fraction_bits - exponent));
    bits = fmin(significand + ((exponent + bias - 1) << fraction_bits), infinity);
  }
  return (uint16_t)((signbit(value) ? 0x8000 : 0) | (int)bits);
}

typedef union {
  uint16_t half;
  float single;
  double wide;
} real_bits;

static double load_real(librettType type, const char *from) {
  real_bits bits = {.wide = 0};
  memcpy(&bits, from, types[type].real_bytes);
  if (types[type].real_bytes == 2)
    return decode_16_bits(bits.half, types[type].fraction_bits, types[type].bias);
  return types[type].real_bytes == 4 ? bits.single : bits.wide;
}

static void store_real(librettType type, char *to, double value) {
  real_bits bits = {.wide = value};
  if (types[type].real_bytes == 2)
    bits.half = encode_16_bits(value, types[type].fraction_bits, types[type].bias);
  else if (types[type].real_bytes == 4)
    bits.single = (float)value;
  memcpy(to, &bits, types[type].real_bytes);
}

static librettScalar load(librettType type, const char *from) {
  const bool has_imag = types[type].components == 2;
  return (librettScalar){load_real(type, from),
                         has_imag ? load_real(type, from + types[type].real_bytes) : 0};
}

/* A zero factor drops its term, so that it hides infinities and NaNs. */
static librettScalar times(librettScalar factor, librettScalar z) {
  if (factor.imag != 0)
    return (librettScalar){factor.real * z.real - factor.imag * z.imag,
                           factor.real * z.imag + factor.imag * z.real};
  if (factor.real != 0)
    return (librettScalar){factor.real * z.real, factor.real * z.imag};
  return (librettScalar){0, 0};
}

static bool is_zero(const librettScalar *scalar) {
  return !scalar || (scalar->real == 0 && scalar->imag == 0);
}

static void scale(const librettProblem *problem, const char *in, char *out,
                  const librettScalar *alpha, const librettScalar *beta) {
  const librettType type = problem->type;
  librettScalar z = load(type, in);
  if (problem->conjugate)
    z.imag = -z.imag;
  if (alpha)
    z = times(*alpha, z);
  if (!is_zero(beta)) {
    const librettScalar kept = times(*beta, load(type, out));
    z = (librettScalar){z.real + kept.real, z.imag + kept.imag};
  }
  store_real(type, out, z.real);
  if (types[type].components == 2)
    store_real(type, out + types[type].real_bytes, z.imag);
}

void oracle_fill(librettType type, void *data, size_t bytes, uint64_t seed) {
  char *to = data;
  if (type == LIBRETT_BYTES) {
    for (size_t at = 0; at < bytes; at += sizeof(uint64_t)) {
      const uint64_t bits = random_next(&seed);
      memcpy(to + at, &bits, bytes - at < sizeof bits ? bytes - at : sizeof bits);
    }
    return;
  }
  const size_t step = types[type].real_bytes;
  for (size_t at = 0; at + step <= bytes; at += step) {
    const int odd = 2 * (int)(random_next(&seed) & 0xff) - 0xff; /* never a zero, of either sign */
    store_real(type, to + at, odd / 4.0);
  }
}

/* ---- Layout ---- */

static void strides_in_bytes(const librettProblem *problem, const int64_t *extents,
                             const int64_t *given, int64_t element_bytes, int64_t *strides) {
  int64_t dense = element_bytes;
  for (int i = 0; i < problem->rank; i++) {
    const int axis = problem->order == LIBRETT_ROW_MAJOR ? problem->rank - 1 - i : i;
    strides[axis] = given ? given[axis] * element_bytes : dense;
    dense *= extents[axis];
  }
}

oracle_layout oracle_layout_of(const librettProblem *problem) {
  oracle_layout layout = {.rank = problem->rank, .elements = 1};
  layout.element_bytes = problem->elementSize
                             ? (int64_t)problem->elementSize
                             : types[problem->type].real_bytes * types[problem->type].components;
  int64_t in[LIBRETT_MAX_RANK];
  strides_in_bytes(problem, problem->extents, problem->inputStrides, layout.element_bytes, in);
  for (int i = 0; i < problem->rank; i++) {
    const int source = problem->permutation ? problem->permutation[i] : i;
    layout.extents[i] = problem->extents[source];
    layout.in[i] = in[source];
    layout.elements *= layout.extents[i];
  }
  strides_in_bytes(problem, layout.extents, problem->outputStrides, layout.element_bytes,
                   layout.out);
  return layout;
}

oracle_span oracle_span_of(const oracle_layout *layout, const int64_t *strides) {
  if (layout->elements == 0)
    return (oracle_span){0, 0};
  oracle_span span = {0, layout->element_bytes};
  for (int i = 0; i < layout->rank; i++) {
    const int64_t reach = (layout->extents[i] - 1) * strides[i];
    span.origin += reach < 0 ? -reach : 0;
    span.bytes += reach < 0 ? -reach : reach;
  }
  return span;
}

/* ---- The transpose ---- */

bool oracle_is_plain(const librettProblem *problem, const librettScalar *alpha,
                     const librettScalar *beta) {
  return (!alpha || (alpha->real == 1 && alpha->imag == 0)) && is_zero(beta) &&
         !(problem->conjugate && types[problem->type].components == 2);
}

void oracle_transpose(const librettProblem *problem, const void *input, void *output,
                      const librettScalar *alpha, const librettScalar *beta) {
  const oracle_layout layout = oracle_layout_of(problem);
  const bool plain = oracle_is_plain(problem, alpha, beta);
  int64_t index[LIBRETT_MAX_RANK] = {0};
  for (int64_t element = 0; element < layout.elements; element++) {
    int64_t in = 0;
    int64_t out = 0;
    for (int i = 0; i < layout.rank; i++) {
      in += index[i] * layout.in[i];
      out += index[i] * layout.out[i];
    }
    if (plain)
      memcpy((char *)output + out, (const char *)input + in, layout.element_bytes);
    else
      scale(problem, (const char *)input + in, (char *)output + out, alpha, beta);
    for (int i = 0; i < layout.rank && ++index[i] == layout.extents[i]; i++)
      index[i] = 0;
  }
}
