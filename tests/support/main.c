#include "tests/support/suite.h"

#include <stdbool.h>
#include <stdlib.h>

int main(void) {
  setenv("CK_DEFAULT_TIMEOUT", "0", 0); /* CTest holds the time limit */
  SRunner *runner = srunner_create(test_suite());
  srunner_run_all(runner, CK_ENV);
  bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
  srunner_free(runner);
  return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
