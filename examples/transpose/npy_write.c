#include "examples/transpose/npy.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  DATA_ALIGNMENT = 64,
  GROWTH_DIGITS = 21, /* room for the slowest extent to grow in place */
  FIXED_ROOM = 256 + 22 * LIBRETT_MAX_RANK
};

static size_t write_dict(const struct npy_header *header, char *text) {
  char *at = text + sprintf(text, "{'descr': ");
  at = mempcpy(at, header->descr, header->descr_length);
  at += sprintf(at, ", 'fortran_order': %s, 'shape': (", header->fortran_order ? "True" : "False");
  for (int i = 0; i < header->rank; i++)
    at += sprintf(at, "%s%" PRId64, i ? ", " : "", header->shape[i]);
  at += sprintf(at, "%s), }", header->rank == 1 ? "," : "");
  if (header->rank > 0) {
    int64_t slowest = header->shape[header->fortran_order ? header->rank - 1 : 0];
    at += sprintf(at, "%*s", GROWTH_DIGITS - snprintf(NULL, 0, "%" PRId64, slowest), "");
  }
  return (size_t)(at - text);
}

/* The dict is followed by at least one space, and a newline. */
static size_t padded(size_t prefix, size_t dict) {
  return ((prefix + dict + 1) / DATA_ALIGNMENT + 1) * DATA_ALIGNMENT;
}

char *npy_format(const struct npy_header *header, size_t *length) {
  char *bytes = malloc(header->descr_length + FIXED_ROOM);
  if (!bytes)
    return NULL;
  size_t dict = write_dict(header, bytes);
  int version = header->utf8 ? 3 : padded(npy_prefix_bytes(1), dict) > UINT16_MAX + 1 ? 2 : 1;
  size_t prefix = npy_prefix_bytes(version);
  *length = padded(prefix, dict);
  memmove(bytes + prefix, bytes, dict);
  memset(bytes + prefix + dict, ' ', *length - prefix - dict);
  bytes[*length - 1] = '\n';

  strcpy(bytes, NPY_MAGIC);
  bytes[NPY_VERSION_AT] = (char)version;
  bytes[NPY_VERSION_AT + 1] = 0;
  for (size_t i = NPY_LENGTH_AT; i < prefix; i++)
    bytes[i] = (char)((*length - prefix) >> 8 * (i - NPY_LENGTH_AT));
  return bytes;
}
