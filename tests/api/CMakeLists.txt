add_library(rett_mock_backend STATIC mock_backend.c)
target_link_libraries(rett_mock_backend PUBLIC rett_test_support)

librett_add_test(api LIBRARIES rett_mock_backend SOURCES
  batch.c
  cache.c
  handles.c
  inspect.c
  measure.c
  overlap.c
  refusals.c
  run.c
  suite.c
  tuning_file.c)
