add_library(rett_suites STATIC
  suites/case_file.c suites/cases.c suites/draw.c suites/generate.c suites/kinds.c)
target_link_libraries(rett_suites PUBLIC rett_program_support)

add_library(rett_bench_program OBJECT
  bench/batch.c bench/candidates.c bench/main.c bench/report.c bench/single.c)
target_link_libraries(rett_bench_program PUBLIC rett_suites)
add_executable(librett-bench)
target_link_libraries(librett-bench PRIVATE rett_bench_program)

add_executable(librett-plan-bench plan_bench.c)
target_link_libraries(librett-plan-bench PRIVATE rett_suites)

install(TARGETS librett-bench librett-plan-bench)
