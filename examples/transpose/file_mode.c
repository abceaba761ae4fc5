#include "examples/support/cli.h"
#include "examples/transpose/modes.h"
#include "examples/transpose/npy.h"
#include "examples/transpose/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* The mapping lasts until the program ends, even if the file is replaced. */
static const char *map_input(const char *path, struct stat *status) {
  int descriptor = open(path, O_RDONLY | O_NONBLOCK); /* opening a pipe must not wait */
  if (descriptor < 0 || fstat(descriptor, status) != 0)
    fail("%s", strerror(errno));
  if (!S_ISREG(status->st_mode))
    fail("this is not a regular file, so it cannot be mapped");
  const char *file = status->st_size
                         ? mmap(NULL, (size_t)status->st_size, PROT_READ, MAP_SHARED, descriptor, 0)
                         : "";
  if (file == MAP_FAILED)
    fail("cannot map %" PRId64 " bytes: %s", (int64_t)status->st_size, strerror(errno));
  close(descriptor);
  return file;
}

/* Repeated calls of numpy.save on one open file leave several arrays in it. */
static void check_for_more(const struct npy_header *header, const struct stat *input,
                           const char *output_path) {
  int64_t extra = input->st_size - header->data_start - header->data_bytes;
  struct stat output;
  if (extra == 0)
    return;
  if (stat(output_path, &output) == 0 && output.st_dev == input->st_dev &&
      output.st_ino == input->st_ino)
    fail("%" PRId64 " bytes follow the array and would be lost; name another output", extra);
  note("leaving out the %" PRId64 " bytes that follow the array", extra);
}

/* From NumPy's axes to librett's, which go from the fastest. The output is in C order. */
static struct tensor column_major(const struct npy_header *header, const int *axes) {
  struct tensor tensor = {.rank = header->rank, .element_size = header->element_size};
  int last = header->rank - 1;
  for (int i = 0; i <= last; i++) {
    tensor.extents[header->fortran_order ? i : last - i] = header->shape[i];
    tensor.permutation[last - i] = header->fortran_order ? axes[i] : last - axes[i];
  }
  return tensor;
}

/* Returns where the data starts. */
static int64_t start_output(const char *path, const struct npy_header *input, const int *axes) {
  struct npy_header header = *input;
  header.fortran_order = false;
  for (int i = 0; i < header.rank; i++)
    header.shape[i] = input->shape[axes[i]];
  size_t length = 0;
  char *bytes = npy_format(&header, &length);
  if (!bytes)
    fail("no memory for the header");
  open_output(path, (int64_t)length + header.data_bytes);
  write_output(bytes, (int64_t)length, 0);
  free(bytes);
  return (int64_t)length;
}

void transpose_file(const char *input_path, const char *output_path, const char *axes_text,
                    struct piece_settings settings) {
  struct stat status;
  struct npy_header header;
  struct npy_error error;
  int axes[LIBRETT_MAX_RANK];
  set_subject("%s", input_path);
  const char *file = map_input(input_path, &status);
  if (!npy_parse(file, (size_t)status.st_size, &header, &error))
    fail("%s", error.text);
  parse_permutation("--axes", axes_text, header.rank, axes);
  check_for_more(&header, &status, output_path);
  set_subject("%s", "");

  int64_t data_start = start_output(output_path, &header, axes);
  if (header.data_bytes > 0) {
    struct tensor tensor = column_major(&header, axes);
    transpose_in_pieces(&tensor, file + header.data_start, data_start, settings);
  }
  commit_output();
}
