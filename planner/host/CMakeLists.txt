target_sources(librett PRIVATE planner.c)
