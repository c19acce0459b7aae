#include "tools/process/build.hpp"

#include <fmt/core.h>
#include <sys/file.h>

#include <cstdio>
#include <filesystem>
#include <map>
#include <memory>

#include "tools/process/command.hpp"
#include "tools/process/git.hpp"
#include "tools/read/text_file.hpp"

namespace warpmark::tools {
namespace {

namespace fs = std::filesystem;

/// Git sets these for its hooks. They would lead a command in the clone back to the checkout.
std::vector<std::string> away_from_checkout(const std::vector<std::string>& words) {
  std::vector<std::string> all{"env", "-u", "GIT_DIR", "-u", "GIT_WORK_TREE", "-u", "GIT_INDEX_FILE"};
  all.insert(all.end(), words.begin(), words.end());
  return all;
}

void clone_at(const std::string& commit, const fs::path& repository, const fs::path& tree) {
  const auto step = [&](const fs::path& folder, const std::vector<std::string>& words) {
    const Finished finished = run_command({away_from_checkout(words), folder});
    if (finished.exit_code != 0) throw InputError(fmt::format("git {} failed: {}", words[1], finished.last_words()));
  };
  step(tree.parent_path(), {"git", "clone", "--quiet", "--shared", "--no-checkout", repository, tree});
  step(tree, {"git", "checkout", "--quiet", "--detach", commit});
  if (!fs::exists(tree / ".gitmodules")) return;
  // A submodule's address may be relative to that of the repository.
  if (const auto url = try_git({"remote", "get-url", "origin"}))
    step(tree, {"git", "remote", "set-url", "--", "origin", *url});
  step(tree, {"git", "submodule", "update", "--quiet", "--init", "--recursive"});
}

void keep_newest(const fs::path& cache) {
  constexpr std::size_t kKept = 8;
  std::multimap<fs::file_time_type, fs::path> by_age;
  for (const fs::directory_entry& entry : fs::directory_iterator(cache)) {
    if (entry.is_directory()) by_age.emplace(entry.last_write_time(), entry.path());
  }
  for (; by_age.size() > kKept; by_age.erase(by_age.begin())) fs::remove_all(by_age.begin()->second);
}

}  // namespace

void build_in(const std::string& folder, const std::string& command) {
  const int code =
      run_command({.words = away_from_checkout({"bash", "-c", command}), .folder = folder, .shows_output = true})
          .exit_code;
  if (code != 0) throw InputError(fmt::format("the build failed with exit code {}: {}", code, command));
}

Program build_aside(const std::string& commit, const std::string& command, const Program& program) {
  const fs::path top = fs::canonical(git({"rev-parse", "--show-toplevel"}));
  const auto in_checkout = [&](const fs::path& path) {
    return (fs::weakly_canonical(fs::absolute(path).parent_path()) / path.filename()).lexically_relative(top);
  };
  const fs::path file = in_checkout(program.path);
  if (*file.begin() == ".." || !fs::exists(top / file))
    throw InputError(program.path + " is not inside the checkout, so another revision has none of its own");

  const fs::path repository = fs::canonical(git({"rev-parse", "--git-common-dir"}));
  const fs::path cache = repository / "warpmark";
  const fs::path here = fs::current_path().lexically_relative(top);
  const std::size_t recipe = std::hash<std::string>()(here.string() + '\n' + command);
  const fs::path entry = cache / fmt::format("{:.12}-{:08x}", commit, static_cast<std::uint32_t>(recipe));
  const fs::path tree = entry / "tree";
  fs::create_directories(cache);
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> lock(std::fopen((cache / "lock").c_str(), "we"), std::fclose);
  if (!lock || flock(fileno(lock.get()), LOCK_EX) != 0) throw InputError(fmt::format("cannot lock {}", cache.string()));

  if (!fs::exists(entry / "built")) {
    say(fmt::format("building {:.12} in {}", commit, tree.string()));
    fs::remove_all(entry);
    fs::create_directory(entry);
    clone_at(commit, repository, tree);
    build_in(tree / here, command);
  }
  if (!fs::exists(tree / file)) throw InputError(fmt::format("the build of {:.12} made no {}", commit, program.path));
  write_text(entry / "built", command);
  keep_newest(cache);
  return {tree / file, tree / here, program.flags};
}

}  // namespace warpmark::tools
