#include "tests/api/api.h"

#include <pthread.h>

void on_another_thread(void *(*function)(void *), void *argument) {
  pthread_t thread;
  ck_assert_int_eq(pthread_create(&thread, NULL, function, argument), 0);
  ck_assert_int_eq(pthread_join(thread, NULL), 0);
}

Suite *test_suite(void) {
  static const struct {
    const char *name;
    void (*add)(TCase *);
  } parts[] = {{"refusals", add_refusal_tests},  {"overlap", add_overlap_tests},
               {"run", add_run_tests},           {"batch", add_batch_tests},
               {"handles", add_handle_tests},    {"cache", add_cache_tests},
               {"measure", add_measure_tests},   {"tuning-file", add_tuning_file_tests},
               {"inspect", add_inspection_tests}};
  Suite *suite = suite_create("api");
  for (int i = 0; i < COUNT(parts); i++) {
    TCase *tests = tcase_create(parts[i].name);
    tcase_add_checked_fixture(tests, mock_setup, mock_teardown);
    parts[i].add(tests);
    suite_add_tcase(suite, tests);
  }
  return suite;
}
