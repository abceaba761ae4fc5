/* The arithmetic that plans and kernels rest on. */
#include "tests/planner/planner.h"

#include "kernels/scaling.h"
#include "planner/split.h"

#include <math.h>

static bool divides_exactly(int64_t number, int64_t by) {
  const rett_divisor divisor = rett_divisor_of(by);
  const uint32_t high = (uint32_t)((uint64_t)number * divisor.magic >> 32);
  return number > INT32_MAX || (high + (uint32_t)number) >> divisor.shift == number / by;
}

START_TEST(divisors_are_exact_for_31_bits) {
  uint64_t state = 2;
  for (int i = 0; i < 100000; i++) {
    const int64_t by = random_between(&state, 1, INT32_MAX >> (i % 31));
    const int64_t multiple = random_between(&state, 1, INT32_MAX / by) * by;
    if (!divides_exactly(multiple, by) || !divides_exactly(multiple - 1, by) ||
        !divides_exactly(INT32_MAX, by))
      ck_abort_msg("dividing by %lld near %lld", (long long)by, (long long)multiple);
  }
}
END_TEST

START_TEST(pieces_are_even_and_aligned) {
  ck_assert_int_eq(rett_piece_length(50, 64, 4, 64), 50);
  ck_assert_int_eq(rett_piece_length(96, 64, 4, 64), 48);
  ck_assert_int_eq(rett_piece_length(1000, 57, 4, 32), 56);
  ck_assert_int_eq(rett_piece_length(1000, 3, 20, 32), 3);
}
END_TEST

/* Every number survives the round trip, and the midpoint to the next goes to the even one. */
static void check_rounding(float (*widen)(uint32_t), uint32_t (*narrow)(float), uint32_t infinity) {
  for (uint32_t bits = 0; bits + 1 < infinity; bits++) {
    const float value = widen(bits), middle = value + (widen(bits + 1) - value) / 2;
    if (narrow(value) != bits || narrow(-value) != (bits | 0x8000) ||
        narrow(middle) != bits + bits % 2 || narrow(nextafterf(middle, 0)) != bits ||
        narrow(nextafterf(middle, INFINITY)) != bits + 1)
      ck_abort_msg("rounding near 0x%04x", bits);
  }
  ck_assert_uint_eq(narrow(INFINITY), infinity);
  ck_assert_float_infinite(widen(infinity));
  ck_assert_float_nan(widen(narrow(NAN)));
}

START_TEST(halves_round_to_nearest_even) {
  check_rounding(rett_widen_float16, rett_round_float16, 0x7c00);
  ck_assert_float_eq(rett_widen_float16(0x3c00), 1);
  ck_assert_float_eq(rett_widen_float16(1), 0x1p-24F);
  ck_assert_uint_eq(rett_round_float16(65520), 0x7c00);
  check_rounding(rett_widen_bfloat16, rett_round_bfloat16, 0x7f80);
  ck_assert_float_eq(rett_widen_bfloat16(0x3f80), 1);
}
END_TEST

TCase *number_tests(void) {
  TCase *tests = tcase_create("numbers");
  tcase_add_test(tests, divisors_are_exact_for_31_bits);
  tcase_add_test(tests, pieces_are_even_and_aligned);
  tcase_add_test(tests, halves_round_to_nearest_even);
  return tests;
}
