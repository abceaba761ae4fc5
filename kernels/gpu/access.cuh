/* Units and vectors in registers, and their loads and stores. */
#ifndef RETT_KERNELS_GPU_ACCESS_CUH
#define RETT_KERNELS_GPU_ACCESS_CUH

#include "kernels/gpu/arguments.h"
#include "kernels/gpu/vendor.cuh"

namespace rett {

template <class To, class From> RETT_INLINE To bit_cast(const From &from) {
  static_assert(sizeof(To) == sizeof(From), "the same bits");
  To to;
  __builtin_memcpy(&to, &from, sizeof to);
  return to;
}

template <class Number> RETT_INLINE Number least(Number a, Number b) {
  return a < b ? a : b;
}

template <int Bytes> RETT_INLINE Bits<Bytes> load(const char *address) {
  using Half = uint16_t __attribute__((may_alias));
  if constexpr (Bytes == 1)
    return {{static_cast<uint8_t>(*address)}};
  else if constexpr (Bytes == 2)
    return {{*reinterpret_cast<const Half *>(address)}};
  else
    return *reinterpret_cast<const Bits<Bytes> *>(address);
}

template <int Bytes> RETT_INLINE void store(char *address, const Bits<Bytes> &value) {
  using Half = uint16_t __attribute__((may_alias));
  if constexpr (Bytes == 1)
    *address = static_cast<char>(value.word[0]);
  else if constexpr (Bytes == 2)
    *reinterpret_cast<Half *>(address) = static_cast<uint16_t>(value.word[0]);
  else
    *reinterpret_cast<Bits<Bytes> *>(address) = value;
}

/* Part `index` of a value. One narrower than a word has other parts above it. */
template <int Part, int Whole> RETT_INLINE Bits<Part> part(const Bits<Whole> &whole, int index) {
  Bits<Part> result;
  RETT_UNROLL
  for (int i = 0; i < Bits<Part>::count; i++)
    result.word[i] = whole.word[index * Part / 4 + i] >> (index * Part % 4 * 8);
  return result;
}

/* Fills a part that is still zero. */
template <int Part, int Whole>
RETT_INLINE void set_part(Bits<Whole> &whole, int index, const Bits<Part> &value) {
  RETT_UNROLL
  for (int i = 0; i < Bits<Part>::count; i++) {
    uint32_t &word = whole.word[index * Part / 4 + i];
    word = Part < 4 ? word | value.word[i] << (index * Part % 4 * 8) : value.word[i];
  }
}

/* The first `count` parts from addresses `step` apart, and zeros after them. */
template <int Part, int Whole>
RETT_INLINE Bits<Whole> load_parts(const char *address, int64_t step, int count) {
  Bits<Whole> whole = {};
  RETT_UNROLL
  for (int i = 0; i < Whole / Part; i++)
    if (i < count)
      set_part(whole, i, load<Part>(address + i * step));
  return whole;
}

RETT_INLINE uint32_t misalignment(const char *address, uint32_t alignment) {
  return static_cast<uint32_t>(reinterpret_cast<uintptr_t>(address)) & (alignment - 1);
}

/* The vector that starts `shift` (below 16) bytes into two neighbouring ones. Registers cannot be
 * indexed, so whole words move by selection. */
RETT_INLINE Vector realign(const Vector &low, const Vector &high, uint32_t shift) {
  uint32_t word[8];
  RETT_UNROLL
  for (int i = 0; i < 4; i++) {
    word[i] = low.word[i];
    word[4 + i] = high.word[i];
  }
  RETT_UNROLL
  for (int i = 0; i < 6; i++)
    word[i] = (shift & 8) ? word[i + 2] : word[i];
  RETT_UNROLL
  for (int i = 0; i < 5; i++)
    word[i] = (shift & 4) ? word[i + 1] : word[i];
  Vector result;
  RETT_UNROLL
  for (int i = 0; i < 4; i++)
    result.word[i] = funnel(word[i], word[i + 1], (shift & 3) * 8);
  return result;
}

/* Exchanges the words that are `Apart` from each other, if asked to. */
template <int Apart> RETT_INLINE Vector exchange_words(const Vector &vector, bool exchange) {
  Vector result;
  RETT_UNROLL
  for (int i = 0; i < 4; i++) {
    /* Choosing between the words in place would put the vector in scratch memory on AMD. */
    const uint32_t own = vector.word[i], other = vector.word[i ^ Apart];
    result.word[i] = exchange ? other : own;
  }
  return result;
}

template <int Bytes> struct Size { static constexpr int bytes = Bytes; };

/* Calls visit(Size, index) for the aligned pieces that make up bytes [from, to) of a vector. The
 * limits may lie outside it, and are multiples of `Grain`. */
template <int Grain, class Visit> RETT_INLINE void for_pieces(int from, int to, Visit visit) {
  const uint32_t wanted = ((1U << least<int>(to, RETT_VECTOR)) - 1) & ~0U << (from > 0 ? from : 0);
  const uint32_t halves = wanted & wanted >> 1 & 0x5555;
  const uint32_t words = halves & halves >> 2 & 0x1111;
  const auto visit_starts = [&](auto size, uint32_t starts) {
    constexpr int bytes = decltype(size)::bytes;
    if (starts != 0) {
      RETT_UNROLL
      for (int index = 0; index < RETT_VECTOR / bytes; index++)
        if (starts >> (index * bytes) & 1)
          visit(size, index);
    }
  };
  visit_starts(Size<4>{}, words);
  visit_starts(Size<2>{}, halves & ~(words * 5));
  if constexpr (Grain == 1)
    visit_starts(Size<1>{}, wanted & ~(halves * 3));
}

} // namespace rett

#endif
