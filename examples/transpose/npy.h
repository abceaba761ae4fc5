/* The header of NumPy's .npy format, versions 1 to 3: a magic string, a version, a length, and a
 * Python dict with the keys descr, fortran_order and shape. The elements follow it. */
#ifndef LIBRETT_TRANSPOSE_NPY_H
#define LIBRETT_TRANSPOSE_NPY_H

#include <librett.h>
#include <stdbool.h>

#define NPY_MAGIC "\x93NUMPY"
enum { NPY_VERSION_AT = 6, NPY_LENGTH_AT = 8, NPY_MAX_HEADER_BYTES = 16 << 20 };

/* The bytes before the dict. Its length is little-endian. */
static inline size_t npy_prefix_bytes(int version) {
  return NPY_LENGTH_AT + (version == 1 ? 2 : 4);
}

struct npy_header {
  bool utf8;         /* version 3; the others are Latin-1 */
  const char *descr; /* the dtype as written, inside the parsed bytes */
  size_t descr_length;
  bool fortran_order;
  int rank;
  int64_t shape[LIBRETT_MAX_RANK];
  int64_t element_size; /* may be 0 */
  int64_t data_start, data_bytes;
};

struct npy_error {
  char text[200];
};

/* Parses a whole file. On success its data lies within the `size` bytes. */
bool npy_parse(const char *file, size_t size, struct npy_header *header, struct npy_error *error);

/* The bytes that numpy.save puts before such an array, for the caller to free; NULL without memory.
 * Reads only the fields that the dict holds, and `utf8`. */
char *npy_format(const struct npy_header *header, size_t *length);

#endif
