#include "tools/process/command.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <memory>
#include <sstream>

#include "tools/model/run.hpp"
#include "tools/model/text.hpp"
#include "tools/print/markup.hpp"

namespace warpmark::tools {
namespace {

using Clock = std::chrono::steady_clock;

/// While it lives, the signals that end a wait are held back, so that `next` can take them.
class HeldSignals {
 public:
  HeldSignals() {
    sigemptyset(&held_);
    for (const int signal : {SIGCHLD, SIGINT, SIGTERM}) sigaddset(&held_, signal);
    pthread_sigmask(SIG_BLOCK, &held_, &before_);
  }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

  [[nodiscard]] const sigset_t* before() const { return &before_; }

  /// -1 if none comes within a twentieth of a second.
  [[nodiscard]] int next() const {
    const timespec patience{0, 50'000'000};
    return sigtimedwait(&held_, nullptr, &patience);
  }

 private:
  sigset_t held_{};
  sigset_t before_{};
};

/// A command with a time limit gets a process group of its own, so that its children can be ended too.
pid_t start(Command command, const std::string& out, const std::string& err, const HeldSignals& signals) {
  std::vector<char*> arguments(command.words.size() + 1);
  for (std::size_t n = 0; n < command.words.size(); ++n) arguments[n] = command.words[n].data();
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  if (command.shows_output) {
    posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
  } else {
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, out.c_str(), O_WRONLY | O_CREAT, S_IRWXU);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, err.c_str(), O_WRONLY | O_CREAT, S_IRWXU);
  }
  posix_spawn_file_actions_addchdir_np(&files, command.folder.c_str());
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, signals.before());
  posix_spawnattr_setflags(&attributes,
                           command.seconds ? POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP : POSIX_SPAWN_SETSIGMASK);
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0], &files, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0)
    throw InputError(fmt::format("cannot start {}: {}", command.words[0], std::generic_category().message(error)));
  return child;
}

/// Asks first, so that a launcher can end its ranks.
void end(pid_t child, bool whole_group, const HeldSignals& signals) {
  const pid_t target = whole_group ? -child : child;
  kill(target, SIGTERM);
  const auto patience = Clock::now() + std::chrono::milliseconds(500);
  siginfo_t ended{};
  while (waitid(P_PID, child, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid == 0 && Clock::now() < patience)
    static_cast<void>(signals.next());
  kill(target, SIGKILL);
  waitpid(child, nullptr, 0);
}

std::string contents_of(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

}  // namespace

std::string Finished::last_words() const {
  constexpr std::size_t kLongest = 300;
  const std::string_view text = trimmed(trimmed(err).empty() ? out : err);
  return text.empty() ? "it printed nothing" : std::string(text.substr(text.size() - std::min(text.size(), kLongest)));
}

Finished run_command(const Command& command) {
  const TemporaryFolder output;
  const std::string out = output.path() + "/out";
  const std::string err = output.path() + "/err";
  const HeldSignals signals;
  const auto started = Clock::now();
  const pid_t child = start(command, out, err, signals);
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    const int signal = signals.next();
    const bool interrupted = signal == SIGINT || signal == SIGTERM;
    const bool late = command.seconds && Clock::now() - started > std::chrono::duration<double>(*command.seconds);
    if (interrupted || late) end(child, command.seconds.has_value(), signals);
    if (interrupted) throw Interrupted{signal};
    if (late) return {128 + SIGKILL, true, contents_of(out), contents_of(err)};
  }
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), false, contents_of(out), contents_of(err)};
}

TemporaryFolder::TemporaryFolder()
    : path_(std::filesystem::absolute(std::filesystem::temp_directory_path()) / "warpmark-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr)
    throw InputError(fmt::format("cannot make {}: {}", path_, std::generic_category().message(errno)));
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

void say(const std::string& message) { std::cerr << "warpmark: " + log_line(message) + "\n"; }

}  // namespace warpmark::tools
