add_subdirectory(harness)

# An object library, because nothing refers to a family: a linker would drop it from an archive.
list(TRANSFORM concepts APPEND .cpp OUTPUT_VARIABLE concept_fixtures)
add_library(warpmark_families OBJECT himeno/distributed.cpp himeno/himeno.cpp ${concept_fixtures})
target_link_libraries(warpmark_families PUBLIC warpmark::harness warpmark_kernels PRIVATE warpmark_options)

add_executable(bench main.cpp)
target_link_libraries(bench PRIVATE warpmark_families warpmark_launcher warpmark_options)

add_executable(warpmark-himeno himeno/standalone.cpp)
target_compile_definitions(warpmark-himeno PRIVATE WARPMARK_VERSION="${PROJECT_VERSION}")
target_link_libraries(warpmark-himeno PRIVATE warpmark_kernels warpmark_options)
