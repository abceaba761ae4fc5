/* The two jobs of librett-transpose. */
#ifndef LIBRETT_TRANSPOSE_MODES_H
#define LIBRETT_TRANSPOSE_MODES_H

#include "examples/transpose/pieces.h"

/* `axes_text` is as for numpy.transpose; NULL reverses them. */
void transpose_file(const char *input_path, const char *output_path, const char *axes_text,
                    struct piece_settings settings);

/* Transposes test data, checks every element, and prints the plan and its speed. */
void transpose_and_check(const struct tensor *tensor, librettBackend backend, int explain);

#endif
