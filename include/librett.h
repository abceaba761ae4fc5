#include "librett/librett.h"
