target_sources(librett PRIVATE
  banks.c
  box_plan.c
  box_size.c
  candidate.c
  cost.c
  devices.c
  planner.c
  submit.c
  traffic.c
  trivial.c
  work.c)
