/* libFuzzer target: the reader stays inside any bytes, and what it accepts survives being written
 * and read again. */
#include "examples/transpose/npy.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const char *bytes, size_t size);

static void check_round_trip(const struct npy_header *header) {
  size_t length = 0;
  char *written = npy_format(header, &length);
  struct npy_header again;
  struct npy_error error;
  /* The reader never looks at the data, so claiming that it follows is enough. */
  bool parsed = npy_parse(written, length + (size_t)header->data_bytes, &again, &error);
  assert(parsed && again.data_start == (int64_t)length && length % 64 == 0);
  assert(again.data_bytes == header->data_bytes && again.element_size == header->element_size);
  assert(again.rank == header->rank && again.fortran_order == header->fortran_order);
  assert(memcmp(again.shape, header->shape, sizeof again.shape) == 0);
  free(written);
}

static void check_file(const char *file, size_t size) {
  struct npy_header header;
  struct npy_error error = {""};
  if (!npy_parse(file, size, &header, &error)) {
    assert(error.text[0]);
    return;
  }
  assert(header.data_bytes >= 0 && header.data_start + header.data_bytes <= (int64_t)size);
  check_round_trip(&header);
}

int LLVMFuzzerTestOneInput(const char *bytes, size_t size) {
  check_file(bytes, size);

  /* Again as the dict alone, since few mutations keep the length in front of it right. */
  enum { DATA_BYTES = 4096 };
  const char prefix[] = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, (char)size, (char)(size >> 8)};
  char *file = calloc(sizeof prefix + size + DATA_BYTES, 1);
  memcpy(mempcpy(file, prefix, sizeof prefix), bytes, size);
  check_file(file, sizeof prefix + size + DATA_BYTES);
  file = realloc(file, sizeof prefix + size); // NOLINT(bugprone-suspicious-realloc-usage)
  check_file(file, sizeof prefix + size);
  free(file);
  return 0;
}
