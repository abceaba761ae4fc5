/* A box kernel's first phase: where this block's rows, lines and columns lie. */
#ifndef RETT_KERNELS_GPU_BOX_TABLES_CUH
#define RETT_KERNELS_GPU_BOX_TABLES_CUH

#include "kernels/gpu/digits.cuh"

namespace rett {

struct __attribute__((aligned(RETT_TABLE_ENTRY), may_alias)) Row {
  int64_t in;
  uint32_t stage;  /* added to a column's shared offset */
  int16_t columns; /* zero for a row outside the box or the tensor */
  int16_t at_edge; /* the aligned vectors that cover it leave the input's span */
};

struct __attribute__((aligned(RETT_TABLE_ENTRY), may_alias)) Line {
  int64_t out;       /* of its first slot */
  uint32_t stage;    /* likewise */
  uint16_t from, to; /* the bytes to write, counted from there */
};

template <class Entry> RETT_INLINE Entry *table(const Thread &thread, uint32_t offset) {
  return reinterpret_cast<Entry *>(thread.shared + offset);
}

RETT_INLINE uint32_t swizzle(uint32_t offset, const rett_box_arguments &box) {
  return offset ^ (offset >> box.swizzle_shift & 0x70);
}

RETT_INLINE int32_t clamp(int64_t value, int32_t most) {
  return value < 0 ? 0 : value > most ? most : static_cast<int32_t>(value);
}

struct Corner {
  int64_t in, out;
  uint32_t along_columns, along_rows; /* in boxes */
};

RETT_INLINE Corner find_corner(uint32_t block, const rett_box_arguments &box) {
  Place<uint32_t> place = {block};
  Corner corner = {};
  RETT_KEEP_LOOP
  for (int digit = 0; digit < box.walk.count; digit++) {
    const uint32_t value = place.take(box.digits[digit]);
    corner.along_columns = digit == box.column_digit ? value : corner.along_columns;
    corner.along_rows = digit == box.row_digit ? value : corner.along_rows;
  }
  corner.in = place.in;
  corner.out = place.out;
  return corner;
}

template <int Unit, bool Packed, rett_load Load>
RETT_INLINE Row describe_row(uint32_t number, const Corner &corner, const char *in,
                             const rett_box_arguments &box) {
  const uint64_t index = uint64_t{corner.along_rows} * box.rows + number - box.halo_rows;
  Row row = {};
  if (number >= box.halo_rows + box.rows || index >= static_cast<uint64_t>(box.all_rows))
    return row;
  const Place<uint64_t> source = locate(index, box.digits, box.row_source);
  uint64_t used = uint64_t{corner.along_columns} * box.columns;
  if constexpr (Packed) {
    used += source.rest * box.cut_columns;
    row.stage = static_cast<uint32_t>(locate(number, box.digits, box.row_stage).out);
  }
  row.in = corner.in + source.in;
  row.columns =
      static_cast<int16_t>(clamp(box.all_columns - static_cast<int64_t>(used), box.columns));
  if constexpr (Load == RETT_LOAD_COVER) {
    const int64_t end = row.in + row.columns * Unit;
    row.at_edge = row.in - misalignment(in + row.in, RETT_VECTOR) < box.span_begin ||
                  end + (-misalignment(in + end, RETT_VECTOR) & (RETT_VECTOR - 1)) > box.span_end;
  }
  return row;
}

/* With a window, both ends of a line move back to a multiple of it, so no two blocks write parts of
 * one sector. `skew` is how far the output's complex numbers lie off such multiples. */
RETT_INLINE Line describe_line(uint32_t number, const Corner &corner, const char *out,
                               uint32_t skew, const rett_box_arguments &box) {
  const uint64_t index = uint64_t{corner.along_columns} * box.lines + number;
  if (index >= static_cast<uint64_t>(box.all_lines))
    return {};
  const int64_t start = corner.out + locate(index, box.digits, box.line_target).out;
  const uint32_t address = misalignment(out, 256) + static_cast<uint32_t>(start) - skew;
  const uint32_t lead = address & ((box.window ? box.window : uint32_t{RETT_VECTOR}) - 1);
  const uint32_t end = box.window ? (lead + box.line_bytes) & -box.window : lead + box.line_bytes;
  const int64_t left = box.all_line_bytes - int64_t{corner.along_rows} * box.line_bytes;
  Line line;
  line.out = start - lead;
  line.stage = RETT_STAGE_MARGIN + number * box.pitch + box.halo_bytes - lead;
  line.from = static_cast<uint16_t>(box.window && corner.along_rows > 0 ? 0 : lead);
  line.to = static_cast<uint16_t>(clamp(lead + left, static_cast<int32_t>(end)));
  return line;
}

/* The column table is stored lane by lane, so that the threads of a row read it without conflicts.
 */
template <int Unit, bool Packed, rett_load Load>
RETT_INLINE void fill_tables(const Thread &thread, const rett_operands &operands, uint32_t skew,
                             const rett_box_arguments &box) {
  /* Rows start at the first thread and lines at the last, so that different warps find them. */
  const uint32_t from_end = RETT_GPU_THREADS - 1 - thread.index;
  if (thread.index < box.row_entries || from_end < box.lines) {
    const Corner corner = find_corner(thread.block, box);
    RETT_KEEP_LOOP
    for (uint32_t row = thread.index; row < box.row_entries; row += RETT_GPU_THREADS)
      table<Row>(thread, box.row_table)[row] =
          describe_row<Unit, Packed, Load>(row, corner, operands.in, box);
    RETT_KEEP_LOOP
    for (uint32_t line = from_end; line < box.lines; line += RETT_GPU_THREADS)
      table<Line>(thread, box.line_table)[line] =
          describe_line(line, corner, operands.out, skew, box);
  }
  if constexpr (Packed) {
    constexpr uint32_t width = RETT_VECTOR / Unit;
    RETT_KEEP_LOOP
    for (uint32_t column = thread.index ^ RETT_GPU_THREADS / 2; column < box.columns;
         column += RETT_GPU_THREADS)
      table<uint32_t>(thread, box.column_table)[column % width * box.lanes + column / width] =
          RETT_STAGE_MARGIN +
          static_cast<uint32_t>(locate(column, box.digits, box.column_stage).out);
  }
}

} // namespace rett

#endif
