# Array descriptors are laid out as the Fortran compiler's own header says.
cmake_path(GET CMAKE_Fortran_COMPILER PARENT_PATH compiler_folder)
find_file(LIBRETT_FORTRAN_BINDING_HEADER ISO_Fortran_binding.h
  HINTS ${CMAKE_Fortran_IMPLICIT_INCLUDE_DIRECTORIES} ${CMAKE_Fortran_IMPLICIT_LINK_DIRECTORIES}
    ${compiler_folder}/..
  PATH_SUFFIXES include include/flang NO_DEFAULT_PATH REQUIRED)
# Copied, because its folder holds other headers that would shadow the C compiler's.
configure_file(${LIBRETT_FORTRAN_BINDING_HEADER} include/ISO_Fortran_binding.h COPYONLY)

add_library(librett_fortran librett.f90 descriptors.c ../views.c)
add_library(librett::fortran ALIAS librett_fortran)
set_target_properties(librett_fortran PROPERTIES
  OUTPUT_NAME rett_fortran
  EXPORT_NAME fortran
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  C_VISIBILITY_PRESET hidden
  Fortran_MODULE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/modules)

set(module_folder ${CMAKE_INSTALL_INCLUDEDIR}/librett/fortran)
target_include_directories(librett_fortran
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/modules>
         $<INSTALL_INTERFACE:${module_folder}>
  PRIVATE ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR}/include)
target_link_libraries(librett_fortran PUBLIC librett)

install(TARGETS librett_fortran EXPORT librett-targets)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/modules/librett.mod DESTINATION ${module_folder})
