// Asking the repository of the current folder.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/model/history.hpp"

namespace warpmark::tools {

/// What git prints, trimmed. Throws `InputError`, with git's own words, if it fails.
std::string git(std::vector<std::string> words);

/// None if it fails, or there is no git.
std::optional<std::string> try_git(std::vector<std::string> words);

/// The full hash of a revision, if it names a commit. A `-dirty` at its end is passed over.
std::optional<std::string> resolve_commit(const std::string& revision);

bool is_shallow();
std::optional<CommitPlace> place_of_commit(const std::string& commit);

/// `commit` may be any text, or empty.
Lineage lineage_of(const std::string& commit);

struct Trailer {
  std::string commit;
  std::string value;
};

/// The trailers with this key in the commits after `base` up to `HEAD`, newest first.
std::vector<Trailer> trailers_since(const std::string& base, const std::string& key);

}  // namespace warpmark::tools
