#include "src/core/tuning_text.h"

#include "src/core/error.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

enum { FORMAT_VERSION = 1, QUOTED_BYTES = 40 };

#define BLANKS " \t"
#define LINE_ENDS "\r\n"
#define DAMAGED(...) RETT_FAIL(LIBRETT_FILE_ERROR, __VA_ARGS__)

typedef struct {
  int64_t count, checksum;
} tally;

/* A sum, so that the order of the lines does not matter. */
static void count_in(tally *total, const rett_winner *winner) {
  uint64_t hash = rett_hash_shape(&winner->shape);
  for (const char *letter = winner->device; *letter; letter++)
    hash = rett_mix(hash, (unsigned char)*letter);
  hash = rett_mix(rett_mix(hash, winner->usage.in_alignment), winner->usage.out_alignment);
  for (int i = 0; i < RETT_RECIPE_SETTINGS; i++)
    hash = rett_mix(hash, (uint32_t)winner->recipe.settings[i]);
  total->checksum = (int64_t)(((uint64_t)total->checksum + hash) & INT64_MAX);
  total->count++;
}

static void print_choice(FILE *file, const rett_winner *winner) {
  const rett_shape *shape = &winner->shape;
  (void)fprintf(file, "choice %d %d  %" PRId64 " %" PRId64 " ", winner->usage.in_alignment,
                winner->usage.out_alignment, shape->element_bytes, shape->rank);
  for (const rett_axis *axis = shape->axes; axis < shape->axes + shape->rank; axis++)
    (void)fprintf(file, " %" PRId64 " %" PRId64 " %" PRId64 " ", axis->extent, axis->in, axis->out);
  for (int i = 0; i < RETT_RECIPE_SETTINGS; i++)
    (void)fprintf(file, " %" PRId32, winner->recipe.settings[i]);
  (void)fputc('\n', file);
}

void rett_print_tuning(FILE *file, const rett_winner *list) {
  tally total = {0, 0};
  (void)fprintf(file, "librett tuning %d\n", FORMAT_VERSION);
  for (const char *device = NULL; list; list = list->next) {
    if (!device || strcmp(device, list->device) != 0)
      (void)fprintf(file, "device \"%s\"\n", list->device);
    device = list->device;
    print_choice(file, list);
    count_in(&total, list);
  }
  (void)fprintf(file, "end %" PRId64 " %" PRId64 "\n", total.count, total.checksum);
}

typedef struct {
  const char *at;
  int line;
  bool has_device;
  char device[RETT_DEVICE_NAME_BYTES];
  tally total;
  rett_winner *list;
} text_reader;

static librettResult unexpected(const text_reader *reader, const char *wanted) {
  if (!*reader->at)
    return DAMAGED("it is truncated: line %d ends where %s should be", reader->line, wanted);
  const size_t length = strcspn(reader->at, LINE_ENDS);
  return DAMAGED("line %d has \"%.*s\" where %s should be", reader->line,
                 length < QUOTED_BYTES ? (int)length : QUOTED_BYTES, reader->at, wanted);
}

/* strchr also finds the terminator, so the end of the text ends a word and a line. */
static bool is_one_of(char letter, const char *letters) {
  return strchr(letters, letter) != NULL;
}

static void advance(text_reader *reader, const char *to) {
  reader->at = to + strspn(to, BLANKS);
}

static bool take_word(text_reader *reader, const char *word) {
  const size_t length = strlen(word);
  if (strncmp(reader->at, word, length) != 0 || !is_one_of(reader->at[length], BLANKS LINE_ENDS))
    return false;
  advance(reader, reader->at + length);
  return true;
}

static librettResult take_number(text_reader *reader, const char *what, int64_t least, int64_t most,
                                 int64_t *number) {
  char *end = NULL;
  errno = 0;
  *number = strtoll(reader->at, &end, 10);
  if (!is_one_of(*reader->at, "-0123456789") || end == reader->at || errno != 0 ||
      !is_one_of(*end, BLANKS LINE_ENDS) || *number < least || *number > most)
    return unexpected(reader, what);
  advance(reader, end);
  return LIBRETT_SUCCESS;
}

static void skip_empty_lines(text_reader *reader) {
  for (advance(reader, reader->at); *reader->at && is_one_of(*reader->at, "#" LINE_ENDS);) {
    const char *end = reader->at + strcspn(reader->at, LINE_ENDS);
    advance(reader, end + (end[0] == '\r' && end[1] == '\n') + (end[0] != 0));
    reader->line++;
  }
}

static librettResult take_line_end(text_reader *reader) {
  if (!is_one_of(*reader->at, LINE_ENDS))
    return unexpected(reader, "the end of the line");
  skip_empty_lines(reader);
  return LIBRETT_SUCCESS;
}

static librettResult take_header(text_reader *reader) {
  static const char byte_order_mark[] = "\xEF\xBB\xBF";
  if (strncmp(reader->at, byte_order_mark, strlen(byte_order_mark)) == 0)
    reader->at += strlen(byte_order_mark);
  skip_empty_lines(reader);
  if (!take_word(reader, "librett") || !take_word(reader, "tuning"))
    return unexpected(reader, "the heading \"librett tuning\"");
  int64_t version = 0;
  RETT_TRY(take_number(reader, "the format version", 0, INT64_MAX, &version));
  if (version != FORMAT_VERSION)
    return DAMAGED("its format version is %" PRId64 ", and this library reads version %d", version,
                   FORMAT_VERSION);
  return take_line_end(reader);
}

/* The name runs to the line's last quote, so it may hold quotes and end in blanks. */
static librettResult take_device(text_reader *reader) {
  const char *end = memrchr(reader->at, '"', strcspn(reader->at, LINE_ENDS));
  if (*reader->at != '"' || !end || end == reader->at || end - reader->at > RETT_DEVICE_NAME_BYTES)
    return unexpected(reader, "a device's name in quotes");
  *(char *)mempcpy(reader->device, reader->at + 1, (size_t)(end - reader->at) - 1) = 0;
  reader->has_device = true;
  advance(reader, end + 1);
  return take_line_end(reader);
}

static librettResult take_shape(text_reader *reader, rett_shape *shape) {
  RETT_TRY(take_number(reader, "an element size", 1, INT64_MAX, &shape->element_bytes));
  RETT_TRY(take_number(reader, "a rank", 0, RETT_MAX_RANK, &shape->rank));
  for (rett_axis *axis = shape->axes; axis < shape->axes + shape->rank; axis++) {
    RETT_TRY(take_number(reader, "an extent", 2, INT64_MAX, &axis->extent));
    RETT_TRY(take_number(reader, "an input stride", INT64_MIN, INT64_MAX, &axis->in));
    RETT_TRY(take_number(reader, "an output stride", 1, INT64_MAX, &axis->out));
  }
  return LIBRETT_SUCCESS;
}

static librettResult take_recipe(text_reader *reader, rett_recipe *recipe) {
  for (int i = 0; i < RETT_RECIPE_SETTINGS; i++) {
    int64_t setting = 0;
    RETT_TRY(take_number(reader, "a plan's setting", INT32_MIN, INT32_MAX, &setting));
    recipe->settings[i] = (int32_t)setting;
  }
  return LIBRETT_SUCCESS;
}

static librettResult take_choice(text_reader *reader) {
  if (reader->total.count == RETT_MAX_WINNERS)
    return DAMAGED("line %d is past the limit of %d choices", reader->line, RETT_MAX_WINNERS);
  int64_t in = 0;
  int64_t out = 0;
  rett_shape shape;
  RETT_TRY(take_number(reader, "an alignment", 1, RETT_IN_ALIGNMENT, &in));
  RETT_TRY(take_number(reader, "an alignment", 1, RETT_OUT_ALIGNMENT, &out));
  RETT_TRY(take_shape(reader, &shape));
  const rett_usage usage = {.in_alignment = (uint8_t)in, .out_alignment = (uint8_t)out};
  rett_winner *winner = rett_winner_create(reader->device, usage, &shape);
  if (!winner)
    return RETT_NO_MEMORY("a measured choice");
  winner->next = reader->list;
  reader->list = winner;
  RETT_TRY(take_recipe(reader, &winner->recipe));
  count_in(&reader->total, winner);
  return take_line_end(reader);
}

static librettResult take_end(text_reader *reader) {
  tally stated = {0, 0};
  RETT_TRY(take_number(reader, "the number of choices", 0, INT64_MAX, &stated.count));
  RETT_TRY(take_number(reader, "the checksum", 0, INT64_MAX, &stated.checksum));
  if (stated.count != reader->total.count)
    return DAMAGED("it was edited: line %d counts %" PRId64 " choices, but there are %" PRId64,
                   reader->line, stated.count, reader->total.count);
  if (stated.checksum != reader->total.checksum)
    return DAMAGED("it was edited or truncated: the checksum on line %d does not match",
                   reader->line);
  RETT_TRY(take_line_end(reader));
  return *reader->at ? unexpected(reader, "the end of the file") : LIBRETT_SUCCESS;
}

static librettResult take_file(text_reader *reader) {
  RETT_TRY(take_header(reader));
  while (!take_word(reader, "end")) {
    if (take_word(reader, "device"))
      RETT_TRY(take_device(reader));
    else if (reader->has_device && take_word(reader, "choice"))
      RETT_TRY(take_choice(reader));
    else
      return unexpected(reader, reader->has_device ? "\"device\", \"choice\" or \"end\""
                                                   : "\"device\" or \"end\"");
  }
  return take_end(reader);
}

librettResult rett_parse_tuning(const char *text, size_t size, rett_winner **list) {
  if (size == 0)
    return DAMAGED("it is empty");
  if (strlen(text) < size)
    return DAMAGED("byte %zu is zero, so it is binary or UTF-16, not UTF-8 text", strlen(text));
  text_reader reader = {.at = text, .line = 1};
  const librettResult status = take_file(&reader);
  if (status == LIBRETT_SUCCESS)
    *list = reader.list;
  else
    rett_free_winners(reader.list);
  return status;
}
