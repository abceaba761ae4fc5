#include "../include/librett/librett.h" /* for callers whose only include path is src/ */
