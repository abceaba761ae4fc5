# librett with its internal symbols in reach. A shared build hides them, so it gets an archive of
# the same objects.
if(BUILD_SHARED_LIBS)
  set(sources $<TARGET_GENEX_EVAL:librett,$<TARGET_PROPERTY:librett,SOURCES>>)
  add_library(rett_internals STATIC $<TARGET_OBJECTS:librett> $<FILTER:${sources},INCLUDE,[.]o$>)
  set_target_properties(rett_internals PROPERTIES LINKER_LANGUAGE C)
  add_dependencies(rett_internals librett)
  target_compile_definitions(rett_internals INTERFACE ${LIBRETT_GPU_DEFINITIONS})
  target_include_directories(rett_internals SYSTEM INTERFACE ${LIBRETT_GPU_INCLUDES})
  target_link_libraries(rett_internals INTERFACE $<TARGET_PROPERTY:librett,LINK_LIBRARIES>)
else()
  add_library(rett_internals INTERFACE)
  target_link_libraries(rett_internals INTERFACE librett)
endif()
target_include_directories(rett_internals INTERFACE
  ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)

add_library(rett_test_support STATIC
  batch.c candidates.c case.c case_random.c main.c memory.c operands.c oracle.c suite.c)
target_link_libraries(rett_test_support PUBLIC rett_internals rett_check OpenMP::OpenMP_C)
