# The extension module, as pip builds it through pyproject.toml.

cmake_minimum_required(VERSION 3.26)
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.SABIModule)

execute_process(COMMAND ${Python_EXECUTABLE} -c
  "import importlib.util as u; print(u.find_spec('tvm_ffi').submodule_search_locations[0], end='')"
  OUTPUT_VARIABLE tvm_ffi_folder COMMAND_ERROR_IS_FATAL ANY)

Python_add_library(_core MODULE USE_SABI 3.11 WITH_SOABI
  src/array.c src/job.c src/launch.c src/module.c ../views.c)
set_target_properties(_core PROPERTIES C_VISIBILITY_PRESET hidden INSTALL_RPATH "")
target_include_directories(_core PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(_core SYSTEM PRIVATE ${tvm_ffi_folder}/include) # for dlpack/dlpack.h
target_link_libraries(_core PRIVATE librett OpenMP::OpenMP_C)
# The frameworks bring CUDA runtimes of their own, so the module's must stay private.
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)

install(TARGETS _core DESTINATION librett COMPONENT python)
