#include "examples/transpose/output_file.h"

#include "examples/support/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const int fatal_signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGPIPE,
                                    SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGBUS};

static struct {
  const char *name; /* as the user gave it */
  char target[PATH_MAX], temporary[PATH_MAX + 16];
  int descriptor;
  bool replaces;
  volatile sig_atomic_t unfinished;
} output;

static _Noreturn void fail_to_write(void) {
  fail("cannot write %s: %s", output.name, strerror(errno));
}

static void discard(void) {
  if (output.unfinished)
    unlink(output.temporary);
}

static void discard_and_die(int number) {
  static const char shrunk[] = "the input file shrank or could not be read\n";
  discard();
  if (number == SIGBUS && write(STDERR_FILENO, shrunk, sizeof shrunk - 1) > 0)
    _exit(EXIT_FAILURE);
  signal(number, SIG_DFL);
  raise(number);
}

/* Signals wait meanwhile, so that none falls between making the file and noting it. */
static void create_temporary(void) {
  sigset_t all, before;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &before);
  for (int i = 0; i < COUNT_OF(fatal_signals); i++)
    if (signal(fatal_signals[i], discard_and_die) == SIG_IGN) /* as under nohup */
      signal(fatal_signals[i], SIG_IGN);
  signal(SIGXFSZ, SIG_IGN); /* the write fails instead */
  atexit(discard);

  const char *slash = strrchr(output.target, '/');
  snprintf(output.temporary, sizeof output.temporary, "%.*s.librett-XXXXXX",
           slash ? (int)(slash + 1 - output.target) : 0, output.target);
  output.descriptor = mkstemp(output.temporary);
  if (output.descriptor < 0)
    fail_to_write();
  output.unfinished = 1;
  sigprocmask(SIG_SETMASK, &before, NULL);
}

/* A link is followed, so that the file it names is the one replaced. */
static void find_target(struct stat *existing) {
  output.replaces = lstat(output.name, existing) == 0;
  if (!output.replaces) {
    if (errno != ENOENT || !*output.name)
      fail_to_write();
    snprintf(output.target, sizeof output.target, "%s", output.name);
    return;
  }
  if (stat(output.name, existing) != 0)
    fail("cannot write %s: it is a link that leads to no file", output.name);
  if (!S_ISREG(existing->st_mode))
    fail("cannot write %s: it is not a regular file", output.name);
  if (!realpath(output.name, output.target) || access(output.target, W_OK) != 0)
    fail_to_write();
}

static void set_permissions(const struct stat *existing) {
  mode_t mask = umask(0);
  umask(mask);
  mode_t mode = output.replaces ? existing->st_mode & ACCESSPERMS : DEFFILEMODE & ~mask;
  if (output.replaces && fchown(output.descriptor, existing->st_uid, existing->st_gid) != 0 &&
      fchown(output.descriptor, (uid_t)-1, existing->st_gid) != 0)
    mode &= ~(mode_t)S_IRWXG;      /* those rights were meant for another group */
  fchmod(output.descriptor, mode); /* some file systems have no modes */
}

void open_output(const char *path, int64_t bytes) {
  struct stat existing;
  output.name = path;
  find_target(&existing);
  create_temporary();
  set_permissions(&existing);
  /* Finds a full disk before the work, on the file systems that can tell. */
  if (fallocate(output.descriptor, 0, 0, bytes) != 0 && errno != EOPNOTSUPP)
    fail("cannot write %" PRId64 " bytes to %s: %s", bytes, path, strerror(errno));
}

void write_output(const char *bytes, int64_t length, int64_t offset) {
  for (int64_t done = 0; done < length;) {
    ssize_t written =
        pwrite(output.descriptor, bytes + done, (size_t)(length - done), offset + done);
    if (written < 0)
      fail_to_write();
    done += written;
  }
}

/* An older file is given up only once the new one is on the disk. */
void commit_output(void) {
  if ((output.replaces && fsync(output.descriptor) != 0) || close(output.descriptor) != 0 ||
      rename(output.temporary, output.target) != 0)
    fail_to_write();
  output.unfinished = 0;
}
