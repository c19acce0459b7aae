# Run as a script at every build, so that results name the commit that was built, not the one that was configured.
execute_process(COMMAND git describe --always --dirty --abbrev=12 --exclude=* WORKING_DIRECTORY ${SOURCE_DIR}
                OUTPUT_VARIABLE COMMIT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT COMMIT)
  set(COMMIT unknown)
endif()
file(CONFIGURE OUTPUT ${OUTPUT} @ONLY CONTENT [[
#pragma once

namespace warpmark::build {
inline constexpr const char* kVersion = "@VERSION@";
inline constexpr const char* kCommit = "@COMMIT@";
inline constexpr const char* kType = "@TYPE@";
inline constexpr const char* kLibraryVersion = "@LIBRARY_VERSION@";
}  // namespace warpmark::build
]])
