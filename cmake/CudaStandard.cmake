# The public headers are C++20, for nvcc too. Before 3.25.2, CMake does not know that nvcc has that standard.
function(warpmark_needs_cuda20 target)
  if(CMAKE_VERSION VERSION_LESS 3.25.2)
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_COMPILE_OPTIONS
                 "$<BUILD_INTERFACE:$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>>")
  else()
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_COMPILE_FEATURES $<BUILD_INTERFACE:cuda_std_20>)
  endif()
endfunction()
