/* A box kernel's second phase: rows go from the input to their places in the lines. A thread holds
 * the same 16 bytes of four rows at a time. */
#ifndef RETT_KERNELS_GPU_BOX_LOAD_CUH
#define RETT_KERNELS_GPU_BOX_LOAD_CUH

#include "kernels/gpu/box_tables.cuh"

namespace rett {

using RowVectors = Vector[RETT_THREAD_ROWS];

/* One row's vector on its way from the input. All four start before the first is needed. */
template <int Unit, rett_load Load> struct Fetch {
  Vector low = {}, high = {};
  uint32_t shift = 0;

  RETT_INLINE void start(const char *in, const Row &row, int column, int64_t step) {
    const int units = row.columns - column;
    if (units <= 0)
      return;
    const char *address = in + row.in + column * (Load == RETT_LOAD_UNITS ? step : Unit);
    if constexpr (Load == RETT_LOAD_VECTOR) {
      low = load<RETT_VECTOR>(address);
    } else if constexpr (Load == RETT_LOAD_UNITS) {
      low = load_parts<Unit, RETT_VECTOR>(address, step, units);
    } else if (row.at_edge) {
      start_bytewise(address, units * Unit);
    } else {
      shift = misalignment(address, RETT_VECTOR);
      low = load<RETT_VECTOR>(address - shift);
      if (shift != 0 && static_cast<int>(shift) + units * Unit > RETT_VECTOR)
        high = load<RETT_VECTOR>(address - shift + RETT_VECTOR);
    }
  }

  /* Slow and short: only a tensor's first and last rows come here. */
  RETT_INLINE void start_bytewise(const char *address, int bytes) {
    RETT_KEEP_LOOP
    for (int byte = 0; byte < RETT_VECTOR; byte++)
      low = realign(low, {{byte < bytes ? load<1>(address + byte).word[0] : 0U}}, 1);
  }

  RETT_INLINE Vector finish() const {
    return Load == RETT_LOAD_COVER ? realign(low, high, shift) : low;
  }
};

/* Column `index` of four neighbouring rows, or as much of it from row `first` as fits a vector. */
template <int Unit, int Bytes>
RETT_INLINE Bits<Bytes> gather_column(const RowVectors &rows, int index, int first) {
  Bits<Bytes> column = {};
  if constexpr (Unit == 1) {
    const auto interleave = [&](int row) {
      const uint32_t even = rows[row].word[index / 4], odd = rows[row + 1].word[index / 4];
      return (index & 2) ? pick_bytes<0x7362>(even, odd) : pick_bytes<0x5140>(even, odd);
    };
    column.word[0] = (index & 1) ? pick_bytes<0x7632>(interleave(0), interleave(2))
                                 : pick_bytes<0x5410>(interleave(0), interleave(2));
  } else if constexpr (Unit == 2) {
    RETT_UNROLL
    for (int row = 0; row < RETT_THREAD_ROWS; row += 2) {
      const uint32_t even = rows[row].word[index / 2], odd = rows[row + 1].word[index / 2];
      column.word[row / 2] =
          (index & 1) ? pick_bytes<0x7632>(even, odd) : pick_bytes<0x5410>(even, odd);
    }
  } else {
    RETT_UNROLL
    for (int row = 0; row < Bytes / Unit; row++)
      set_part(column, row, part<Unit>(rows[first + row], index));
  }
  return column;
}

/* Each column is a line, and neighbouring rows are neighbours in it. The planner leaves room for
 * whole vectors of lines and whole fours of rows. */
template <int Unit>
RETT_INLINE void stage_tiled(const Thread &thread, const RowVectors &rows, uint32_t column,
                             uint32_t row, const rett_box_arguments &box) {
  constexpr int bytes =
      RETT_THREAD_ROWS * Unit < RETT_VECTOR ? RETT_THREAD_ROWS * Unit : RETT_VECTOR;
  const uint32_t corner = RETT_STAGE_MARGIN + column * box.pitch + row * Unit;
  RETT_UNROLL
  for (int index = 0; index < RETT_VECTOR / Unit; index++) {
    RETT_UNROLL
    for (int first = 0; first < RETT_THREAD_ROWS; first += bytes / Unit)
      store(thread.shared + swizzle(corner + index * box.pitch + first * Unit, box),
            gather_column<Unit, bytes>(rows, index, first));
  }
}

/* A unit's place is its column's offset plus its row's. */
template <int Unit>
RETT_INLINE void stage_packed(const Thread &thread, const RowVectors &vectors,
                              const Row (&rows)[RETT_THREAD_ROWS], uint32_t lane,
                              const rett_box_arguments &box) {
  constexpr int width = RETT_VECTOR / Unit;
  const int column = static_cast<int>(lane) * width;
  RETT_UNROLL
  for (int index = 0; index < width; index++) {
    const uint32_t offset = table<uint32_t>(thread, box.column_table)[index * box.lanes + lane];
    RETT_UNROLL
    for (int row = 0; row < RETT_THREAD_ROWS; row++)
      if (index < rows[row].columns - column)
        store(thread.shared + swizzle(offset + rows[row].stage, box),
              part<Unit>(vectors[row], index));
  }
}

template <int Unit, bool Packed, rett_load Load>
RETT_INLINE void load_rows(const Thread &thread, const char *in, const rett_box_arguments &box) {
  const uint32_t group = divide(thread.index, box.by_lanes);
  const uint32_t lane = thread.index - group * box.lanes;
  const uint32_t column = lane * (RETT_VECTOR / Unit);
  if (group >= box.groups)
    return;
  const uint32_t row_step = Packed ? box.groups : 1;
  RETT_KEEP_LOOP
  for (uint32_t first = Packed ? group : group * RETT_THREAD_ROWS; first < box.halo_rows + box.rows;
       first += box.groups * RETT_THREAD_ROWS) {
    Row rows[RETT_THREAD_ROWS];
    Fetch<Unit, Load> fetches[RETT_THREAD_ROWS];
    RETT_UNROLL
    for (int row = 0; row < RETT_THREAD_ROWS; row++) {
      rows[row] = table<Row>(thread, box.row_table)[first + row * row_step];
      fetches[row].start(in, rows[row], static_cast<int>(column), box.step);
    }
    RowVectors vectors;
    RETT_UNROLL
    for (int row = 0; row < RETT_THREAD_ROWS; row++)
      vectors[row] = fetches[row].finish();
    if constexpr (Packed)
      stage_packed<Unit>(thread, vectors, rows, lane, box);
    else
      stage_tiled<Unit>(thread, vectors, column, first, box);
  }
}

} // namespace rett

#endif
