# Finds nvcc, and chooses what to build for: the cards of this machine, or a range of them where it has none.
if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
  find_program(WARPMARK_NVCC nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH PATH_SUFFIXES bin PATHS /usr/local/cuda /opt/cuda)
  if(NOT WARPMARK_NVCC)
    message(FATAL_ERROR "nvcc was not found. Install the CUDA toolkit, 12.0 or later, or set -DWARPMARK_BENCH=OFF.")
  endif()
  set(CMAKE_CUDA_COMPILER ${WARPMARK_NVCC} CACHE FILEPATH "CUDA compiler")
endif()

if(DEFINED CMAKE_CUDA_ARCHITECTURES OR DEFINED ENV{CUDAARCHS})
  set(warpmark_architectures_given ON)
endif()
enable_language(CUDA)
find_package(CUDAToolkit 12.0 REQUIRED)

if(NOT warpmark_architectures_given)
  include(${CMAKE_CURRENT_LIST_DIR}/Architectures.cmake)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE capabilities RESULT_VARIABLE failed ERROR_QUIET)
  if(failed)
    set(capabilities "") # What it printed is a message, which may hold a version.
  endif()
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-arch OUTPUT_VARIABLE allowed)
  warpmark_choose_architectures(architectures "${capabilities}" "${allowed}")
  set(CMAKE_CUDA_ARCHITECTURES ${architectures} CACHE STRING "CUDA architectures" FORCE)
endif()
message(STATUS "Toolchain: CUDA ${CUDAToolkit_VERSION}, ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}, "
               "Google Benchmark ${benchmark_VERSION}, CMake ${CMAKE_VERSION}, for ${CMAKE_CUDA_ARCHITECTURES}")

set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
set(CMAKE_CUDA_EXTENSIONS OFF)
if(CMAKE_VERSION VERSION_LESS 3.25.2) # Debian 12's CMake does not know yet that nvcc has C++20.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  list(APPEND CMAKE_CUDA_COMPILE_FEATURES cuda_std_20)
endif()

# Source lines for the profiler and the sanitizer. ptxas 12.0 can crash on those of a kernel that is one inlined call.
if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.1)
  target_compile_options(warpmark_options INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:-lineinfo>")
endif()
