/* Plans for the CPU. */
#ifndef RETT_PLANNER_HOST_PLANNER_H
#define RETT_PLANNER_HOST_PLANNER_H

#include "planner/planner.h"

extern const rett_planner rett_host_planner;

#endif
