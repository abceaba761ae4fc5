#include "benchmarks/suites/cases.h"

#include "examples/support/cli.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { FIELDS = 4, MAX_FILE_BYTES = 16 << 20 };

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define NO_BREAK_SPACE "\xC2\xA0"
#define FIELD_SEPARATORS " \t;"

static char *read_text(const char *path) {
  FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
  if (!file)
    fail("%s", strerror(errno));
  char *text = resize_array(NULL, MAX_FILE_BYTES + 1, 1);
  size_t length = fread(text, 1, MAX_FILE_BYTES + 1, file);
  if (ferror(file))
    fail("%s", strerror(errno));
  fclose(file);
  if (length > MAX_FILE_BYTES)
    fail("a case file may hold at most %d MiB", MAX_FILE_BYTES >> 20);
  if (memchr(text, 0, length))
    fail("this is a binary or UTF-16 file; save it as UTF-8 text");
  text[length] = '\0';
  return text;
}

static void blank_out(char *text, const char *unwanted) {
  while ((text = strstr(text, unwanted)))
    memset(text, ' ', strlen(unwanted));
}

/* Blanks end a field, except inside brackets or quotes, or beside a comma. */
static char *field_end(char *field) {
  int depth = 0, quoted = 0;
  for (char *at = field;; at++) {
    depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
    quoted ^= *at == '"';
    if (*at == ',')
      at += strspn(at + 1, " ");
    else if (!*at ||
             (strchr(FIELD_SEPARATORS, *at) && depth <= 0 && !quoted && at[strspn(at, " ")] != ','))
      return at;
  }
}

static char *unquoted(char *field) {
  size_t length = strlen(field);
  if (length < 2 || field[0] != '"' || field[length - 1] != '"')
    return field;
  field[length - 1] = '\0';
  return field + 1;
}

static int split_fields(char *line, char *fields[FIELDS]) {
  int count = 0;
  while (*(line += strspn(line, FIELD_SEPARATORS))) {
    char *field = line;
    line = field_end(field);
    if (*line)
      *line++ = '\0';
    if (count < FIELDS)
      fields[count] = unquoted(field);
    count++;
  }
  return count;
}

static void read_line(struct case_list *list, char *line) {
  char *fields[FIELDS];
  line[strcspn(line, "#\x1A")] = '\0'; /* a comment, or the end-of-file mark of DOS */
  int count = split_fields(line, fields);
  if (count == 0)
    return;
  if (count != FIELDS)
    fail("found %d field%s starting with '%.40s'; expected suite, element bytes, extents and "
         "permutation, as in: mine 8 64,32,16 2,0,1",
         count, count == 1 ? "" : "s", fields[0]);
  if (strcasecmp(fields[2], "extents") == 0) /* a heading */
    return;
  struct tensor tensor = parse_tensor(fields[1], fields[2], fields[3]);
  if (tensor_bytes(&tensor) == 0)
    fail("extents %s hold no element, so there is nothing to time", fields[2]);
  add_case(list, fields[0], &tensor);
}

struct case_list read_cases(const char *path) {
  struct case_list list = {0};
  set_subject("%s", path);
  char *text = read_text(path);
  blank_out(text, BYTE_ORDER_MARK);
  blank_out(text, NO_BREAK_SPACE);
  char *next = text;
  for (int number = 1; *next; number++) {
    char *line = next, *end = line + strcspn(line, "\r\n");
    next = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != '\0');
    *end = '\0';
    set_subject("%s:%d", path, number);
    read_line(&list, line);
  }
  free(text);
  set_subject("%s", "");
  if (list.count == 0)
    fail("%s holds no cases", path);
  return list;
}
