/* A box kernel's first phase: where this block's rows, lines and columns lie. */
#ifndef RETT_KERNELS_GPU_BOX_TABLES_CUH
#define RETT_KERNELS_GPU_BOX_TABLES_CUH

#include "kernels/gpu/digits.cuh"

namespace rett {

/* So that loads and stores need no branch, a row past the box repeats an earlier one of the same
 * thread, and a row outside the tensor reads the nearest inside. */
struct Row {
  int64_t in;      /* of the aligned vector that it starts in */
  uint16_t stage;  /* added to a column's shared offset */
  int16_t columns; /* zero outside the tensor */
  uint16_t last;   /* bytes from that vector to the one that it ends in */
  uint8_t shift;   /* bytes from that vector to its start */
  uint8_t at_edge; /* one of those vectors leaves the input's span */
};

struct Line {
  int64_t out;       /* of its first slot */
  uint32_t stage;    /* likewise */
  uint16_t from, to; /* the bytes to write, counted from there */
};

/* Entries move as vectors, or the compiler would fetch each field alone. */
template <class Entry>
RETT_INLINE Entry read_entry(const Thread &thread, uint32_t table, uint32_t number) {
  return bit_cast<Entry>(load<RETT_TABLE_ENTRY>(thread.shared + table + number * RETT_TABLE_ENTRY));
}

template <class Entry>
RETT_INLINE void write_entry(const Thread &thread, uint32_t table, uint32_t number,
                             const Entry &entry) {
  store(thread.shared + table + number * RETT_TABLE_ENTRY, bit_cast<Bits<RETT_TABLE_ENTRY>>(entry));
}

/* A tiled box leaves a vector free after the lines of each lane, which spreads the lanes over the
 * banks. A packed box has a swizzle for that. */
template <int Unit, bool Packed>
RETT_INLINE uint32_t line_stage(uint32_t line, const rett_box_arguments &box) {
  const uint32_t gaps = Packed || Unit == RETT_VECTOR ? 0 : line / (RETT_VECTOR / Unit);
  return RETT_STAGE_MARGIN + line * box.pitch + gaps * RETT_VECTOR;
}

template <int Unit> RETT_INLINE uint32_t swizzle(uint32_t offset, const rett_box_arguments &box) {
  return offset ^ (offset >> box.swizzle_shift & RETT_SWIZZLE_BITS(Unit));
}

/* Narrow units are bound by instructions, so they skip a swizzle that would change nothing. */
template <int Unit, bool Packed> RETT_INLINE bool swizzles(const rett_box_arguments &box) {
  return Packed && (Unit >= 4 || box.swizzle_shift != RETT_NO_SWIZZLE);
}

RETT_INLINE int32_t clamp(int64_t value, int32_t most) {
  return value < 0 ? 0 : value > most ? most : static_cast<int32_t>(value);
}

struct Corner {
  int64_t in, out;
  uint32_t along_columns, along_rows; /* in boxes */
};

RETT_INLINE Corner find_corner(uint32_t block, const rett_box_arguments &box) {
  Place<uint32_t> place = {block, box.in_origin, box.out_origin};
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
  while (number >= box.halo_rows + box.rows)
    number -= box.groups;
  const int64_t wanted = int64_t{corner.along_rows} * box.rows + number - box.halo_rows;
  const int64_t index = wanted < 0 ? 0 : least(wanted, box.all_rows - 1);
  const Place<uint64_t> source = locate(index, box.digits, box.row_source);
  const uint64_t used = uint64_t{corner.along_columns} * box.columns + (Packed ? source.out : 0);
  const int32_t columns = clamp(box.all_columns - static_cast<int64_t>(used), box.columns);

  Row row = {};
  const int64_t start = corner.in + source.in;
  row.shift = Load == RETT_LOAD_COVER ? misalignment(in + start, RETT_VECTOR) : 0;
  row.in = start - row.shift;
  row.last = (row.shift + columns * Unit - 1) & -RETT_VECTOR;
  row.at_edge = Load == RETT_LOAD_COVER &&
                (row.in < box.span_begin || row.in + row.last + RETT_VECTOR > box.span_end);
  row.columns = index == wanted ? columns : 0;
  if constexpr (Packed)
    row.stage = locate(number, box.digits, box.row_stage).out;
  return row;
}

/* With a window, both ends of a line move back to a multiple of it, so no two blocks write parts of
 * one sector. `skew` is how far the output's complex numbers lie off such multiples. */
template <int Unit, bool Packed>
RETT_INLINE Line describe_line(uint32_t number, const Corner &corner, const char *out,
                               uint32_t skew, const rett_box_arguments &box) {
  const bool layered = Packed && box.layers > 1;
  const uint32_t layer = layered ? divide(number, box.by_layer_lines) : 0;
  const uint64_t index =
      uint64_t{corner.along_columns} * box.layer_lines + (number - layer * box.layer_lines);
  if (index >= static_cast<uint64_t>(box.all_lines) ||
      (layered && corner.along_rows * box.layers + layer >= box.all_layers))
    return {};
  const int64_t start =
      corner.out + layer * box.layer_out + locate(index, box.digits, box.line_target).out;
  const uint32_t address = misalignment(out, 256) + static_cast<uint32_t>(start) - skew;
  const uint32_t lead = address & ((box.window ? box.window : uint32_t{RETT_VECTOR}) - 1);
  const uint32_t end = box.window ? (lead + box.line_bytes) & -box.window : lead + box.line_bytes;
  const int64_t left =
      box.all_line_bytes - (layered ? 0 : int64_t{corner.along_rows} * box.line_bytes);
  Line line;
  line.out = start - lead;
  line.stage = line_stage<Unit, Packed>(number, box) + box.halo_bytes - lead;
  line.from = static_cast<uint16_t>(box.window && corner.along_rows > 0 ? 0 : lead);
  line.to = static_cast<uint16_t>(clamp(lead + left, static_cast<int32_t>(end)));
  if (box.has_gaps && line.to > line.from) {
    /* A sector that is written in part must be read first, and it stalls less if it is early. */
    if ((address - lead + line.from) % RETT_SECTOR != 0)
      prefetch(out + line.out + line.from);
    if ((address - lead + line.to) % RETT_SECTOR != 0)
      prefetch(out + line.out + line.to - 1);
  }
  return line;
}

template <int Unit, bool Packed, rett_load Load>
RETT_INLINE void fill_tables(const Thread &thread, const rett_operands &operands, uint32_t skew,
                             const rett_box_arguments &box) {
  /* Rows start at the first thread and lines at the last, so that different warps find them. */
  const uint32_t from_end = RETT_GPU_THREADS - 1 - thread.index;
  if (thread.index < box.row_entries || from_end < box.lines) {
    const Corner corner = find_corner(thread.block, box);
    RETT_KEEP_LOOP
    for (uint32_t row = thread.index; row < box.row_entries; row += RETT_GPU_THREADS)
      write_entry(thread, box.row_table, row,
                  describe_row<Unit, Packed, Load>(row, corner, operands.in, box));
    RETT_KEEP_LOOP
    for (uint32_t line = from_end; line < box.lines; line += RETT_GPU_THREADS)
      write_entry(thread, box.line_table, line,
                  describe_line<Unit, Packed>(line, corner, operands.out, skew, box));
  }
  if constexpr (Packed) {
    constexpr uint32_t width = RETT_VECTOR / Unit;
    RETT_KEEP_LOOP
    for (uint32_t column = thread.index ^ RETT_GPU_THREADS / 2; column < box.lanes * width;
         column += RETT_GPU_THREADS) {
      const uint32_t placed = column < box.columns ? column : column & -width;
      const auto offset = static_cast<uint32_t>(locate(placed, box.digits, box.column_stage).out);
      store<2>(thread.shared + box.column_table + 2 * column, {{RETT_STAGE_MARGIN + offset}});
    }
  }
}

} // namespace rett

#endif
