add_library(warpmark_support STATIC
  support/buffer.cpp support/device.cpp support/error.cpp support/kernel_log.cpp support/probes.cu support/random.cu
  support/verify.cpp)
target_include_directories(warpmark_support PUBLIC support/include)
target_compile_features(warpmark_support PUBLIC cxx_std_20)
target_link_libraries(warpmark_support PUBLIC CUDA::cudart_static PRIVATE OpenMP::OpenMP_CXX warpmark_options)

add_library(warpmark_kernels STATIC
  support/blas.cpp support/texture.cpp
  himeno/checks.cpp himeno/cpu.cpp himeno/device_arrays.cu himeno/fused.cu himeno/passes.cpp himeno/ports.cu
  himeno/time_tiled.cu)
target_link_libraries(warpmark_kernels PUBLIC warpmark_support PRIVATE CUDA::cublas OpenMP::OpenMP_CXX warpmark_options)
