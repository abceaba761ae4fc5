/* alpha * op(in) + beta * out on the numbers in a unit or a vector. */
#ifndef RETT_KERNELS_GPU_ARITHMETIC_CUH
#define RETT_KERNELS_GPU_ARITHMETIC_CUH

#include "kernels/gpu/access.cuh"

namespace rett {

struct Float16 {
  using Real = float;
  static constexpr int bytes = 2;
  static RETT_INLINE Real read(const Bits<2> &bits) {
    return widen_float16(bits.word[0]);
  }
  static RETT_INLINE Bits<2> write(Real value) {
    return {{round_float16(value)}};
  }
};

struct BFloat16 {
  using Real = float;
  static constexpr int bytes = 2;
  static RETT_INLINE Real read(const Bits<2> &bits) {
    return rett_widen_bfloat16(bits.word[0]);
  }
  static RETT_INLINE Bits<2> write(Real value) {
    return {{rett_round_bfloat16(value)}};
  }
};

template <class Type> struct Native {
  using Real = Type;
  static constexpr int bytes = sizeof(Type);
  static RETT_INLINE Real read(const Bits<bytes> &bits) {
    Real value;
    __builtin_memcpy(&value, bits.word, bytes);
    return value;
  }
  static RETT_INLINE Bits<bytes> write(Real value) {
    Bits<bytes> bits;
    __builtin_memcpy(bits.word, &value, bytes);
    return bits;
  }
};

/* Component `index` of scalar * z, where z is the number that the component belongs to. */
template <class Format, bool Complex, int Bytes>
RETT_INLINE typename Format::Real product(const double (&scalar)[2], const Bits<Bytes> &numbers,
                                          int index, bool conjugate) {
  using Real = typename Format::Real;
  const Real factor = static_cast<Real>(scalar[0]);
  if constexpr (Complex) {
    const Real real = Format::read(part<Format::bytes>(numbers, index & ~1));
    const Real stored = Format::read(part<Format::bytes>(numbers, index | 1));
    const Real imag = conjugate ? -stored : stored;
    const Real turn = static_cast<Real>(scalar[1]);
    return (index & 1) ? RETT_PRODUCT(factor, turn, imag, real)
                       : RETT_PRODUCT(factor, turn, real, -imag);
  } else {
    return RETT_PRODUCT(factor, Real{0}, Format::read(part<Format::bytes>(numbers, index)),
                        Real{0});
  }
}

template <class Format, bool Complex, int Widest, int Bytes>
RETT_INLINE Bits<Bytes> combine_as(const rett_scaling &scaling, const Bits<Bytes> &in,
                                   const Bits<Bytes> &out) {
  Bits<Bytes> result = {};
  if constexpr (Format::bytes * (Complex ? 2 : 1) <= Widest) {
    RETT_UNROLL
    for (int i = 0; i < Bytes / Format::bytes; i++) {
      auto value = product<Format, Complex>(scaling.alpha, in, i, scaling.conjugate);
      if (scaling.accumulate)
        value += product<Format, Complex>(scaling.beta, out, i, false);
      set_part(result, i, Format::write(value));
    }
  }
  return result;
}

/* Types of more than `Widest` bytes never reach the kernel, so they get no code. */
template <int Widest, int Bytes>
RETT_INLINE Bits<Bytes> combine(const rett_scaling &scaling, const Bits<Bytes> &in,
                                const Bits<Bytes> &out) {
  if (scaling.type == RETT_FLOAT32)
    return combine_as<Native<float>, false, Widest>(scaling, in, out);
  if (scaling.type == RETT_FLOAT64)
    return combine_as<Native<double>, false, Widest>(scaling, in, out);
  if (scaling.type == RETT_COMPLEX64)
    return combine_as<Native<float>, true, Widest>(scaling, in, out);
  if (scaling.type == RETT_COMPLEX128)
    return combine_as<Native<double>, true, Widest>(scaling, in, out);
  if (scaling.type == RETT_FLOAT16)
    return combine_as<Float16, false, Widest>(scaling, in, out);
  return combine_as<BFloat16, false, Widest>(scaling, in, out);
}

} // namespace rett

#endif
