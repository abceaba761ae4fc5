target_sources(librett PRIVATE build.c cost.c moves.c planner.c strip_cost.c strips.c tile_cost.c tiling.c)
