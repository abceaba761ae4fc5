/* Types, scalars and conjugation. A side whose scalar is zero always holds NaNs. */
#include "tests/conformance/conformance.h"

#include "tests/support/oracle.h"

#include <math.h>
enum { TYPES = LIBRETT_COMPLEX128, SHAPES = 2 };

static const struct {
  librettScalar alpha, beta;
  bool conjugate;
} scalings[] = {{{1, 0}, {0, 0}, false},     {{1, 0}, {0, 0}, true},
                {{-2.5, 0}, {0, 0}, false},  {{1, 0}, {1, 0}, false},
                {{0, 0}, {0, 0}, false},     {{0, 0}, {0.75, -1}, false},
                {{0.5, 1.25}, {0, 0}, true}, {{2.875, -1}, {-0.375, 2}, true}};

static test_case nth_scaling(const test_target *target, int64_t index) {
  (void)target;
  test_case c =
      index % SHAPES ? case_from_text(0, "33,5,18", "2,1,0") : case_from_text(0, "67,3,4", "0,2,1");
  c.type = (librettType)(1 + index / SHAPES % TYPES);
  const int64_t scaling = index / SHAPES / TYPES;
  c.has_alpha = c.has_beta = true;
  c.alpha = scalings[scaling].alpha;
  c.beta = scalings[scaling].beta;
  c.conjugate = scalings[scaling].conjugate;
  if (c.type < LIBRETT_COMPLEX64)
    c.alpha.imag = c.beta.imag = 0;
  c.in_offset = oracle_real_bytes(c.type) * (int)(scaling % 2); /* splits a complex number */
  c.out_offset = oracle_real_bytes(c.type) * (int)(scaling % 3);
  return c;
}

START_TEST(each_type_and_kind_of_scalar) {
  verify_cases(target_enter(_i), SHAPES * TYPES * COUNT(scalings), nth_scaling);
}

static test_case nth_random_scaling(const test_target *target, int64_t index) {
  uint64_t state = random_state(index) + 1;
  const int features = CASE_SCALING | (index % 2 ? CASE_VIEWS : CASE_OFFSETS);
  return case_random(&state, target->random_bytes / 2, features);
}

START_TEST(random_scalings) {
  const test_target *target = target_enter(_i);
  verify_cases(target, target->random_cases / 4, nth_random_scaling);
}

/* Runs out = alpha * op(in) + beta * out on host arrays, and leaves the result in `out`. */
static void run_on_values(const test_target *target, librettProblem problem, const void *in,
                          void *out, size_t bytes, librettScalar alpha, librettScalar beta) {
  problem.backend = target->backend;
  memory_block input = memory_allocate(target->memory, bytes);
  memory_block output = memory_allocate(target->memory, bytes);
  ck_assert_pstr_eq(memory_copy(input.kind, input.data, in, bytes), NULL);
  ck_assert_pstr_eq(memory_copy(output.kind, output.data, out, bytes), NULL);
  assert_success(
      librettTranspose(&problem, input.data, output.data, &alpha, &beta, memory_stream()));
  ck_assert_pstr_eq(memory_copy(output.kind, out, output.data, bytes), NULL);
  memory_free(&input);
  memory_free(&output);
}

START_TEST(a_known_complex_answer) {
  const librettProblem problem = {.type = LIBRETT_COMPLEX128, .conjugate = 1};
  const double in[2] = {3, 4};
  double out[2] = {5, 6};
  run_on_values(target_enter(_i), problem, in, out, sizeof in, (librettScalar){1, 2},
                (librettScalar){0, 1});
  ck_assert_double_eq(out[0], 5); /* (1 + 2i)(3 - 4i) + i(5 + 6i) */
  ck_assert_double_eq(out[1], 7);
}

START_TEST(doubles_are_scaled_in_double) {
  const librettProblem problem = {.type = LIBRETT_FLOAT64};
  const double in = 1e200 / 3;
  double out = 0;
  run_on_values(target_enter(_i), problem, &in, &out, sizeof in, (librettScalar){0.1, 0},
                (librettScalar){0, 0});
  ck_assert(out == 0.1 * in);
}

START_TEST(a_real_scalar_keeps_infinities) {
  const librettProblem problem = {.type = LIBRETT_COMPLEX64, .conjugate = 1};
  const float in[2] = {INFINITY, 3};
  float out[2] = {NAN, NAN};
  run_on_values(target_enter(_i), problem, in, out, sizeof in, (librettScalar){2, 0},
                (librettScalar){0, 0});
  ck_assert(out[0] == INFINITY);
  ck_assert_float_eq(out[1], -6);
}

enum { HALVES = 1 << 16 };

/* Covers subnormals, ties, overflow to infinity and NaNs, of which only the payload may differ. */
static void assert_every_value(const test_target *target, librettType type, uint16_t infinity) {
  static uint16_t in[HALVES];
  static uint16_t out[HALVES];
  static uint16_t wanted[HALVES];
  for (int bits = 0; bits < HALVES; bits++)
    in[bits] = (uint16_t)bits;
  const librettProblem problem = {.rank = 2,
                                  .extents = (const int64_t[]){256, 256},
                                  .permutation = (const int[]){1, 0},
                                  .type = type};
  const librettScalar alpha = {-1.5, 0};
  oracle_transpose(&problem, in, wanted, &alpha, NULL);
  run_on_values(target, problem, in, out, sizeof in, alpha, (librettScalar){0, 0});
  int at = 0;
  while (at < HALVES && (out[at] == wanted[at] ||
                         ((out[at] & 0x7fff) > infinity && (wanted[at] & 0x7fff) > infinity)))
    at++;
  if (at < HALVES)
    ck_abort_msg("type %d: -1.5 times %04x gave %04x, not %04x", type, at / 256 + at % 256 * 256,
                 out[at], wanted[at]);
}

START_TEST(every_16_bit_value_rounds_to_nearest_even) {
  const test_target *target = target_enter(_i);
  assert_every_value(target, LIBRETT_FLOAT16, 0x7c00);
  assert_every_value(target, LIBRETT_BFLOAT16, 0x7f80);
}

void add_scaling_tests(Suite *suite) {
  TCase *group = tcase_create("scaling");
  target_add_test(group, a_known_complex_answer);
  target_add_test(group, doubles_are_scaled_in_double);
  target_add_test(group, a_real_scalar_keeps_infinities);
  target_add_test(group, every_16_bit_value_rounds_to_nearest_even);
  target_add_test(group, each_type_and_kind_of_scalar);
  target_add_test(group, random_scalings);
  suite_add_tcase(suite, group);
}
