/* librett-transpose: transposes a .npy file, or test data to show the plan and its speed. */
#include "examples/support/cli.h"
#include "examples/transpose/modes.h"

#include <stdlib.h>

static const char usage[] =
    "Usage: librett-transpose IN.npy OUT.npy [--axes LIST] [--memory SIZE] [--quiet]\n"
    "       librett-transpose --dims LIST [--perm LIST] [--element-size BYTES]\n"
    "                         [--backend auto|gpu|host] [--explain]\n"
    "\n"
    "The first form writes numpy.transpose(IN, axes) in C order. OUT appears whole or not at all,\n"
    "and may be IN.\n"
    "  --axes LIST           as in NumPy, negative ones too (default: reversed)\n"
    "  --memory SIZE         for buffers, such as 64M (default: 1/16 of the file, 1M to "
    "512M)\n"
    "  --quiet               show no progress\n"
    "\n"
    "The second transposes test data, checks every element, and prints the plan and its speed.\n"
    "  --dims LIST           the extents, fastest first\n"
    "  --perm LIST           output axis i is input axis perm[i] (default: reversed)\n"
    "  --element-size BYTES  default: 8\n"
    "  --backend NAME        auto, the default, uses the GPU if there is one\n"
    "  --explain             list the candidates with their occupancy and predicted time\n"
    "\n"
    "A list may be written 2,0,1 or \"2 0 1\" or \"(2, 0, 1)\". Also: --help, --version.\n";

enum { AXES, MEMORY, QUIET, DIMS, PERM, ELEMENT_SIZE, EXPLAIN, BACKEND, OPTIONS };

static const struct option options[] = {{"axes", required_argument, NULL, AXES},
                                        {"memory", required_argument, NULL, MEMORY},
                                        {"quiet", no_argument, NULL, QUIET},
                                        {"dims", required_argument, NULL, DIMS},
                                        {"perm", required_argument, NULL, PERM},
                                        {"element-size", required_argument, NULL, ELEMENT_SIZE},
                                        {"explain", no_argument, NULL, EXPLAIN},
                                        {"backend", required_argument, NULL, BACKEND},
                                        STANDARD_OPTIONS};

static void refuse_options(const char *const *given, int first, int last, const char *why) {
  for (int option = first; option <= last; option++)
    if (given[option])
      fail("--%s %s", options[option].name, why);
}

int main(int argc, char **argv) {
  const char *given[OPTIONS] = {NULL};
  for (int option; (option = next_option(argc, argv, options, usage)) != -1;)
    given[option] = optarg ? optarg : "";
  librettBackend backend = parse_backend(given[BACKEND] ? given[BACKEND] : "auto");
  int files = argc - optind, wanted = given[DIMS] ? 0 : 2;
  if (files > wanted)
    fail("give two files or --dims, but '%s' is left over. Is it part of a list? Write a list "
         "without spaces, or in quotes",
         argv[argc - 1]);
  if (files < wanted)
    fail("give an input and an output file, or --dims; --help says more");

  if (given[DIMS]) {
    refuse_options(given, AXES, QUIET, "is for files; --help lists the options of --dims");
    struct tensor tensor =
        parse_tensor(given[ELEMENT_SIZE] ? given[ELEMENT_SIZE] : "8", given[DIMS], given[PERM]);
    transpose_and_check(&tensor, backend, given[EXPLAIN] != NULL);
    return EXIT_SUCCESS;
  }
  refuse_options(given, PERM, EXPLAIN, "goes with --dims; a file takes --axes");
  if (backend == LIBRETT_BACKEND_GPU)
    fail("--backend gpu goes with --dims; files are transposed on the host, which keeps up with "
         "the disk");
  struct piece_settings settings = {given[MEMORY] ? parse_size("--memory", given[MEMORY]) : 0,
                                    given[QUIET] != NULL};
  transpose_file(argv[optind], argv[optind + 1], given[AXES], settings);
  return EXIT_SUCCESS;
}
