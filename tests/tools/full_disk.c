/* Linked over librett-transpose's system calls: the disk fills at the one that DISK_FILLS_AT names,
 * as it does early on a local file system and late on a network one. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { DISK_BYTES = 1 << 20 };

static int fills_at(const char *call) {
  const char *chosen = getenv("DISK_FILLS_AT");
  return chosen && strcmp(chosen, call) == 0;
}

static int refuse(int error) {
  errno = error;
  return -1;
}

int fallocate(int fd, int mode, off_t offset, off_t len) {
  (void)fd, (void)mode, (void)offset, (void)len;
  return refuse(fills_at("fallocate") ? ENOSPC : EOPNOTSUPP);
}

ssize_t pwrite(int fd, const void *buf, size_t n, off_t offset) {
  if (fills_at("pwrite") && offset + (off_t)n > DISK_BYTES) {
    if (offset >= DISK_BYTES)
      return refuse(ENOSPC);
    n = (size_t)(DISK_BYTES - offset); /* the last write that fits is a short one */
  }
  return syscall(SYS_pwrite64, fd, buf, n, offset);
}

int fsync(int fd) {
  (void)fd;
  return fills_at("fsync") ? refuse(ENOSPC) : 0;
}
