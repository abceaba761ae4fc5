# The library, its headers, and relocatable CMake and pkg-config packages.

include(CMakePackageConfigHelpers)
set(LIBRETT_PACKAGE_DIR ${CMAKE_INSTALL_LIBDIR}/cmake/librett)

# Installed programs find a shared librett beside them, and the GPU runtime where it was linked.
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
list(APPEND CMAKE_INSTALL_RPATH $ORIGIN/${bin_to_lib})
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set_target_properties(librett PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS librett EXPORT librett-targets)
install(DIRECTORY include/ TYPE INCLUDE)
install(EXPORT librett-targets NAMESPACE librett:: DESTINATION ${LIBRETT_PACKAGE_DIR})

configure_file(cmake/librett-config.cmake.in librett-config.cmake @ONLY)
write_basic_package_version_file(librett-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/librett-config.cmake
  ${PROJECT_BINARY_DIR}/librett-config-version.cmake DESTINATION ${LIBRETT_PACKAGE_DIR})

set(pc_cflags ${LIBRETT_GPU_DEFINITIONS})
list(TRANSFORM pc_cflags PREPEND -D)
foreach(folder IN LISTS LIBRETT_GPU_INCLUDES CUDAToolkit_INCLUDE_DIRS)
  list(APPEND pc_cflags -I${folder})
endforeach()
set(pc_libs ${LIBRETT_GPU_LIBRARIES})
if(LIBRETT_GPU_COMPILER STREQUAL "nvcc")
  string(REPLACE "CUDA::" "-L${CUDAToolkit_LIBRARY_DIR};-l" pc_libs ${pc_libs})
  list(APPEND pc_libs -ldl -lrt)
endif()
if(NOT BUILD_SHARED_LIBS)
  list(APPEND pc_libs ${OpenMP_C_LIBRARIES} -pthread -lm)
endif()
list(JOIN pc_cflags " " pc_cflags)
list(JOIN pc_libs " " pc_libs)
file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH pc_includedir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/librett.pc.in librett.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/librett.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
