include(GoogleTest)

add_library(test_helpers STATIC helpers/bench_run.cpp helpers/process.cpp)
target_link_libraries(test_helpers PUBLIC GTest::gmock GTest::gtest_main warpmark_results warpmark_options)

# warpmark_test(name SOURCES … LINK … NEEDS programs…)
function(warpmark_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK;NEEDS")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE test_helpers ${arg_LINK})
  # A test spends its time in the programs that it starts, and builds in half the time unoptimised.
  if(NOT name STREQUAL kernels_test)
    target_compile_options(${name} PRIVATE -O0)
  endif()
  warpmark_join(${name})
  if(arg_NEEDS)
    add_dependencies(${name} ${arg_NEEDS})
  endif()
  # Tests that take the card or read a clock run alone.
  set(alone "*OnGpu*:Console.*:Harness.*:Library.*:Ranks.*:Survival.*")
  gtest_discover_tests(${name} TEST_FILTER "${alone}" DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300 RUN_SERIAL ON)
  gtest_discover_tests(${name} TEST_FILTER "-${alone}" DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300)
endfunction()

add_test(NAME Build.ChoosesWhatTheToolkitAllows COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/architectures_test.cmake)
add_test(NAME Layers.IncludesRunOneWay COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/layers_test.sh)
add_test(NAME Build.SaysWhenCMakeIsTooOld COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/setup_test.sh)

if(WARPMARK_TOOLS)
  add_executable(stand_in tools/stand_in.cpp)
  target_link_libraries(stand_in PRIVATE warpmark_tools warpmark_options)
  add_executable(nvbench_stand_in tools/nvbench_stand_in.cpp)
  target_link_libraries(nvbench_stand_in PRIVATE nlohmann_json::nlohmann_json warpmark_options)
  file(GLOB tools_tests CONFIGURE_DEPENDS tools/*_test.cpp)
  list(FILTER tools_tests EXCLUDE REGEX "/toolkit_test.cpp$")
  warpmark_test(tools_test SOURCES ${tools_tests} LINK warpmark_tools NEEDS nvbench_stand_in stand_in warpmark)
  target_compile_definitions(tools_test PRIVATE WARPMARK_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
  target_compile_options(tools_test PRIVATE -Og) # Its simulations of noisy machines run in the test itself.
  add_test(NAME Report.OpensInABrowser COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/browser_test.sh $<TARGET_FILE:warpmark>)
  set_tests_properties(Report.OpensInABrowser PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
  add_test(NAME Docs.FiguresAndCodeAreUpToDate COMMAND ${PROJECT_SOURCE_DIR}/docs/regenerate.sh --check $<TARGET_FILE:warpmark>)

  # Compiled in every build, so that it cannot rot; linked only for ci/fuzz.sh.
  add_library(fuzz_target OBJECT tools/fuzz_readers.cpp)
  target_link_libraries(fuzz_target PUBLIC warpmark_tools PRIVATE warpmark_options)
  if(WARPMARK_FUZZ)
    add_executable(fuzz_readers)
    target_link_libraries(fuzz_readers PRIVATE fuzz_target -fsanitize=fuzzer)
  endif()
endif()

if(WARPMARK_BENCH AND WARPMARK_SUITE)
  add_executable(faulty_bench
    bench/audited_rows.cu bench/fatal_rows.cpp bench/faulty_bench.cpp bench/faulty_kernel.cu bench/faulty_ranks.cpp
    bench/latent_rows.cu bench/library_rows.cu bench/tuned_rows.cu)
  target_link_libraries(faulty_bench PRIVATE warpmark_suite_main CUDA::cublas warpmark_options)
  set_target_properties(faulty_bench PROPERTIES CUDA_ARCHITECTURES 75-virtual) # It builds sooner, and runs on any card.
  # The same rows under the main() that users get, and under Google Benchmark's.
  add_library(mixed_rows OBJECT bench/mixed_bench.cpp)
  target_link_libraries(mixed_rows PUBLIC warpmark::harness warpmark_options)
  add_executable(mixed_bench)
  target_link_libraries(mixed_bench PRIVATE mixed_rows warpmark::main)
  add_executable(mixed_bench_library_main)
  target_link_libraries(mixed_bench_library_main PRIVATE mixed_rows benchmark::benchmark_main)
  set_source_files_properties(bench/library_test.cpp PROPERTIES COMPILE_DEFINITIONS
    WARPMARK_LIBRARYS_SHORT_TIME="--benchmark_min_time=0.02$<$<VERSION_GREATER_EQUAL:${benchmark_VERSION},1.8>:s>")
  foreach(driver old new)
    add_library(fake_nvml_${driver} MODULE bench/fake_nvml.cpp)
    target_link_libraries(fake_nvml_${driver} PRIVATE warpmark_options)
    set_target_properties(fake_nvml_${driver} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  endforeach()
  target_compile_definitions(fake_nvml_old PRIVATE OLD_DRIVER)
  set_source_files_properties(bench/peak_kernels_test.cpp PROPERTIES
    COMPILE_DEFINITIONS WARPMARK_PTXAS="${CUDAToolkit_BIN_DIR}/ptxas")
  add_executable(slabs_check kernels/slabs_check.cpp)
  target_link_libraries(slabs_check PRIVATE warpmark_kernels warpmark_launcher warpmark_options)
  set_source_files_properties(bench/ranks_test.cpp PROPERTIES
    COMPILE_DEFINITIONS WARPMARK_MPIEXEC="$<TARGET_PROPERTY:warpmark_launcher,WARPMARK_MPIEXEC>")

  warpmark_test(kernels_test
    SOURCES kernels/cards_test.cpp kernels/concepts_test.cpp kernels/himeno_test.cpp kernels/ladders_test.cpp
            kernels/model_layers_test.cpp kernels/plan_test.cpp kernels/slabs_test.cpp kernels/support_test.cpp
    LINK warpmark_kernels)
  add_subdirectory(rehearsal)
  add_test(NAME Kernels.DoNotCallIntoTheDriverOnAnRtx50 COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compiled_code_test.sh ${CMAKE_CUDA_COMPILER})
  add_test(NAME Kernels.KeepTheirMechanisms COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/mechanisms_test.sh ${CMAKE_CUDA_COMPILER}
           $<TARGET_OBJECTS:warpmark_kernels> COMMAND_EXPAND_LISTS)
  add_test(NAME Lessons.Compile COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/lessons_test.sh ${CMAKE_CUDA_COMPILER})
  add_test(NAME Lessons.AreRightOnGpu COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/lessons_test.sh ${CMAKE_CUDA_COMPILER} run)
  set_tests_properties(Lessons.AreRightOnGpu PROPERTIES RUN_SERIAL ON)
  set_tests_properties(Kernels.DoNotCallIntoTheDriverOnAnRtx50 Kernels.KeepTheirMechanisms Lessons.AreRightOnGpu
                       PROPERTIES SKIP_RETURN_CODE 77)
  file(GLOB bench_tests CONFIGURE_DEPENDS bench/*_test.cpp)
  warpmark_test(bench_test
    SOURCES ${bench_tests}
    LINK warpmark_families warpmark_health
    NEEDS bench fake_nvml_new fake_nvml_old faulty_bench mixed_bench mixed_bench_library_main slabs_check warpmark-himeno)
endif()

if(WARPMARK_BENCH AND WARPMARK_SUITE AND WARPMARK_TOOLS)
  # The linker hands every kernel of the suite to the test as it is registered.
  warpmark_test(toolkit_test
    SOURCES tools/toolkit_test.cpp
    LINK warpmark_tools warpmark_families -Wl,--wrap=__cudaRegisterFunction
    NEEDS warpmark)
  target_compile_definitions(toolkit_test PRIVATE
    WARPMARK_NVCC="${CMAKE_CUDA_COMPILER}" WARPMARK_HOST_COMPILER="${CMAKE_CXX_COMPILER}")
  warpmark_test(release_test
    SOURCES release_1_0/release_test.cpp
    LINK warpmark_tools warpmark::harness
    NEEDS bench warpmark)
  target_compile_definitions(release_test PRIVATE WARPMARK_RELEASE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/release_1_0")
  foreach(case Archive CommitIsNotThatOfAnEnclosingRepository Debian Git Softmax SoftmaxOnGpu TutorialOnGpu)
    add_test(NAME Package.${case} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package_test.sh ${case} ${PROJECT_BINARY_DIR})
    set_tests_properties(Package.${case} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1200 RESOURCE_LOCK build_folder ENVIRONMENT
      "CUDACXX=${CMAKE_CUDA_COMPILER};CXX=${CMAKE_CXX_COMPILER}")
  endforeach()
  set_tests_properties(Package.Git Package.Debian Package.Softmax Package.Archive PROPERTIES COST 100) # Start them first.
  if(CMAKE_BUILD_TYPE STREQUAL Release)
    add_test(NAME Kernels.DoNotSpillUnlessThatIsTheirLesson
             COMMAND warpmark resources ${PROJECT_BINARY_DIR}/ptxas.log --allow-spill "local_memory::.*<1024>|^(void )?cub::")
    set_tests_properties(Kernels.DoNotSpillUnlessThatIsTheirLesson PROPERTIES RESOURCE_LOCK build_folder)
  endif()
endif()
