# Linking this makes a program see another card than the one at hand. Nothing that is installed does.
add_library(rehearsal OBJECT libraries.cpp other_card.cpp runtime.cpp)
target_link_libraries(rehearsal PUBLIC warpmark_support PRIVATE warpmark_options)
warpmark_join(rehearsal -O1)
foreach(function IN ITEMS
    __cudaLaunchKernel acc_set_device_num cudaDeviceGetAttribute cudaDeviceSetLimit cudaEventElapsedTime cudaFree
    cudaFuncGetAttributes cudaFuncSetAttribute cudaGetDevice cudaGetDeviceProperties cudaGetDeviceProperties_v2
    cudaGetLastError cudaLaunchKernel cudaLaunchKernelExC cudaMalloc cudaMemGetInfo cudaOccupancyMaxActiveBlocksPerMultiprocessor
    cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags dlopen dlsym)
  target_link_options(rehearsal INTERFACE "$<HOST_LINK:LINKER:--wrap=${function}>")
endforeach()

add_executable(rehearsed_bench)
target_link_libraries(rehearsed_bench PRIVATE rehearsal warpmark_families warpmark_suite_main)

warpmark_test(rehearsal_test SOURCES rehearsal_test.cpp LINK rehearsal warpmark_kernels warpmark_health NEEDS rehearsed_bench)
