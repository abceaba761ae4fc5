/* A box kernel's second phase: rows go from the input to their places in the lines. A thread holds
 * the same 16 bytes of four rows at a time. */
#ifndef RETT_KERNELS_GPU_BOX_LOAD_CUH
#define RETT_KERNELS_GPU_BOX_LOAD_CUH

#include "kernels/gpu/box_tables.cuh"

namespace rett {

using Rows = Row[RETT_THREAD_ROWS];
using RowVectors = Vector[RETT_THREAD_ROWS];

/* Only a tensor's first and last rows come here, but a small tensor waits for them. */
template <int Unit>
RETT_INLINE void fetch_bytewise(const char *in, const Rows &rows, uint32_t at,
                                RowVectors &vectors) {
  RETT_KEEP_LOOP
  for (uint32_t end = at + RETT_VECTOR; at < end; at += 4) {
    RETT_UNROLL
    for (int i = 0; i < RETT_THREAD_ROWS; i++) {
      const int left = rows[i].columns * Unit - static_cast<int>(at);
      const Bits<4> word = load_parts<1, 4>(in + rows[i].in + rows[i].shift + at, 1, left);
      vectors[i] = {{vectors[i].word[1], vectors[i].word[2], vectors[i].word[3], word.word[0]}};
    }
  }
}

/* A lane past the end of a row reads its last vector again. What it stages is never stored. */
template <int Unit, rett_load Load>
RETT_INLINE void fetch_rows(const char *in, const Rows &rows, uint32_t lane,
                            const rett_box_arguments &box, RowVectors &vectors) {
  const uint32_t at = lane * RETT_VECTOR;
  const int column = static_cast<int>(at / Unit);
  if (Load == RETT_LOAD_COVER &&
      (rows[0].at_edge | rows[1].at_edge | rows[2].at_edge | rows[3].at_edge))
    return fetch_bytewise<Unit>(in, rows, at, vectors);
  RowVectors next = {};
  RETT_UNROLL
  for (int i = 0; i < RETT_THREAD_ROWS; i++) {
    const char *start = in + rows[i].in;
    if constexpr (Load == RETT_LOAD_UNITS) {
      vectors[i] = load_parts<Unit, RETT_VECTOR>(start + column * box.step, box.step,
                                                 rows[i].columns - column);
    } else {
      const char *address = start + least<uint32_t>(at, rows[i].last);
      vectors[i] = fetch(address, box.reads_ahead);
      if (Load == RETT_LOAD_COVER && rows[i].shift != 0 && at < rows[i].last)
        next[i] = fetch(address + RETT_VECTOR, box.reads_ahead);
    }
  }
  if constexpr (Load == RETT_LOAD_COVER) {
    RETT_UNROLL
    for (int i = 0; i < RETT_THREAD_ROWS; i++)
      vectors[i] = realign(vectors[i], next[i], rows[i].shift);
  }
}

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
RETT_INLINE void stage_tiled(const Thread &thread, const RowVectors &rows, uint32_t lane,
                             uint32_t row, const rett_box_arguments &box) {
  constexpr int width = RETT_VECTOR / Unit;
  constexpr int bytes =
      RETT_THREAD_ROWS * Unit < RETT_VECTOR ? RETT_THREAD_ROWS * Unit : RETT_VECTOR;
  char *corner = thread.shared + line_stage<Unit, false>(lane * width, box) + row * Unit;
  RETT_UNROLL
  for (int index = 0; index < width; index++) {
    RETT_UNROLL
    for (int first = 0; first < RETT_THREAD_ROWS; first += bytes / Unit)
      store(corner + index * box.pitch + first * Unit,
            gather_column<Unit, bytes>(rows, index, first));
  }
}

/* A unit's place is its column's offset plus its row's. Columns past the end of the box have the
 * place of their lane's first, which is written last, so no store needs a test. */
template <int Unit, bool Swizzled>
RETT_INLINE void stage_packed(const Thread &thread, const RowVectors &vectors, const Rows &rows,
                              uint32_t lane, const rett_box_arguments &box) {
  constexpr int width = RETT_VECTOR / Unit, together = width < 8 ? width : 8;
  const char *table = thread.shared + box.column_table + 2 * width * lane;
  RETT_UNROLL
  for (int first = width - together; first >= 0; first -= together) {
    const auto offsets = load<2 * together>(table + 2 * first);
    RETT_UNROLL
    for (int index = together - 1; index >= 0; index--) {
      const uint32_t column = part<2>(offsets, index).word[0] & 0xffff;
      RETT_UNROLL
      for (int row = 0; row < RETT_THREAD_ROWS; row++) {
        const uint32_t offset = column + rows[row].stage;
        store(thread.shared + (Swizzled ? swizzle<Unit>(offset, box) : offset),
              part<Unit>(vectors[row], first + index));
      }
    }
  }
}

template <int Unit, bool Packed, rett_load Load>
RETT_INLINE void load_rows(const Thread &thread, const char *in, const rett_box_arguments &box) {
  const uint32_t group = divide(thread.index, box.by_lanes);
  const uint32_t lane = thread.index - group * box.lanes;
  if (group >= box.groups)
    return;
  const uint32_t row_step = Packed ? box.groups : 1;
  RETT_KEEP_LOOP
  for (uint32_t first = Packed ? group : group * RETT_THREAD_ROWS; first < box.halo_rows + box.rows;
       first += box.groups * RETT_THREAD_ROWS) {
    Rows rows;
    RETT_UNROLL
    for (int i = 0; i < RETT_THREAD_ROWS; i++)
      rows[i] = read_entry<Row>(thread, box.row_table, first + i * row_step);
    RowVectors vectors = {};
    fetch_rows<Unit, Load>(in, rows, lane, box, vectors);
    if constexpr (!Packed)
      stage_tiled<Unit>(thread, vectors, lane, first, box);
    else if (swizzles<Unit, Packed>(box))
      stage_packed<Unit, true>(thread, vectors, rows, lane, box);
    else
      stage_packed<Unit, false>(thread, vectors, rows, lane, box);
  }
}

} // namespace rett

#endif
