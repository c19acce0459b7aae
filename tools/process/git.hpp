#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace warpmark::tools {

/// Where a commit stands among the others.
struct CommitPlace {
  std::int64_t time = 0;   ///< When it was committed, in seconds since 1970.
  std::int64_t depth = 0;  ///< Its ancestors and itself. A rebase gives many commits the same second.
};

/// Asks the repository of the current folder. None if there is no git, no repository, or no such commit.
std::optional<CommitPlace> place_of_commit(const std::string& commit);

}  // namespace warpmark::tools
