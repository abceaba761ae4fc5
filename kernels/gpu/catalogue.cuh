/* The kernel behind each number of rett_kernel_number. A kernel is a type with `Arguments`, a count
 * of `phases`, and the function phase<N> that each thread runs between barriers. */
#ifndef RETT_KERNELS_GPU_CATALOGUE_CUH
#define RETT_KERNELS_GPU_CATALOGUE_CUH

#include "kernels/gpu/box.cuh"
#include "kernels/gpu/trivial.cuh"

#include <type_traits>

namespace rett {

static_assert(RETT_GPU_KERNELS == RETT_KINDS * RETT_UNIT_SIZES * 2, "every number has a place");
static_assert(sizeof(rett_operands) + sizeof(rett_batch_arguments) <= 4096, "parameters must fit");

template <int Number> struct Catalogue {
  static constexpr bool arithmetic = Number % 2 == 1;
  static constexpr int unit = 1 << (Number / 2 % RETT_UNIT_SIZES);
  static constexpr int kind = Number / 2 / RETT_UNIT_SIZES;
  static constexpr bool packed = kind >= RETT_KIND_PACKED;
  static constexpr auto load = static_cast<rett_load>(
      kind < RETT_KIND_TILED ? 0 : kind - (packed ? RETT_KIND_PACKED : RETT_KIND_TILED));

  static constexpr bool used = !(arithmetic && unit == 1);
  using Kernel =
      std::conditional_t<kind == RETT_KIND_TRIVIAL, Trivial<unit, arithmetic>,
                         std::conditional_t<kind == RETT_KIND_BATCH, Batch<unit, arithmetic>,
                                            Box<unit, packed, load, arithmetic>>>;
};

/* Entry<Kernel>::get() for the kernel with this number, or null for an unused one. */
template <template <class> class Entry, class Pointer, int Number = 0>
Pointer find_kernel(int number) {
  if constexpr (Number == RETT_GPU_KERNELS) {
    return nullptr;
  } else {
    if constexpr (Catalogue<Number>::used)
      if (number == Number)
        return Entry<typename Catalogue<Number>::Kernel>::get();
    return find_kernel<Entry, Pointer, Number + 1>(number);
  }
}

} // namespace rett

#endif
