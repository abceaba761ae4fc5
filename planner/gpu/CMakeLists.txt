target_sources(librett PRIVATE
  ../split.c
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

# Lists the cost model's terms for refit/refit.py.
add_executable(librett-cost-terms EXCLUDE_FROM_ALL refit/terms.c)
target_link_libraries(librett-cost-terms PRIVATE librett)
target_include_directories(librett-cost-terms PRIVATE ${PROJECT_SOURCE_DIR})
