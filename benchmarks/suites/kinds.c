/* Suites in which each case is a known kind of transpose. A seed changes only the extents. */
#include "benchmarks/suites/draw.h"

#include "examples/support/cli.h"

#include <ctype.h>

/* About 200 MiB of floats whose leading axes are multiples of 16. Variant 0 is balanced, 1 has a
 * long first input axis, and 2 a long axis that leads the output or follows the shared one. */
static struct tensor draw_ttc(struct dice *dice, const char *permutation, int variant) {
  struct tensor tensor = {.element_size = 4};
  double weights[LIBRETT_MAX_RANK] = {0};
  int steps[LIBRETT_MAX_RANK];
  set_permutation(&tensor, permutation);
  int output_lead = tensor.permutation[tensor.permutation[0] == 0];
  for (int i = 0; i < tensor.rank; i++) {
    steps[i] = i == 0 || i == tensor.permutation[0] ? 16 : 1;
    weights[i] = draw_factor(dice, 1.25) * (steps[i] > 1 && tensor.rank > 3 ? 1.6 : 1);
  }
  if (variant > 0) {
    int longer = variant == 1 ? 0 : output_lead;
    int shorter = output_lead != 1 ? 1 : tensor.rank > 2 ? 2 : 1 - longer;
    double stretch = tensor.rank == 6 ? 3 : 6;
    weights[longer] *= stretch;
    weights[shorter] /= stretch;
  }
  fit_extents(&tensor, 205 * MIB, weights, steps);
  return tensor;
}

void add_ttc57(struct case_list *list, struct dice *dice) {
  static const char *const permutations[] = {
      "10",    "021",   "102",   "210",   "0321",   "2130",   "2031",   "1032",   "3210",  "04213",
      "32140", "20413", "13042", "43210", "032541", "320514", "204153", "325104", "543210"};
  for (int i = 0; i < 3 * COUNT_OF(permutations); i++) {
    struct tensor tensor = draw_ttc(dice, permutations[i / 3], i % 3);
    add_case(list, "ttc57", &tensor);
  }
}

/* In `axes`, a digit is an extent and a letter is drawn once from its range. A star is fitted to
 * the size, and so is a plus, to a multiple of 64. */
struct kind {
  int element_size;
  const char *axes, *permutation;
  int mebibytes;
};

static const struct {
  int least, most, step;
} ranges['z' + 1] = {
    ['a'] = {14, 112, 14},      /* a feature map's side */
    ['b'] = {5, 10, 1},         /* a late feature map's side */
    ['c'] = {128, 512, 64},     /* channels */
    ['C'] = {1024, 4096, 256},  /* late channels */
    ['d'] = {64, 160, 32},      /* the width of an attention head */
    ['e'] = {8, 48, 4},         /* heads */
    ['t'] = {1024, 4096, 512},  /* tokens */
    ['i'] = {160, 384, 32},     /* a network's input image */
    ['w'] = {1280, 2560, 64},   /* a video frame */
    ['h'] = {720, 1440, 40},    /* */
    ['W'] = {640, 1280, 32},    /* half of one */
    ['H'] = {360, 720, 20},     /* */
    ['m'] = {8192, 24576, 512}, /* a weight matrix */
    ['p'] = {8, 32, 8},         /* a patch's side */
    ['g'] = {12, 24, 1},        /* patches along a side */
    ['l'] = {600, 1200, 20},    /* auxiliary functions */
    ['o'] = {30, 75, 1},        /* blocks of orbitals */
    ['O'] = {15, 30, 1},        /* */
    ['v'] = {80, 150, 1},       /* */
    ['r'] = {32, 80, 8},        /* rounded blocks */
    ['R'] = {16, 32, 4},        /* */
    ['n'] = {256, 376, 8},      /* a contraction's index */
    ['f'] = {193, 385, 32},     /* half of a real FFT, plus one */
    ['F'] = {384, 640, 64},     /* an FFT */
};

static void add_kinds(struct case_list *list, struct dice *dice, const char *suite,
                      const struct kind *kinds, int count) {
  for (const struct kind *kind = kinds; kind < kinds + count; kind++) {
    struct tensor tensor = {.element_size = kind->element_size};
    int64_t drawn[COUNT_OF(ranges)] = {0};
    int steps[LIBRETT_MAX_RANK];
    set_permutation(&tensor, kind->permutation);
    for (int i = 0; i < tensor.rank; i++) {
      unsigned char axis = (unsigned char)kind->axes[i];
      if (isalpha(axis) && !drawn[axis]) {
        int64_t choices = (ranges[axis].most - ranges[axis].least) / ranges[axis].step;
        drawn[axis] = ranges[axis].least + ranges[axis].step * draw_integer(dice, 0, choices);
      }
      tensor.extents[i] = isdigit(axis) ? axis - '0' : drawn[axis];
      steps[i] = axis == '+' ? 64 : 1;
    }
    fit_extents(&tensor, (double)(kind->mebibytes * MIB), NULL, steps);
    add_case(list, suite, &tensor);
  }
}

void add_layouts(struct case_list *list, struct dice *dice) {
  static const struct kind kinds[] = {
      {2, "aac*", "2013", 288},     /* NCHW to NHWC */
      {2, "caa*", "1203", 288},     /* and back */
      {2, "bbC*", "2013", 200},     /* NCHW to NHWC, deep in a network */
      {2, "ii3*", "2013", 288},     /* and at its input */
      {1, "3wh*", "1203", 288},     /* interleaved to planar */
      {1, "wh3*", "2013", 288},     /* and back */
      {2, "det*", "0213", 256},     /* splitting heads */
      {2, "det*", "2013", 256},     /* transposing keys */
      {1, "m+", "10", 256},         /* weights */
      {2, "m+", "10", 256},         /* */
      {2, "WH22*", "20314", 256},   /* pixel shuffle */
      {1, "pgpg3*", "024135", 288}, /* cutting patches */
  };
  add_kinds(list, dice, "layouts", kinds, COUNT_OF(kinds));
}

/* A state vector of 24 qubits in which four pairs change places. */
static struct tensor draw_qubit_swaps(struct dice *dice) {
  struct tensor order = {.rank = 24}, tensor = {.rank = 24, .element_size = 16};
  draw_permutation(dice, &order);
  for (int i = 0; i < tensor.rank; i++) {
    tensor.extents[i] = 2;
    tensor.permutation[order.permutation[i]] = order.permutation[i < 8 ? i ^ 1 : i];
  }
  return tensor;
}

void add_apps(struct case_list *list, struct dice *dice) {
  static const struct kind kinds[] = {
      /* coupled-cluster blocks */
      {8, "lr*", "021", 18},
      {8, "lo*", "102", 22},
      {8, "l**", "120", 19},
      {8, "rr**", "0213", 20},
      {8, "oo**", "0321", 64},
      {8, "O*O*", "2031", 29},
      {8, "oo*v", "2301", 266},
      {16, "rr**", "1023", 244},
      /* contractions */
      {8, "nn*", "120", 232},
      {8, "rrr*", "1302", 205},
      {8, "RRRRR*", "245013", 364},
      /* an FFT pencil */
      {8, "fF+", "120", 257},
  };
  add_kinds(list, dice, "apps", kinds, COUNT_OF(kinds));
  struct tensor state = draw_qubit_swaps(dice);
  add_case(list, "apps", &state);
}
