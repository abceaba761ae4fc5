/* Transposes a mapped tensor of any size into the output file, a box at a time. */
#ifndef LIBRETT_TRANSPOSE_PIECES_H
#define LIBRETT_TRANSPOSE_PIECES_H

#include "examples/support/tensor.h"

struct piece_settings {
  int64_t memory; /* bytes for all buffers together; 0 picks them from the tensor's size */
  int quiet;
};

/* The tensor is not empty. Its transpose goes to the file from `output_start` on. */
void transpose_in_pieces(const struct tensor *tensor, const char *input, int64_t output_start,
                         struct piece_settings settings);

#endif
