/* A box kernel's last phase: lines go to the output as aligned vectors. It deals in bytes, so
 * both families share it. */
#ifndef RETT_KERNELS_GPU_BOX_STORE_CUH
#define RETT_KERNELS_GPU_BOX_STORE_CUH

#include "kernels/gpu/arithmetic.cuh"
#include "kernels/gpu/box_tables.cuh"

namespace rett {

/* A vector of the output, and the bytes of it that belong to this box. */
struct Slot {
  char *out;
  char *old_value; /* in shared memory, when accumulating */
  uint32_t stage;
  int from, to;
  bool whole; /* and aligned */
};

template <class Visit>
RETT_INLINE void for_slots(const Thread &thread, char *out, uint32_t skew,
                           const rett_box_arguments &box, Visit visit) {
  RETT_KEEP_LOOP
  for (uint32_t slot = thread.index; slot < box.lines * box.slots; slot += RETT_GPU_THREADS) {
    const uint32_t number = divide(slot, box.by_slots);
    const Line line = read_entry<Line>(thread, box.line_table, number);
    const int at = static_cast<int>(slot - number * box.slots) * RETT_VECTOR;
    const int from = line.from - at, to = line.to - at;
    if (to > 0 && from < RETT_VECTOR)
      visit(Slot{out + line.out + at, thread.shared + box.old_values + slot * RETT_VECTOR,
                 line.stage + at, from, to, skew == 0 && from <= 0 && to >= RETT_VECTOR});
  }
}

/* Starts on the output's old values, so that they travel while the rows do. */
RETT_INLINE void request_old_values(const Thread &thread, char *out, uint32_t skew,
                                    const rett_box_arguments &box) {
  for_slots(thread, out, skew, box, [](const Slot &slot) {
    if (slot.whole)
      start_copy(slot.old_value, slot.out);
    else
      prefetch(slot.out + (slot.from > 0 ? slot.from : 0));
  });
}

template <int Unit, bool Packed>
RETT_INLINE Vector read_aligned(const Thread &thread, uint32_t offset,
                                const rett_box_arguments &box) {
  if (!swizzles<Unit, Packed>(box))
    return load<RETT_VECTOR>(thread.shared + offset);
  const uint32_t place = swizzle<Unit>(offset, box);
  if constexpr (Unit >= 4)
    return load<RETT_VECTOR>(thread.shared + place);
  const Vector stored = load<RETT_VECTOR>(thread.shared + (place - place % RETT_VECTOR));
  return exchange_words<2>(exchange_words<1>(stored, place & 4), place & 8);
}

template <int Unit, bool Packed>
RETT_INLINE Vector read_stage(const Thread &thread, uint32_t offset,
                              const rett_box_arguments &box) {
  if (!box.realign)
    return read_aligned<Unit, Packed>(thread, offset, box);
  const uint32_t shift = offset % RETT_VECTOR;
  return realign(read_aligned<Unit, Packed>(thread, offset - shift, box),
                 read_aligned<Unit, Packed>(thread, offset - shift + RETT_VECTOR, box), shift);
}

RETT_INLINE Vector read_old_value(const Slot &slot) {
  if (slot.whole)
    return load<RETT_VECTOR>(slot.old_value);
  Vector value = {};
  for_pieces<2>(slot.from, slot.to, [&](auto size, int index) {
    constexpr int bytes = decltype(size)::bytes;
    set_part(value, index, load<bytes>(slot.out + index * bytes));
  });
  return value;
}

template <int Grain> RETT_INLINE void write_slot(const Slot &slot, const Vector &value) {
  if (slot.whole)
    return store(slot.out, value);
  for_pieces<Grain>(slot.from, slot.to, [&](auto size, int index) {
    constexpr int bytes = decltype(size)::bytes;
    store(slot.out + index * bytes, part<bytes>(value, index));
  });
}

/* How far the output's complex numbers lie off their own size: it may be aligned only as their
 * parts are. */
template <int Unit, bool Arithmetic> RETT_INLINE uint32_t overhang(const rett_operands &operands) {
  if (!Arithmetic || Unit < 8 || operands.scaling.type < RETT_COMPLEX64)
    return 0;
  return misalignment(operands.out, operands.scaling.type == RETT_COMPLEX64 ? 8 : 16);
}

/* A complex beta needs both old parts of a number in the thread that overwrites them, so then the
 * slots follow the numbers, and are written in pieces. */
template <int Unit, bool Arithmetic> RETT_INLINE uint32_t skew_of(const rett_operands &operands) {
  return operands.scaling.beta[1] != 0 ? overhang<Unit, Arithmetic>(operands) : 0;
}

template <int Unit, bool Packed>
RETT_INLINE Vector compute_slot(const Thread &thread, const Slot &slot, const rett_scaling &scaling,
                                uint32_t straddle, const rett_box_arguments &box) {
  const Vector old = scaling.accumulate ? read_old_value(slot) : Vector{};
  if (straddle == 0)
    return combine<Unit>(scaling, read_stage<Unit, Packed>(thread, slot.stage, box), old);
  /* The slot starts and ends inside numbers, so it is cut from the two vectors that hold them. */
  const uint32_t rest = RETT_VECTOR - straddle;
  const Vector before =
      combine_complex<Unit>(scaling, read_stage<Unit, Packed>(thread, slot.stage - straddle, box),
                            realign({}, old, rest));
  const Vector after = combine_complex<Unit>(
      scaling, read_stage<Unit, Packed>(thread, slot.stage + rest, box), realign(old, {}, rest));
  return realign(before, after, straddle);
}

template <int Unit, bool Packed, bool Arithmetic>
RETT_INLINE void store_lines(const Thread &thread, const rett_operands &operands,
                             const rett_box_arguments &box) {
  const uint32_t skew = skew_of<Unit, Arithmetic>(operands);
  const uint32_t straddle = overhang<Unit, Arithmetic>(operands) - skew;
  if constexpr (Arithmetic)
    finish_copies();
  for_slots(thread, operands.out, skew, box, [&](const Slot &slot) {
    if constexpr (Arithmetic)
      write_slot<2>(slot,
                    compute_slot<Unit, Packed>(thread, slot, operands.scaling, straddle, box));
    else
      write_slot<1>(slot, read_stage<Unit, Packed>(thread, slot.stage, box));
  });
}

} // namespace rett

#endif
