#include "tools/process/git.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <vector>

namespace warpmark::tools {
namespace {

/// The number that git prints. No shell is involved, so a commit's name is only ever an argument.
std::optional<std::int64_t> ask_git(std::vector<std::string> words) {
  words.insert(words.begin(), "git");
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t n = 0; n < words.size(); ++n) arguments[n] = words[n].data();
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) return std::nullopt;

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  const bool started = posix_spawnp(&child, "git", &files, nullptr, arguments.data(), environ) == 0;
  posix_spawn_file_actions_destroy(&files);
  close(ends[1]);

  std::array<char, 64> answer{};
  const bool answered = read(ends[0], answer.data(), answer.size() - 1) > 0;
  int status = 1;
  if (started) waitpid(child, &status, 0);
  close(ends[0]);
  return answered && status == 0 ? std::optional<std::int64_t>(std::atoll(answer.data())) : std::nullopt;
}

}  // namespace

std::optional<CommitPlace> place_of_commit(const std::string& commit) {
  constexpr std::string_view kDirty = "-dirty";
  const std::string name =
      commit.substr(0, commit.size() - (commit.ends_with(kDirty) ? kDirty.size() : 0)) + "^{commit}";
  const auto time = ask_git({"log", "-1", "--no-show-signature", "--format=%ct", "--end-of-options", name, "--"});
  if (commit.empty() || !time) return std::nullopt;
  return CommitPlace{*time, ask_git({"rev-list", "--count", "--end-of-options", name, "--"}).value_or(0)};
}

}  // namespace warpmark::tools
