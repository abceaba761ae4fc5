# Included from the top folder, as CMake requires of a language that several folders use.
if(ENABLE_FORTRAN)
  enable_language(Fortran)
  add_compile_options("$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-std=f2018;-Wall;-Wextra>")
endif()
