/* Bytes are read as a tuning file. No fuzzer guesses a checksum, so their start is also taken as
 * the recipe in a file whose checksum is right, and the problem that it names must still run
 * correctly.
 */
#include "src/core/problem.h"
#include "src/core/tuning_text.h"
#include "tests/fuzz/fuzz.h"

static rett_winner *print_and_parse(const rett_winner *list) {
  char *text = NULL;
  size_t size = 0;
  FILE *file = open_memstream(&text, &size);
  require(file, "out of memory");
  rett_print_tuning(file, list);
  fclose(file);
  rett_winner *parsed = NULL;
  require(!rett_parse_tuning(text, size, &parsed), librettLastError());
  free(text);
  return parsed;
}

static void read_as_text(const uint8_t *data, size_t size) {
  char *text = calloc(1, size + 1);
  require(text, "out of memory");
  memcpy(text, data, size);
  rett_winner *list = NULL;
  const librettResult status = rett_parse_tuning(text, size, &list);
  require(status == LIBRETT_SUCCESS || (status == LIBRETT_FILE_ERROR && !list), text);
  if (list)
    rett_free_winners(print_and_parse(list));
  rett_remember_winners(list);
  free(text);
}

static void read_as_recipe(const uint8_t *data) {
  test_case c = case_from_text(4, "9,3,11", "2,1,0");
  c.backend = fuzz_backend(data[sizeof(rett_recipe)]);
  const librettProblem problem = case_problem(&c);
  char device[RETT_DEVICE_NAME_BYTES];
  rett_key key;
  require(!librettInspectDeviceName(c.backend, device, sizeof device), device);
  require(!rett_read_problem(&problem, &key), librettLastError());
  const rett_usage aligned = {.in_alignment = RETT_IN_ALIGNMENT,
                              .out_alignment = RETT_OUT_ALIGNMENT};
  rett_winner *forged = rett_winner_create(device, aligned, &key.shape);
  require(forged, "out of memory");
  memcpy(&forged->recipe, data, sizeof forged->recipe);
  rett_remember_winners(print_and_parse(forged));
  rett_free_winners(forged);
  fuzz_verify(&c, 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  read_as_text(data, size);
  if (size == sizeof(rett_recipe) + 1)
    read_as_recipe(data);
  rett_forget_winners();
  return 0;
}
