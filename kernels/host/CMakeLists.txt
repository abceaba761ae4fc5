include(CheckSymbolExists)

function(librett_add_kernel_set source)
  target_sources(librett PRIVATE ${source})
  if(LIBRETT_SANITIZE)
    list(APPEND ARGN -O1) # checking the fully optimised kernels takes minutes to compile
  endif()
  if(LIBRETT_SANITIZE MATCHES "fuzzer") # Clang takes minutes more; the GCC build has these checks
    list(APPEND ARGN -fno-sanitize=undefined)
  endif()
  # Without -fno-trapping-math, GCC does not vectorise arithmetic that is under a condition.
  set_source_files_properties(${source} TARGET_DIRECTORY librett PROPERTIES
    COMPILE_OPTIONS "-fno-trapping-math;-ftree-vectorize;${ARGN}")
endfunction()

target_sources(librett PRIVATE fetch.c run.c run_strips.c run_tiles.c walk.c)
librett_add_kernel_set(baseline.c)

check_symbol_exists(__x86_64__ "" LIBRETT_X86)
if(LIBRETT_X86)
  librett_add_kernel_set(avx2.c -mavx2 -mf16c)
  librett_add_kernel_set(avx512.c -mavx512vbmi -mavx512vl -mprefer-vector-width=512)
endif()
