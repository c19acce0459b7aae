# Each dependency is the installed package if there is one, and otherwise a pinned release.
include(FetchContent)

macro(warpmark_dependency package oldest repository tag)
  find_package(${package} ${oldest} QUIET)
  if(NOT ${package}_FOUND)
    message(STATUS "${package} ${oldest} or later is not installed: fetching ${tag}")
    FetchContent_Declare(${package} GIT_REPOSITORY https://github.com/${repository}.git GIT_TAG ${tag} GIT_SHALLOW ON SYSTEM)
    FetchContent_MakeAvailable(${package})
    set(${package}_VERSION ${tag})
  endif()
endmacro()

if(WARPMARK_BENCH)
  set(BENCHMARK_ENABLE_TESTING OFF)
  set(BENCHMARK_ENABLE_INSTALL OFF)
  warpmark_dependency(benchmark 1.7.1 google/benchmark v1.9.4)
  find_package(OpenMP REQUIRED COMPONENTS CXX)
endif()

if(WARPMARK_TOOLS OR WARPMARK_TESTS)
  warpmark_dependency(nlohmann_json 3.10 nlohmann/json v3.11.3)
endif()

if(WARPMARK_TESTS)
  set(INSTALL_GTEST OFF)
  warpmark_dependency(GTest 1.11 google/googletest v1.15.2)
endif()
