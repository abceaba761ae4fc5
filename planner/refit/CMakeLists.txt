# Lists the cost models' terms for refit.py.
add_executable(librett-cost-terms EXCLUDE_FROM_ALL terms.c)
target_link_libraries(librett-cost-terms PRIVATE librett)
target_include_directories(librett-cost-terms PRIVATE ${PROJECT_SOURCE_DIR})
