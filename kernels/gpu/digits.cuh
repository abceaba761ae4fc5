/* From an index to offsets in both tensors. */
#ifndef RETT_KERNELS_GPU_DIGITS_CUH
#define RETT_KERNELS_GPU_DIGITS_CUH

#include "kernels/gpu/access.cuh"

#include <type_traits>

namespace rett {

struct Thread {
  uint32_t block, index;
  char *shared;
};

RETT_INLINE uint32_t divide(uint32_t number, const rett_divisor &divisor) {
  return (multiply_high(number, divisor.magic) + number) >> divisor.shift;
}

RETT_INLINE uint32_t divide(uint32_t number, const rett_digit &digit) {
  return divide(number, digit.divisor);
}

RETT_INLINE uint64_t divide(uint64_t number, const rett_digit &digit) {
  if ((number | digit.extent) <= INT32_MAX)
    return divide(static_cast<uint32_t>(number), digit.divisor);
  return number / digit.extent;
}

template <class Index, class Offset = int64_t> struct Place {
  Index rest; /* what the digits so far have left of the index */
  Offset in = 0, out = 0;

  /* Uses up one digit, and returns its value. */
  RETT_INLINE Index take(const rett_digit &digit) {
    const Index quotient = divide(rest, digit);
    const Index value = rest - quotient * static_cast<Index>(digit.extent);
    rest = quotient;
    advance(value, digit);
    return value;
  }

  RETT_INLINE void advance(Index steps, const rett_digit &digit) {
    using Wrapping = std::make_unsigned_t<Offset>;
    in += static_cast<Offset>(steps * static_cast<Wrapping>(digit.in));
    out += static_cast<Offset>(steps * static_cast<Wrapping>(digit.out));
  }
};

/* Resolves several indices together, so that each digit is fetched once. */
template <class Index, class Offset, int Count>
RETT_INLINE void locate(Place<Index, Offset> (&places)[Count], const rett_digit *digits,
                        rett_digit_list list) {
  const int last = list.first + list.count - 1;
  RETT_KEEP_LOOP
  for (int digit = list.first; digit < last; digit++) {
    RETT_UNROLL
    for (int i = 0; i < Count; i++)
      places[i].take(digits[digit]);
  }
  RETT_UNROLL
  for (int i = 0; i < Count; i++)
    places[i].advance(places[i].rest, digits[last]);
}

/* Only a list of one digit, which divides nothing, may be given an index of 2^31 or more. */
RETT_INLINE Place<uint64_t> locate(uint64_t index, const rett_digit *digits, rett_digit_list list) {
  const int last = list.first + list.count - 1;
  Place<uint32_t> low = {static_cast<uint32_t>(index)};
  RETT_KEEP_LOOP
  for (int digit = list.first; digit < last; digit++)
    low.take(digits[digit]);
  Place<uint64_t> place = {(index & ~uint64_t{UINT32_MAX}) | low.rest, low.in, low.out};
  place.advance(place.rest, digits[last]);
  return place;
}

} // namespace rett

#endif
