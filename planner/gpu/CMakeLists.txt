target_sources(librett PRIVATE
  ../split.c
  banks.c
  box_plan.c
  box_size.c
  devices.c
  planner.c
  submit.c
  trivial.c)
