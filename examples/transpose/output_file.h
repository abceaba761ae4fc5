/* A file that appears whole or not at all. It is written under a temporary name in the same folder,
 * which is removed if the program fails or is interrupted. One at a time; errors are fatal. */
#ifndef LIBRETT_TRANSPOSE_OUTPUT_FILE_H
#define LIBRETT_TRANSPOSE_OUTPUT_FILE_H

#include <stdint.h>

void open_output(const char *path, int64_t bytes);
/* May be called from several threads. */
void write_output(const char *bytes, int64_t length, int64_t offset);
void commit_output(void);

#endif
