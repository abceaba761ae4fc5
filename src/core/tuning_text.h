/* The text of a tuning file:
 *
 *   librett tuning 1
 *   device "NAME"
 *   choice ALIGN_IN ALIGN_OUT ELEMENT RANK {EXTENT IN OUT}... SETTING...
 *   end COUNT CHECKSUM
 *
 * A device line applies to the choices below it. The checksum covers the values and not their
 * spelling, so line endings, spacing, blank lines and comment lines (#) do not matter. */
#ifndef RETT_SRC_CORE_TUNING_TEXT_H
#define RETT_SRC_CORE_TUNING_TEXT_H

#include "src/core/winners.h"

#include <stdio.h>

/* A failure to write shows in ferror. */
void rett_print_tuning(FILE *file, const rett_winner *list);

/* Reads `size` bytes, which a zero byte follows. Gives a list only if all of the text is good. */
librettResult rett_parse_tuning(const char *text, size_t size, rett_winner **list);

#endif
