/* The trivial family: threads take the output's units in order, and each finds its own source. With
 * no shared memory and no barrier it is the quickest to start, and it accepts any strides. A batch
 * is the same kernel with several jobs side by side in one grid. */
#ifndef RETT_KERNELS_GPU_TRIVIAL_CUH
#define RETT_KERNELS_GPU_TRIVIAL_CUH

#include "kernels/gpu/arithmetic.cuh"
#include "kernels/gpu/digits.cuh"

namespace rett {

template <int Unit, bool Arithmetic> struct Trivial {
  using Arguments = rett_trivial_arguments;
  static constexpr int phases = 1;
  static constexpr int resident_blocks = Arithmetic ? 4 : 8;
  static constexpr int per_thread = RETT_TRIVIAL_UNITS(Unit);
  static constexpr bool may_halve = Arithmetic && Unit >= 8;

  static RETT_INLINE Bits<Unit> read(const char *address, bool halves) {
    if constexpr (may_halve)
      if (halves)
        return load_parts<Unit / 2, Unit>(address, Unit / 2, 2);
    return load<Unit>(address);
  }

  static RETT_INLINE void write(char *address, const Bits<Unit> &value, bool halves) {
    if constexpr (may_halve)
      if (halves) {
        store(address, part<Unit / 2>(value, 0));
        return store(address + Unit / 2, part<Unit / 2>(value, 1));
      }
    store(address, value);
  }

  /* Moves unit `first` and those a block apart after it. An index that has wrapped below zero is
   * as much out of range as one past the end. */
  template <class Index, int Count>
  static RETT_INLINE void move(Index first, const rett_operands &operands,
                               const rett_trivial_job &job, const rett_digit *digits) {
    Place<Index, std::make_signed_t<Index>> places[Count];
    bool inside[Count];
    RETT_UNROLL
    for (int i = 0; i < Count; i++) {
      const Index index = first + i * RETT_GPU_THREADS;
      inside[i] = index < static_cast<Index>(job.units);
      places[i].rest = inside[i] ? index : 0;
    }
    locate(places, digits, job.digits);

    if (job.ragged) { /* as for the lines of a box */
      RETT_UNROLL
      for (int i = 0; i < Count; i++) {
        const rett_digit &row = digits[job.digits.first];
        const Index column = Place<Index>{first + i * RETT_GPU_THREADS}.take(row);
        if (inside[i] && (column == 0 || column + 1 == row.extent))
          prefetch(operands.out + places[i].out);
      }
    }

    Bits<Unit> values[Count] = {}, olds[Count] = {};
    RETT_UNROLL
    for (int i = 0; i < Count; i++) {
      if (inside[i])
        values[i] = read(operands.in + places[i].in, job.halves);
      if (Arithmetic && inside[i] && operands.scaling.accumulate)
        olds[i] = read(operands.out + places[i].out, job.halves);
    }
    RETT_UNROLL
    for (int i = 0; i < Count; i++) {
      if constexpr (Arithmetic)
        values[i] = combine<Unit>(operands.scaling, values[i], olds[i]);
      if (inside[i])
        write(operands.out + places[i].out, values[i], job.halves);
    }
  }

  static RETT_INLINE void run(uint32_t block, uint32_t thread, const rett_operands &operands,
                              const rett_trivial_job &job, const rett_digit *digits) {
    /* Warps start on sector boundaries of the output. */
    const uint32_t lead = misalignment(operands.out, RETT_SECTOR) / Unit;
    const uint64_t first = uint64_t{block} * (per_thread * RETT_GPU_THREADS) + thread - lead;
    if (!job.wide)
      return move<uint32_t, per_thread>(static_cast<uint32_t>(first), operands, job, digits);
    RETT_KEEP_LOOP
    for (int i = 0; i < per_thread; i++)
      move<uint64_t, 1>(first + i * RETT_GPU_THREADS, operands, job, digits);
  }

  template <int Phase>
  static RETT_INLINE void phase(const Thread &thread, const rett_operands &operands,
                                const Arguments &arguments) {
    run(thread.block, thread.index, operands, arguments.job, arguments.digits);
  }
};

template <int Unit, bool Arithmetic> struct Batch {
  using Arguments = rett_batch_arguments;
  static constexpr int phases = 1;
  static constexpr int resident_blocks = Arithmetic ? 4 : 8;

  template <int Phase>
  static RETT_INLINE void phase(const Thread &thread, const rett_operands &,
                                const Arguments &batch) {
    static_assert(RETT_BATCH_JOBS <= 32, "the search starts at 16");
    uint32_t job = 0;
    RETT_UNROLL
    for (uint32_t jump = 16; jump > 0; jump /= 2)
      if (job + jump < batch.count && batch.first_block[job + jump] <= thread.block)
        job += jump;
    Trivial<Unit, Arithmetic>::run(thread.block - batch.first_block[job], thread.index,
                                   batch.operands[job], batch.jobs[job], batch.digits);
  }
};

} // namespace rett

#endif
