/* The tiled and packed families. A block moves one box through shared memory:
 *
 *     input                    shared memory                output
 *     row 0  a0 b0 c0 d0       line a  a0 a1 a2            line a  a0 a1 a2
 *     row 1  a1 b1 c1 d1  -->  line b  b0 b1 b2     -->    line b  b0 b1 b2
 *     row 2  a2 b2 c2 d2       ...                         ...
 *
 * Tiled, as drawn: rows and lines share no axis, so threads transpose in registers. Packed: they
 * share some, and each unit finds its place through a table. Both tensors are touched 16 aligned
 * bytes at a time, whatever the alignment of their rows. */
#ifndef RETT_KERNELS_GPU_BOX_CUH
#define RETT_KERNELS_GPU_BOX_CUH

#include "kernels/gpu/box_load.cuh"
#include "kernels/gpu/box_store.cuh"

namespace rett {

template <int Unit, bool Packed, rett_load Load, bool Arithmetic> struct Box {
  using Arguments = rett_box_arguments;
  static constexpr int phases = 3;

  /* As many as leave registers for all of a thread's loads to be in flight together. */
  static constexpr int resident_blocks = Load == RETT_LOAD_VECTOR  ? (Packed ? 5 : 6)
                                         : Load == RETT_LOAD_COVER ? 4
                                                                   : (Unit < 4 ? Unit : 4);

  template <int Phase>
  static RETT_INLINE void phase(const Thread &thread, const rett_operands &operands,
                                const Arguments &box) {
    if constexpr (Phase == 0) {
      fill_tables<Unit, Packed, Load>(thread, operands, skew_of<Unit, Arithmetic>(operands), box);
    } else if constexpr (Phase == 1) {
      if (Arithmetic && operands.scaling.accumulate)
        request_old_values(thread, operands.out, skew_of<Unit, Arithmetic>(operands), box);
      load_rows<Unit, Packed, Load>(thread, operands.in, box);
    } else {
      store_lines<Unit, Packed, Arithmetic>(thread, operands, box);
    }
  }
};

} // namespace rett

#endif
