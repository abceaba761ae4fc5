target_sources(librett PRIVATE build.c cost.c moves.c planner.c tiling.c)
