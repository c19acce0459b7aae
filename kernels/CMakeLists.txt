add_library(warpmark_kernels STATIC
  support/all_cores.cpp support/blas.cpp support/busy_work.cu support/host_array.cpp support/texture.cpp
  himeno/checks.cpp himeno/cpu.cpp himeno/device_arrays.cu himeno/fused.cu himeno/offloaded.cpp himeno/open_mp.cpp
  himeno/passes.cpp himeno/ports.cu himeno/resident/resident.cu
  himeno/time_tiled/async.cu himeno/time_tiled/plan.cpp himeno/time_tiled/portable.cu himeno/time_tiled/staged.cu
  himeno/distributed/cpu_ranks.cpp himeno/distributed/distributed.cpp himeno/distributed/gpu_ranks.cpp
  himeno/distributed/host_exchange.cpp himeno/distributed/placement.cpp himeno/distributed/slabs.cpp)
list(TRANSFORM subjects APPEND /*.c* OUTPUT_VARIABLE patterns)
file(GLOB subject_kernels CONFIGURE_DEPENDS ${patterns})
list(FILTER subject_kernels EXCLUDE REGEX "(dynamic_parallelism.cu|_absent.cpp|.cuh)$")
target_sources(warpmark_kernels PRIVATE ${subject_kernels})
set_source_files_properties(execution/fast_math_flag.cu PROPERTIES COMPILE_OPTIONS -use_fast_math)
# Otherwise each __expf takes three more instructions, for results under 1e-38.
set_source_files_properties(algorithms/softmax.cu matmul/attention.cu matmul/attention_mma.cu matmul/hopper/attention.cu
  PROPERTIES COMPILE_OPTIONS -ftz=true)
target_link_libraries(warpmark_kernels PUBLIC warpmark_support PRIVATE CUDA::cublas OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS} warpmark_options)

include(${PROJECT_SOURCE_DIR}/cmake/Optional.cmake)
warpmark_join(warpmark_kernels)

# Launching from a kernel needs relocatable device code, which can slow other kernels down. So it is linked apart.
add_library(warpmark_device_launch STATIC scheduling/dynamic_parallelism.cu)
set_target_properties(warpmark_device_launch PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_RESOLVE_DEVICE_SYMBOLS ON)
target_link_libraries(warpmark_device_launch PRIVATE warpmark_support warpmark_options)
target_link_libraries(warpmark_kernels PUBLIC warpmark_device_launch)

set(logged warpmark_support warpmark_harness warpmark_kernels warpmark_device_launch)

# wgmma needs the target sm_90a, whose code runs on no other card. So these files have that target and no other.
if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.6)
  add_library(warpmark_hopper STATIC matmul/hopper/attention.cu matmul/hopper/tensor_mat_mul.cu matmul/hopper/tensor_cores.cu)
  set_target_properties(warpmark_hopper PROPERTIES CUDA_ARCHITECTURES OFF)
  target_compile_options(warpmark_hopper PRIVATE "-gencode=arch=compute_90a,code=[sm_90a,compute_90a]")
  target_link_libraries(warpmark_hopper PRIVATE warpmark_support warpmark_options)
  target_link_libraries(warpmark_kernels PUBLIC warpmark_hopper)
  list(APPEND logged warpmark_hopper)
else()
  target_sources(warpmark_kernels PRIVATE matmul/hopper_absent.cpp)
endif()

# ptxas.log, in the build folder, has the registers and spills of every kernel, for `warpmark resources`.
set(log_ptxas ${PROJECT_SOURCE_DIR}/cmake/log-ptxas.sh)
set_property(TARGET ${logged} PROPERTY CUDA_COMPILER_LAUNCHER ${log_ptxas} ${CMAKE_CUDA_COMPILER_LAUNCHER})
list(TRANSFORM logged REPLACE .+ "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_custom_target(warpmark_ptxas_log ALL COMMAND_EXPAND_LISTS VERBATIM
  COMMAND ${log_ptxas} --collect ${PROJECT_BINARY_DIR}/ptxas.log "${objects}")
add_dependencies(warpmark_ptxas_log ${logged})
