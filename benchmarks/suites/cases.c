#include "benchmarks/suites/cases.h"

#include "examples/support/cli.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void add_case(struct case_list *list, const char *suite, const struct tensor *tensor) {
  if ((list->count & (list->count - 1)) == 0) /* full at each power of two */
    list->cases = resize_array(list->cases, 2 * (size_t)list->count, sizeof *list->cases);
  struct bench_case *added = &list->cases[list->count++];
  if (snprintf(added->suite, sizeof added->suite, "%s", suite) >= (int)sizeof added->suite)
    fail("the suite name '%s' is longer than %zu bytes", suite, sizeof added->suite - 1);
  added->tensor = *tensor;
}

static int is_named(const struct bench_case *item, const char *suites) {
  char family[sizeof item->suite];
  snprintf(family, sizeof family, "%.*s", (int)strcspn(item->suite, "-"), item->suite);
  return list_holds(suites, item->suite) || list_holds(suites, family);
}

static void require_suite(const struct case_list *list, const char *name) {
  char known[512] = "";
  for (int i = 0; i < list->count; i++) {
    if (is_named(&list->cases[i], name))
      return;
    size_t used = strlen(known);
    if (!list_holds(known, list->cases[i].suite))
      snprintf(known + used, sizeof known - used, " %s", list->cases[i].suite);
  }
  fail("no case is in suite '%s'; the suites are:%s", name, known);
}

void keep_suites(struct case_list *list, const char *suites) {
  char *names = strcpy(resize_array(NULL, strlen(suites) + 1, 1), suites);
  for (const char *name = strtok(names, ", "); name; name = strtok(NULL, ", "))
    require_suite(list, name);
  free(names);

  int kept = 0;
  for (int i = 0; i < list->count; i++)
    if (is_named(&list->cases[i], suites))
      list->cases[kept++] = list->cases[i];
  list->count = kept;
}

int drop_larger_than(struct case_list *list, int64_t bytes) {
  int before = list->count;
  list->count = 0;
  for (int i = 0; i < before; i++)
    if (tensor_bytes(&list->cases[i].tensor) <= bytes)
      list->cases[list->count++] = list->cases[i];
  return before - list->count;
}

void print_cases(const struct case_list *list) {
  for (int i = 0; i < list->count; i++) {
    const struct bench_case *item = &list->cases[i];
    struct tensor_text text = format_tensor(&item->tensor);
    printf("%s %" PRId64 " %s %s\n", item->suite, item->tensor.element_size, text.extents,
           text.permutation);
  }
}
