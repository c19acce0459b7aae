add_subdirectory(harness)

# An object library, because nothing refers to a family: a linker would drop it from an archive.
add_library(warpmark_families OBJECT
  himeno/himeno.cpp)
target_link_libraries(warpmark_families PUBLIC warpmark::harness warpmark_kernels PRIVATE warpmark_options)

add_executable(bench)
target_link_libraries(bench PRIVATE warpmark_families warpmark::main)
