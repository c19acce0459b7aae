#include "tools/process/git.hpp"

#include <fmt/core.h>

#include "tools/model/text.hpp"
#include "tools/process/command.hpp"

namespace warpmark::tools {

std::string git(std::vector<std::string> words) {
  words.insert(words.begin(), "git");
  const Finished finished = run_command({words});
  if (finished.exit_code != 0) throw InputError(fmt::format("git {} failed: {}", words[1], finished.last_words()));
  return std::string(trimmed(finished.out));
}

std::optional<std::string> try_git(std::vector<std::string> words) {
  try {
    return git(std::move(words));
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::optional<std::string> resolve_commit(const std::string& revision) {
  constexpr std::string_view kDirty = "-dirty";
  const std::string name = revision.substr(0, revision.size() - (revision.ends_with(kDirty) ? kDirty.size() : 0));
  if (name.empty()) return std::nullopt;
  return try_git({"rev-parse", "--verify", "--quiet", "--end-of-options", name + "^{commit}"});
}

bool is_shallow() { return git({"rev-parse", "--is-shallow-repository"}) == "true"; }

std::optional<CommitPlace> place_of_commit(const std::string& commit) {
  const std::optional<std::string> hash = resolve_commit(commit);
  if (!hash) return std::nullopt;
  CommitPlace place{std::stoll(git({"log", "-1", "--no-show-signature", "--format=%ct", *hash, "--"})), std::nullopt};
  if (!is_shallow()) place.depth = std::stoll(git({"rev-list", "--count", *hash, "--"}));
  return place;
}

Lineage lineage_of(const std::string& commit) {
  const std::optional<std::string> hash = resolve_commit(commit);
  // A run of uncommitted changes is judged against their commit too.
  Lineage lineage{commit.ends_with("-dirty") ? "" : hash.value_or(commit)};
  if (!hash || is_shallow()) return lineage;
  const std::string list = git({"rev-list", "--topo-order", "--max-count=100000", *hash, "--"});
  for (std::string_view rest = list; !rest.empty();) lineage.ancestors.emplace_back(take_line(rest));
  return lineage;
}

std::vector<Trailer> trailers_since(const std::string& base, const std::string& key) {
  // Any line of the message counts: a squashed merge leaves trailers in its middle.
  const std::string log = git({"log", "--topo-order", "--no-show-signature", "--regexp-ignore-case",
                               "--grep=^" + key + ":", "--format=%x01%H%n%B", base + "..HEAD", "--"});
  std::vector<Trailer> trailers;
  std::string commit;
  for (std::string_view rest = log; !rest.empty();) {
    const std::string line(take_line(rest));
    if (line.starts_with('\x01')) commit = line.substr(1);
    if (lower_case(line).starts_with(lower_case(key) + ":"))
      trailers.push_back({commit, std::string(trimmed(std::string_view(line).substr(key.size() + 1)))});
  }
  return trailers;
}

}  // namespace warpmark::tools
