/* A recursive-descent reader of the Python literals that numpy.save writes. Of a dtype it needs
 * only the size, and that it holds no objects. */
#include "examples/transpose/npy.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAX_NESTING = 100, QUOTED_BYTES = 24 };

struct text {
  const char *at, *end;
};

struct reader {
  struct text rest;
  int nesting;
  struct npy_error *error;
};

__attribute__((format(printf, 2, 3))) static void explain(struct reader *reader, const char *format,
                                                          ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(reader->error->text, sizeof reader->error->text, format, arguments);
  va_end(arguments);
}

#define REFUSE(...) (explain(__VA_ARGS__), false)

/* The start of `text`, safe to show on a terminal. */
static struct excerpt { char text[QUOTED_BYTES + 1]; } excerpt(struct text text) {
  struct excerpt shown = {""};
  for (int i = 0; i < QUOTED_BYTES && i < text.end - text.at; i++)
    shown.text[i] = isprint((unsigned char)text.at[i]) ? text.at[i] : '?';
  return shown;
}

static bool expected(struct reader *reader, const char *what) {
  if (reader->rest.at == reader->rest.end)
    return REFUSE(reader, "the header is damaged: it ends before %s", what);
  return REFUSE(reader, "the header is damaged: expected %s at \"%s\"", what,
                excerpt(reader->rest).text);
}

static bool take_prefix(struct text *text, const char *prefix) {
  size_t length = strlen(prefix);
  if ((size_t)(text->end - text->at) < length || memcmp(text->at, prefix, length) != 0)
    return false;
  text->at += length;
  return true;
}

static bool equals(struct text text, const char *word) {
  return take_prefix(&text, word) && text.at == text.end;
}

/* Returns the character, or 0 if the next is not one of `set`. */
static char take_one_of(struct text *text, const char *set) {
  return text->at < text->end && *text->at && strchr(set, *text->at) ? *text->at++ : '\0';
}

static void skip_blanks(struct reader *reader) {
  while (take_one_of(&reader->rest, " \t\r\n"))
    continue;
}

static bool accept(struct reader *reader, const char *token) {
  skip_blanks(reader);
  return take_prefix(&reader->rest, token);
}

static bool demand(struct reader *reader, const char *token) {
  return accept(reader, token) || expected(reader, token);
}

/* After an item of a tuple, list or dict: takes the comma, or leaves the closing bracket. */
static bool end_item(struct reader *reader, const char *closing) {
  if (accept(reader, ","))
    return true;
  struct text ahead = reader->rest;
  return take_prefix(&ahead, closing) || expected(reader, "a comma");
}

/* False if there is no digit, or the number does not fit. */
static bool take_digits(struct text *text, int64_t *value) {
  const char *start = text->at;
  *value = 0;
  for (char digit; (digit = take_one_of(text, "0123456789"));)
    if (__builtin_mul_overflow(*value, 10, value) ||
        __builtin_add_overflow(*value, digit - '0', value)) {
      text->at = start;
      return false;
    }
  return text->at > start;
}

static bool read_extent(struct reader *reader, int64_t *extent) {
  skip_blanks(reader);
  if (!take_digits(&reader->rest, extent))
    return expected(reader, "an extent from 0 to 2^63 - 1");
  take_one_of(&reader->rest, "L"); /* Python 2 */
  return true;
}

static bool read_shape(struct reader *reader, int64_t shape[LIBRETT_MAX_RANK], int *rank) {
  if (!demand(reader, "("))
    return false;
  for (*rank = 0; !accept(reader, ")"); ++*rank) {
    if (*rank == LIBRETT_MAX_RANK)
      return REFUSE(reader, "a shape has more than %d axes", LIBRETT_MAX_RANK);
    if (!read_extent(reader, &shape[*rank]) || !end_item(reader, ")"))
      return false;
  }
  return true;
}

/* Like NumPy, refuses an empty array too if its other extents are too large. */
static bool multiply_by_shape(struct reader *reader, const int64_t *shape, int rank,
                              int64_t *bytes) {
  bool empty = false;
  for (int i = 0; i < rank; i++)
    if (shape[i] == 0)
      empty = true;
    else if (__builtin_mul_overflow(*bytes, shape[i], bytes))
      return REFUSE(reader, "the array's size overflows 64 bits at extent %" PRId64, shape[i]);
  *bytes *= !empty;
  return true;
}

static bool read_string(struct reader *reader, struct text *content) {
  skip_blanks(reader);
  struct text *rest = &reader->rest;
  take_one_of(rest, "ub");
  char quote = take_one_of(rest, "'\"");
  if (!quote)
    return expected(reader, "a string");
  for (content->at = rest->at; rest->at < rest->end && *rest->at != quote; rest->at++)
    rest->at += *rest->at == '\\' && rest->at + 1 < rest->end;
  content->end = rest->at;
  return take_one_of(rest, "'\"") || expected(reader, "a closing quote");
}

/* A title may be any literal. Stops at the comma after it. */
static bool skip_title(struct reader *reader) {
  struct text *rest = &reader->rest, ignored;
  for (int depth = 0; rest->at < rest->end && (depth > 0 || *rest->at != ',');)
    if (*rest->at == '\'' || *rest->at == '"') {
      if (!read_string(reader, &ignored))
        return false;
    } else if (take_one_of(rest, "([{")) {
      depth++;
    } else if (take_one_of(rest, ")]}")) {
      depth--;
    } else {
      rest->at++;
    }
  return true;
}

/* Such as '<f8', '|S5', '<U3' or '<M8[ns]'. */
static bool read_scalar_type(struct reader *reader, int64_t *size) {
  struct text type;
  if (!read_string(reader, &type))
    return false;
  struct text rest = type;
  take_one_of(&rest, "<>|=");
  char kind = take_one_of(&rest, "biufcmMSaUVO");
  if (kind == 'O')
    return REFUSE(reader, "it holds pickled Python objects (dtype object or StringDType); save it "
                          "with a fixed-size dtype");
  bool has_size = kind && take_digits(&rest, size) && *size <= INT64_MAX / 4;
  bool has_time_unit = (kind == 'm' || kind == 'M') && take_one_of(&rest, "[");
  if (!has_size || (rest.at != rest.end && !has_time_unit))
    return REFUSE(reader, "the dtype '%s' is not one that numpy.save writes", excerpt(type).text);
  *size *= kind == 'U' ? 4 : 1;
  return true;
}

static bool read_type(struct reader *reader, int64_t *size);

/* The end of a tuple: a type, then perhaps a shape that makes it an array. */
static bool read_shaped_type(struct reader *reader, int64_t *size) {
  int64_t shape[LIBRETT_MAX_RANK];
  int rank = 0;
  if (!read_type(reader, size) || !end_item(reader, ")"))
    return false;
  return accept(reader, ")") ||
         (read_shape(reader, shape, &rank) && multiply_by_shape(reader, shape, rank, size) &&
          end_item(reader, ")") && demand(reader, ")"));
}

/* A string, or (title, string). */
static bool read_field_name(struct reader *reader) {
  struct text name;
  if (!accept(reader, "("))
    return read_string(reader, &name);
  return skip_title(reader) && demand(reader, ",") && read_string(reader, &name) &&
         demand(reader, ")");
}

/* Padding is listed as nameless fields, so the sizes add up to the whole. */
static bool read_fields(struct reader *reader, int64_t *size) {
  for (*size = 0; !accept(reader, "]");) {
    int64_t field_size = 0;
    if (!demand(reader, "(") || !read_field_name(reader) || !demand(reader, ",") ||
        !read_shaped_type(reader, &field_size) || !end_item(reader, "]"))
      return false;
    if (__builtin_add_overflow(*size, field_size, size))
      return REFUSE(reader, "the dtype's size overflows 64 bits");
  }
  return true;
}

static bool read_type(struct reader *reader, int64_t *size) {
  if (++reader->nesting > MAX_NESTING)
    return REFUSE(reader, "the dtype is nested more than %d deep", MAX_NESTING);
  bool read = accept(reader, "[")   ? read_fields(reader, size)
              : accept(reader, "(") ? read_shaped_type(reader, size)
                                    : read_scalar_type(reader, size);
  reader->nesting--;
  return read;
}

enum key { DESCR, FORTRAN_ORDER, SHAPE, KEYS };
static const char *const key_names[KEYS] = {"descr", "fortran_order", "shape"};

static bool read_value(struct reader *reader, enum key key, struct npy_header *header) {
  if (key == SHAPE)
    return read_shape(reader, header->shape, &header->rank);
  if (key == FORTRAN_ORDER) {
    header->fortran_order = accept(reader, "True");
    return header->fortran_order || accept(reader, "False") || expected(reader, "True or False");
  }
  skip_blanks(reader);
  header->descr = reader->rest.at;
  bool read = read_type(reader, &header->element_size);
  header->descr_length = (size_t)(reader->rest.at - header->descr);
  return read;
}

static bool read_dict(struct reader *reader, struct npy_header *header) {
  bool seen[KEYS] = {false};
  if (!demand(reader, "{"))
    return false;
  while (!accept(reader, "}")) {
    struct text name;
    if (!read_string(reader, &name) || !demand(reader, ":"))
      return false;
    enum key key = DESCR;
    while (key < KEYS && !equals(name, key_names[key]))
      key++;
    if (key == KEYS || seen[key])
      return REFUSE(reader, "the header has an unknown or repeated key, '%s'", excerpt(name).text);
    seen[key] = true;
    if (!read_value(reader, key, header) || !end_item(reader, "}"))
      return false;
  }
  for (enum key key = DESCR; key < KEYS; key++)
    if (!seen[key])
      return REFUSE(reader, "the header has no '%s'", key_names[key]);
  skip_blanks(reader);
  return reader->rest.at == reader->rest.end || expected(reader, "its end");
}

/* Narrows the reader from the whole file to the dict. */
static bool read_prefix(struct reader *reader, struct npy_header *header) {
  const unsigned char *file = (const unsigned char *)reader->rest.at;
  size_t size = (size_t)(reader->rest.end - reader->rest.at), length = 0;
  if (size == 0)
    return REFUSE(reader, "the file is empty");
  if (take_prefix(&reader->rest, "PK\3\4"))
    return REFUSE(reader, "this is a zip archive, as numpy.savez writes; unzip it first");
  if (!take_prefix(&reader->rest, NPY_MAGIC))
    return REFUSE(reader, "this is not a .npy file: it starts with \"%s\"",
                  excerpt(reader->rest).text);
  if (size < npy_prefix_bytes(2))
    return REFUSE(reader, "the file is truncated: it has only %zu bytes", size);
  int major = file[NPY_VERSION_AT], minor = file[NPY_VERSION_AT + 1];
  if (major < 1 || major > 3 || minor != 0)
    return REFUSE(reader, "its format version is %d.%d; known are 1.0, 2.0 and 3.0", major, minor);
  size_t prefix = npy_prefix_bytes(major);
  for (size_t i = NPY_LENGTH_AT; i < prefix; i++)
    length |= (size_t)file[i] << 8 * (i - NPY_LENGTH_AT);
  if (length > NPY_MAX_HEADER_BYTES)
    return REFUSE(reader, "the header claims %zu bytes; the limit is %d", length,
                  NPY_MAX_HEADER_BYTES);
  if (length > size - prefix)
    return REFUSE(reader, "the file is truncated: it ends inside its header of %zu bytes", length);
  header->utf8 = major == 3;
  header->data_start = (int64_t)(prefix + length);
  reader->rest = (struct text){(const char *)file + prefix, (const char *)file + prefix + length};
  return true;
}

bool npy_parse(const char *file, size_t size, struct npy_header *header, struct npy_error *error) {
  struct reader reader = {.rest = {file, file + size}, .error = error};
  *header = (struct npy_header){0};
  if (!read_prefix(&reader, header) || !read_dict(&reader, header))
    return false;
  header->data_bytes = header->element_size;
  if (!multiply_by_shape(&reader, header->shape, header->rank, &header->data_bytes))
    return false;
  int64_t present = (int64_t)size - header->data_start;
  if (present < header->data_bytes)
    return REFUSE(&reader,
                  "the file is truncated: the array needs %" PRId64 " bytes, but only %" PRId64
                  " follow the header",
                  header->data_bytes, present);
  return true;
}
