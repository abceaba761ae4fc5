/* Reading and replacing the file that holds measured choices. */
#include "src/core/error.h"
#include "src/core/tuning_text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { MAX_FILE_MIB = 64 }; /* RETT_MAX_WINNERS of the highest rank need less */

static librettResult system_failure(void) {
  return RETT_FAIL(LIBRETT_FILE_ERROR, "%s", strerror(errno));
}

static librettResult check_regular(const struct stat *file) {
  if (!S_ISREG(file->st_mode))
    return RETT_FAIL(LIBRETT_FILE_ERROR, "it is not a regular file");
  return LIBRETT_SUCCESS;
}

static librettResult read_winners(FILE *file, rett_winner **list) {
  struct stat about;
  if (fstat(fileno(file), &about) != 0)
    return system_failure();
  RETT_TRY(check_regular(&about));
  if (about.st_size > (off_t)MAX_FILE_MIB << 20)
    return RETT_FAIL(LIBRETT_FILE_ERROR, "it has %lld bytes, over the limit of %d MiB",
                     (long long)about.st_size, MAX_FILE_MIB);
  char *text = calloc(1, (size_t)about.st_size + 1);
  if (!text)
    return RETT_NO_MEMORY("its text");
  const size_t size = fread(text, 1, (size_t)about.st_size, file);
  const librettResult status =
      ferror(file) ? system_failure() : rett_parse_tuning(text, size, list);
  free(text);
  return status;
}

static librettResult open_stream(const char *path, int flags, const char *mode, FILE **file) {
  const int descriptor = open(path, flags | O_CLOEXEC, 0666);
  if (descriptor < 0)
    return system_failure();
  *file = fdopen(descriptor, mode);
  if (*file)
    return LIBRETT_SUCCESS;
  close(descriptor);
  return RETT_NO_MEMORY("a file's buffer");
}

static librettResult load(const char *path) {
  FILE *file = NULL;
  RETT_TRY(open_stream(path, O_RDONLY | O_NONBLOCK, "r", &file)); /* a pipe must not hang it */
  rett_winner *list = NULL;
  const librettResult status = read_winners(file, &list);
  (void)fclose(file);
  rett_remember_winners(list);
  return status;
}

/* `old` is the file to be replaced, whose permissions carry over, or NULL. */
static librettResult write_winners(FILE *file, const struct stat *old) {
  rett_winner *list = NULL;
  RETT_TRY(rett_copy_winners(&list));
  rett_print_tuning(file, list);
  const bool written = fflush(file) == 0 && !ferror(file) && fsync(fileno(file)) == 0;
  const librettResult status = written ? LIBRETT_SUCCESS : system_failure();
  rett_free_winners(list);
  if (old)
    (void)fchmod(fileno(file), old->st_mode & 0777); /* not every file system has them */
  return status;
}

/* The draft's name differs between threads, processes, and the machines of a cluster. */
static librettResult replace(const char *path, const struct stat *old) {
  static atomic_uint drafts;
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  char draft[PATH_MAX + 64];
  (void)snprintf(draft, sizeof draft, "%s.%x-%x-%lx.tmp", path, (unsigned)getpid(),
                 atomic_fetch_add(&drafts, 1), (unsigned long)now.tv_nsec);
  FILE *file = NULL;
  librettResult status = open_stream(draft, O_WRONLY | O_CREAT | O_EXCL, "w", &file);
  if (status == LIBRETT_FILE_ERROR)
    return status;
  if (file) {
    status = write_winners(file, old);
    if (fclose(file) != 0 && status == LIBRETT_SUCCESS)
      status = system_failure();
  }
  if (status == LIBRETT_SUCCESS && rename(draft, path) != 0)
    status = system_failure();
  if (status != LIBRETT_SUCCESS)
    unlink(draft);
  return status;
}

/* Follows links, so that it is the file that is replaced and not a link to it. */
static librettResult save(const char *path) {
  char target[PATH_MAX];
  struct stat old;
  if (!realpath(path, target) || stat(target, &old) != 0)
    return errno == ENOENT ? replace(path, NULL) : system_failure();
  RETT_TRY(check_regular(&old));
  return replace(target, &old);
}

static librettResult with_path(librettResult (*action)(const char *), const char *verb,
                               const char *path) {
  if (!path || !*path)
    return RETT_REFUSE("the path of the tuning file is %s", path ? "empty" : "NULL");
  const librettResult status = action(path);
  if (status != LIBRETT_SUCCESS)
    rett_fail(status, "cannot %s the tuning file %.700s: %s", verb, path, librettLastError());
  return status;
}

librettResult librettSaveTuning(const char *path) {
  return with_path(save, "save", path);
}

librettResult librettLoadTuning(const char *path) {
  return with_path(load, "load", path);
}
