add_library(rett_emulator STATIC emulator.c grid.cpp)
target_link_libraries(rett_emulator PUBLIC rett_internals)
target_compile_features(rett_emulator PRIVATE cxx_std_17)
# Every kernel is compiled here, under sanitizers too, so full optimisation would take minutes.
set_source_files_properties(grid.cpp PROPERTIES COMPILE_OPTIONS "-O1;-fno-exceptions")
