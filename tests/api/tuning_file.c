#include "src/core/winners.h"
#include "tests/api/api.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { TEXT_BYTES = 4096 };

static char folder[] = "librett-tuning-XXXXXX";
static char saved[TEXT_BYTES]; /* the text of "saved", in which 5 rows choose 4 and 6 choose 2 */

static void read_file(const char *path, char text[TEXT_BYTES]) {
  FILE *file = fopen(path, "r");
  ck_assert_ptr_nonnull(file);
  text[fread(text, 1, TEXT_BYTES - 1, file)] = 0;
  fclose(file);
}

static librettResult load_bytes(const char *bytes, size_t size) {
  unlink("loaded"); /* quicker than truncating it, which some file systems flush */
  FILE *file = fopen("loaded", "w");
  if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
    test_die("cannot write a tuning file");
  return librettLoadTuning("loaded");
}

/* Loads the saved text with each `from` changed into `to`. */
static librettResult load_changed(const char *from, const char *to) {
  char text[TEXT_BYTES];
  char *end = text;
  const char *rest = saved;
  ck_assert_ptr_nonnull(strstr(rest, from));
  for (const char *found = NULL; (found = strstr(rest, from)); rest = found + strlen(from))
    end = stpcpy(mempcpy(end, rest, (size_t)(found - rest)), to);
  return load_bytes(text, (size_t)(stpcpy(end, rest) - text));
}

static void assert_choices(int of_five_rows, int of_six_rows) {
  ck_assert_int_eq(mock_choice(mock_matrix(5)), of_five_rows);
  ck_assert_int_eq(mock_choice(mock_matrix(6)), of_six_rows);
}

static void enter_folder(void) {
  memset(strrchr(folder, '-') + 1, 'X', 6);
  ck_assert(mkdtemp(folder) && chdir(folder) == 0);
  mock.seconds[4] = 1e-6;
  assert_success(librettMeasure(mock_matrix(5), MOCK_IN, MOCK_OUT, NULL));
  mock.seconds[2] = 1e-7;
  assert_success(librettMeasure(mock_matrix(6), MOCK_IN, MOCK_OUT, NULL));
  assert_success(librettSaveTuning("saved"));
  read_file("saved", saved);
  rett_forget_winners();
}

/* Also shows that no draft was left behind. */
static void leave_folder(void) {
  unlink("saved");
  unlink("loaded");
  ck_assert(chdir("..") == 0 && rmdir(folder) == 0);
}

START_TEST(choices_come_back_for_live_and_later_plans) {
  const librettHandle live = mock_matrix(5);
  assert_choices(0, 0);
  assert_success(librettLoadTuning("saved"));
  ck_assert_int_eq(mock_choice(live), 4);
  assert_choices(4, 2);
}
END_TEST

START_TEST(another_devices_choices_are_skipped_but_kept) {
  mock.device = 2;
  assert_success(librettLoadTuning("saved"));
  assert_choices(0, 0);
  assert_success(librettMeasure(mock_matrix(5), MOCK_IN, MOCK_OUT, NULL));
  assert_success(librettSaveTuning("saved"));
  rett_forget_winners();
  assert_success(librettLoadTuning("saved"));
  assert_choices(2, 0);
  mock.device = 0;
  assert_choices(4, 2);
}
END_TEST

START_TEST(a_choice_that_the_planner_does_not_offer_is_skipped) {
  mock.candidates = 3;
  assert_success(librettLoadTuning("saved"));
  assert_choices(0, 2);
}
END_TEST

static const char *const respellings[][2] = {{"\n", "\r\n"},
                                             {"\n", "\r"},
                                             {"\n", " \t\n\n  "},
                                             {"librett", "\xEF\xBB\xBFlibrett"},
                                             {"librett", "# for the cluster\nlibrett"},
                                             {"choice ", "# a note\nchoice\t"}};

START_TEST(spelling_does_not_matter) {
  assert_success(load_changed(respellings[_i][0], respellings[_i][1]));
  assert_choices(4, 2);
}
END_TEST

static const char *const damage[][3] = {
    {"tuning 1", "tuning 2", "format version is 2"},
    {"librett", "other", "line 1 has \"other tuning 1\""},
    {"80GB", "40GB", "checksum on line 5"},
    {" 4 -7", " 3 -7", "edited"},
    {"80GB\"", "80GB", "where a device's name in quotes should be"},
    {"device", "#device", "line 3 has \"choice"},
    {"end 2", "end 3", "counts 3 choices, but there are 2"},
    {"end", "#end", "truncated"},
    {"  4 2 ", "  4 65 ", "where a rank should be"},
    {"16 64", "16 99999999999999999999", "where an alignment should be"},
    {"-7", "-7.0", "where a plan's setting should be"},
    {"-7", "-7 0", "where the end of the line should be"}};

START_TEST(an_edited_file_is_refused_whole) {
  assert_error(load_changed(damage[_i][0], damage[_i][1]), LIBRETT_FILE_ERROR, damage[_i][2]);
  assert_choices(0, 0);
}
END_TEST

START_TEST(a_file_cut_anywhere_is_refused_whole) {
  for (size_t size = 0; size + 1 < strlen(saved); size++)
    assert_error(load_bytes(saved, size), LIBRETT_FILE_ERROR, "tuning file loaded");
  assert_choices(0, 0);
  assert_success(load_bytes(saved, strlen(saved) - 1)); /* only the last newline is missing */
  assert_choices(4, 2);
}
END_TEST

START_TEST(what_is_not_a_tuning_file_is_refused_quickly) {
  assert_error(librettLoadTuning("absent"), LIBRETT_FILE_ERROR, "absent: No such file");
  assert_error(librettLoadTuning("."), LIBRETT_FILE_ERROR, "not a regular file");
  assert_error(load_bytes("\xFF\xFEl\0i\0", 6), LIBRETT_FILE_ERROR, "UTF-16");
  ck_assert_int_eq(truncate("loaded", 65 << 20), 0);
  assert_error(librettLoadTuning("loaded"), LIBRETT_FILE_ERROR, "limit of 64 MiB");
  ck_assert(unlink("loaded") == 0 && mkfifo("loaded", 0600) == 0);
  assert_error(librettLoadTuning("loaded"), LIBRETT_FILE_ERROR, "not a regular file");
  assert_error(librettSaveTuning("loaded"), LIBRETT_FILE_ERROR, "not a regular file");
  assert_error(librettSaveTuning("absent/file"), LIBRETT_FILE_ERROR, "No such file");
}
END_TEST

START_TEST(a_save_that_runs_out_of_room_keeps_the_old_file) {
  struct rlimit usual;
  getrlimit(RLIMIT_FSIZE, &usual);
  signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){10, usual.rlim_max});
  const librettResult status = librettSaveTuning("saved");
  setrlimit(RLIMIT_FSIZE, &usual);
  assert_error(status, LIBRETT_FILE_ERROR, "File too large");
  assert_success(librettLoadTuning("saved"));
  assert_choices(4, 2);
}
END_TEST

START_TEST(saving_keeps_links_and_permissions) {
  ck_assert(chmod("saved", 0640) == 0 && symlink("saved", "loaded") == 0);
  assert_success(librettSaveTuning("loaded"));
  char text[TEXT_BYTES];
  read_file("saved", text);
  ck_assert_str_eq(text, "librett tuning 1\nend 0 0\n");
  struct stat about;
  ck_assert(stat("saved", &about) == 0 && (about.st_mode & 0777) == 0640);
  assert_success(librettLoadTuning("loaded"));
}
END_TEST

void add_tuning_file_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, enter_folder, leave_folder);
  tcase_add_test(tests, choices_come_back_for_live_and_later_plans);
  tcase_add_test(tests, another_devices_choices_are_skipped_but_kept);
  tcase_add_test(tests, a_choice_that_the_planner_does_not_offer_is_skipped);
  tcase_add_loop_test(tests, spelling_does_not_matter, 0, COUNT(respellings));
  tcase_add_loop_test(tests, an_edited_file_is_refused_whole, 0, COUNT(damage));
  tcase_add_test(tests, a_file_cut_anywhere_is_refused_whole);
  tcase_add_test(tests, what_is_not_a_tuning_file_is_refused_quickly);
  tcase_add_test(tests, a_save_that_runs_out_of_room_keeps_the_old_file);
  tcase_add_test(tests, saving_keeps_links_and_permissions);
}
