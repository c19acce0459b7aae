# Run as a script at every build, so that results name the commit that was built, not the one that was configured.
# Sources without a .git of their own have no commit: git would answer for whatever repository they were unpacked in.
if(EXISTS ${SOURCE_DIR}/.git)
  execute_process(COMMAND git describe --always --dirty --abbrev=12 --exclude=* WORKING_DIRECTORY ${SOURCE_DIR}
                  OUTPUT_VARIABLE COMMIT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
file(CONFIGURE OUTPUT ${OUTPUT} @ONLY CONTENT [[
#pragma once

namespace warpmark {
inline constexpr const char* kBuildType = "@TYPE@";
inline constexpr const char* kCommit = "@COMMIT@";
}  // namespace warpmark
]])
