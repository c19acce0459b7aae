# Link warpmark_options privately: it holds the flags and the include root of the project's own sources.
add_library(warpmark_options INTERFACE)
target_include_directories(warpmark_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(warpmark_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra>")
# GCC 12 sees overlapping copies in plain std::string concatenation (its bug 105329).
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  target_compile_options(warpmark_options INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict>")
endif()
# nvcc hands a template's designated initialisers on to the host compiler in GCC's old spelling.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  target_compile_options(warpmark_options INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wno-gnu-designator>")
  # `omp simd` is a wish, and a loop that Clang leaves scalar is right all the same.
  target_compile_options(warpmark_options INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:-Wno-pass-failed>")
endif()
if(WARPMARK_WERROR)
  target_compile_options(warpmark_options INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:-Werror>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings;-Xcompiler=-Werror>")
endif()
