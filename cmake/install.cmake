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
