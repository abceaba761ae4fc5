/* Hands finished items to the library. */
#ifndef RETT_PYTHON_LAUNCH_H
#define RETT_PYTHON_LAUNCH_H

#include "bindings/python/src/array.h"

/* Refuses a batch in which one item's output starts where another's output or input does. That
 * catches an array named twice; views that overlap in part pass. */
bool rett_check_items_apart(const librettBatchItem *items, size_t count);

/* Runs the items without the GIL, on the stream that `current_stream` gives for the device. */
bool rett_launch(const librettBatchItem *items, size_t count, int device, PyObject *current_stream);

#endif
