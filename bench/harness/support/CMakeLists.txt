# What kernels use too: buffers, checks and errors. It knows no benchmark library.
file(GLOB sources CONFIGURE_DEPENDS *.cpp *.cu)
add_library(warpmark_support STATIC ${sources})
set_target_properties(warpmark_support PROPERTIES EXPORT_NAME support)
target_include_directories(warpmark_support PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/bench/harness/include>)
target_compile_features(warpmark_support PUBLIC cxx_std_20)
target_link_libraries(warpmark_support
  PUBLIC CUDA::cudart_static
  PRIVATE OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS} $<BUILD_INTERFACE:warpmark_options>)
warpmark_join(warpmark_support)
