target_sources(librett PRIVATE
  build.c
  cost.c
  move_cost.c
  moves.c
  planner.c
  strip_cost.c
  strip_family.c
  strips.c
  tensor.c
  tile_cost.c
  tile_family.c
  tiling.c)
