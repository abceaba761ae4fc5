/* Matches AMD target names: a processor, then features that are on or off, as in gfx90a:xnack-. */
#include "src/backend_gpu.h"

/* A name such as gfx11-generic or native, which only the runtime can judge. */
static bool names_a_family(const char *target, size_t processor_length) {
  return strncmp(target, "gfx", 3) != 0 || memchr(target, '-', processor_length) != NULL;
}

static bool target_covers(const char *target, const char *device) {
  size_t length = strcspn(target, ": ");
  if (names_a_family(target, length))
    return true;
  if (length != strcspn(device, ":") || strncmp(target, device, length) != 0)
    return false;
  for (const char *feature = target + length; *feature == ':'; feature += length) {
    length = 1 + strcspn(feature + 1, ": ");
    if (!memmem(device, strlen(device), feature, length))
      return false;
  }
  return true;
}

bool rett_amd_targets_cover(const char *built, const char *device) {
  for (; *built; built += strspn(built, " ")) {
    if (target_covers(built, device))
      return true;
    built += strcspn(built, " ");
  }
  return false;
}
