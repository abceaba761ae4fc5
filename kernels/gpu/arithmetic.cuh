/* alpha * op(in) + beta * out on the numbers in a unit or a vector. */
#ifndef RETT_KERNELS_GPU_ARITHMETIC_CUH
#define RETT_KERNELS_GPU_ARITHMETIC_CUH

#include "kernels/gpu/access.cuh"

namespace rett {

/* A format reads part `index` of a unit or vector as a real, and writes all of its parts at once.
 */
template <bool Brain> struct Half {
  using Real = float;
  static constexpr int bytes = 2;

  template <int Bytes> static RETT_INLINE Real read(const Bits<Bytes> &bits, int index) {
    const auto half = static_cast<uint16_t>(part<bytes>(bits, index).word[0]);
    return Brain ? rett_widen_bfloat16(half) : widen_float16(half);
  }

  template <int Count> static RETT_INLINE Bits<Count * bytes> write(const Real (&values)[Count]) {
    Bits<Count * bytes> bits;
    RETT_UNROLL
    for (int i = 0; i < Count; i += 2) {
      const Real low = values[i], high = values[(i + 1) % Count];
      bits.word[i / 2] = Brain ? round_bfloat16(low, high) : round_float16(low, high);
    }
    return bits;
  }
};

template <class Type> struct Native {
  using Real = Type;
  static constexpr int bytes = sizeof(Type);

  template <int Bytes> static RETT_INLINE Real read(const Bits<Bytes> &bits, int index) {
    return bit_cast<Real>(part<bytes>(bits, index));
  }

  template <int Count> static RETT_INLINE Bits<Count * bytes> write(const Real (&values)[Count]) {
    return bit_cast<Bits<Count * bytes>>(values);
  }
};

/* Adds scalar * op(numbers) to the sums. Its tests are the same in every thread, and are made once
 * for all the numbers. */
template <class Format, bool Complex, int Bytes>
RETT_INLINE void add_products(typename Format::Real (&sums)[Bytes / Format::bytes],
                              const double (&scalar)[2], const Bits<Bytes> &numbers,
                              bool conjugate) {
  using Real = typename Format::Real;
  constexpr int count = Bytes / Format::bytes;
  const Real real = static_cast<Real>(scalar[0]), imag = static_cast<Real>(scalar[1]);
  const Real sign = conjugate ? -1 : 1;
  RETT_UNROLL
  for (int i = 0; i < count; i++)
    sums[i] += (Complex && i % 2 ? sign * real : real) * Format::read(numbers, i);
  if (Complex && imag != 0) {
    RETT_UNROLL
    for (int i = 0; i < count; i++)
      sums[i] += (i % 2 ? imag : -sign * imag) * Format::read(numbers, (i ^ 1) % count);
  }
}

template <class Format, bool Complex, int Widest, int Bytes>
RETT_INLINE Bits<Bytes> combine_as(const rett_scaling &scaling, const Bits<Bytes> &in,
                                   const Bits<Bytes> &out) {
  if constexpr (Format::bytes * (Complex ? 2 : 1) <= Widest) {
    const bool uses_input = scaling.alpha[0] != 0 || scaling.alpha[1] != 0;
    typename Format::Real sums[Bytes / Format::bytes];
    RETT_UNROLL
    for (auto &sum : sums)
      sum = uses_input ? -0.0F : 0.0F; /* minus zero keeps the sign of any zero added to it */
    if (uses_input)
      add_products<Format, Complex>(sums, scaling.alpha, in, scaling.conjugate);
    if (scaling.accumulate)
      add_products<Format, Complex>(sums, scaling.beta, out, false);
    return Format::write(sums);
  } else {
    return {};
  }
}

template <int Widest, int Bytes>
RETT_INLINE Bits<Bytes> combine_complex(const rett_scaling &scaling, const Bits<Bytes> &in,
                                        const Bits<Bytes> &out) {
  return Widest >= 16 && scaling.type == RETT_COMPLEX128
             ? combine_as<Native<double>, true, Widest>(scaling, in, out)
             : combine_as<Native<float>, true, Widest>(scaling, in, out);
}

/* Types of more than `Widest` bytes never reach the kernel, so they get no code. */
template <int Widest, int Bytes>
RETT_INLINE Bits<Bytes> combine(const rett_scaling &scaling, const Bits<Bytes> &in,
                                const Bits<Bytes> &out) {

  if (Widest >= 8 && scaling.type >= RETT_COMPLEX64)
    return combine_complex<Widest>(scaling, in, out);
  if (Widest >= 8 && scaling.type == RETT_FLOAT64)
    return combine_as<Native<double>, false, Widest>(scaling, in, out);
  if (Widest >= 4 && scaling.type == RETT_FLOAT32)
    return combine_as<Native<float>, false, Widest>(scaling, in, out);

  if (scaling.type == RETT_FLOAT16)
    return combine_as<Half<false>, false, Widest>(scaling, in, out);
  return combine_as<Half<true>, false, Widest>(scaling, in, out);
}

} // namespace rett

#endif
