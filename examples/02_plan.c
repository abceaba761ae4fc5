/* Plan once and run many times: frames of interleaved RGB become planes. */
#include <librett.h>
#include <stdio.h>

enum { FRAMES = 2, HEIGHT = 2, WIDTH = 2, CHANNELS = 3 };

int main(void) {
  const char pixels[FRAMES][HEIGHT * WIDTH * CHANNELS + 1] = {"rgbrgbRGBRGB", "RGBrgbRGBrgb"};
  char planes[FRAMES][CHANNELS * HEIGHT * WIDTH + 1] = {""};
  librettProblem problem = {.rank = 3,
                            .extents = (int64_t[]){HEIGHT, WIDTH, CHANNELS},
                            .permutation = (int[]){2, 0, 1},
                            .elementSize = 1,
                            .order = LIBRETT_ROW_MAJOR,
                            .backend = LIBRETT_BACKEND_HOST};
  librettHandle plan;
  char description[256];
  librettResult status = librettCreate(&plan, &problem);
  if (status == LIBRETT_SUCCESS)
    status = librettDescribe(plan, description, sizeof description);
  for (int frame = 0; frame < FRAMES && status == LIBRETT_SUCCESS; frame++)
    status = librettRun(plan, pixels[frame], planes[frame], NULL, NULL, NULL);
  if (status != LIBRETT_SUCCESS) {
    fprintf(stderr, "%s\n", librettLastError());
    return 1;
  }
  librettDestroy(plan);
  fprintf(stderr, "plan: %s\n", description);
  printf("%s\n%s\n", planes[0], planes[1]);
  return 0;
}
/* Output:
rrRRggGGbbBB
RrRrGgGgBbBb
*/
