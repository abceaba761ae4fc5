/* A box kernel's last phase: lines go to the output as aligned vectors. It deals in bytes, and is
 * the same for every unit and for both families. */
#ifndef RETT_KERNELS_GPU_BOX_STORE_CUH
#define RETT_KERNELS_GPU_BOX_STORE_CUH

#include "kernels/gpu/arithmetic.cuh"
#include "kernels/gpu/box_tables.cuh"

namespace rett {

/* A vector of the output, and the bytes of it that belong to this box. */
struct Slot {
  char *out;
  uint32_t stage;
  int from, to;
};

template <class Visit>
RETT_INLINE void for_slots(const Thread &thread, char *out, const rett_box_arguments &box,
                           Visit visit) {
  RETT_KEEP_LOOP
  for (uint32_t slot = thread.index; slot < box.lines * box.slots; slot += RETT_GPU_THREADS) {
    const uint32_t number = divide(slot, box.by_slots);
    const Line line = table<Line>(thread, box.line_table)[number];
    const int at = static_cast<int>(slot - number * box.slots) * RETT_VECTOR;
    if (at < line.to && at + RETT_VECTOR > line.from)
      visit(Slot{out + line.out + at, line.stage + at, line.from - at, line.to - at});
  }
}

RETT_INLINE Vector read_stage(const Thread &thread, uint32_t offset,
                              const rett_box_arguments &box) {
  if (!box.realign)
    return load<RETT_VECTOR>(thread.shared + swizzle(offset, box));
  const uint32_t shift = offset % RETT_VECTOR;
  return realign(load<RETT_VECTOR>(thread.shared + swizzle(offset - shift, box)),
                 load<RETT_VECTOR>(thread.shared + swizzle(offset - shift + RETT_VECTOR, box)),
                 shift);
}

RETT_INLINE Vector read_output(const Slot &slot, bool whole) {
  if (whole)
    return load<RETT_VECTOR>(slot.out);
  Vector value = {};
  for_pieces(slot.from, slot.to, [&](auto size, int index) {
    constexpr int bytes = decltype(size)::bytes;
    set_part(value, index, load<bytes>(slot.out + index * bytes));
  });
  return value;
}

RETT_INLINE void write_output(const Slot &slot, bool whole, const Vector &value) {
  if (whole)
    return store(slot.out, value);
  for_pieces(slot.from, slot.to, [&](auto size, int index) {
    constexpr int bytes = decltype(size)::bytes;
    store(slot.out + index * bytes, part<bytes>(value, index));
  });
}

/* `Widest` is as for combine; zero means a plain transpose. */
template <int Widest>
RETT_INLINE void store_lines(const Thread &thread, const rett_operands &operands, uint32_t skew,
                             const rett_box_arguments &box) {
  for_slots(thread, operands.out, box, [&](const Slot &slot) {
    const bool whole = skew == 0 && slot.from <= 0 && slot.to >= RETT_VECTOR;
    Vector value = read_stage(thread, slot.stage, box);
    if constexpr (Widest > 0)
      value = combine<Widest>(operands.scaling, value,
                              operands.scaling.accumulate ? read_output(slot, whole) : Vector{});
    write_output(slot, whole, value);
  });
}

} // namespace rett

#endif
