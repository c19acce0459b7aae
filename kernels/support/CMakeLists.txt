# The part of this folder that the harness needs, and that is installed with it. The rest belongs to the suite.
add_library(warpmark_support STATIC
  allocation.cpp buffer.cpp card_spec.cpp compare.cu device.cpp device_code.cu driver.cpp error.cpp
  host_memory.cpp kernel_log.cpp launch_limits.cpp random.cu verify.cpp ../ranks/team.cpp)
set_target_properties(warpmark_support PROPERTIES EXPORT_NAME support)
target_include_directories(warpmark_support PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(warpmark_support PUBLIC cxx_std_20)
target_link_libraries(warpmark_support
  PUBLIC CUDA::cudart_static
  PRIVATE OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS} $<BUILD_INTERFACE:warpmark_options>)
