// Starting other programs. No shell is involved unless the command names one.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace warpmark::tools {

struct Command {
  std::vector<std::string> words;
  std::string folder = ".";
  /// After so long it is ended, with all that it has started.
  std::optional<double> seconds{};
  /// Its output goes to our standard error, and is not kept.
  bool shows_output = false;
};

struct Finished {
  int exit_code = 0;  ///< As a shell gives it: 128 and the number of a signal that ended it.
  bool timed_out = false;
  std::string out;
  std::string err;

  /// The last lines that it printed, for a message.
  [[nodiscard]] std::string last_words() const;
};

/// Ctrl-C or SIGTERM came while a command ran, and that has been ended.
struct Interrupted {
  int signal = 0;
};

/// Throws `InputError` if it cannot be started, and `Interrupted`.
Finished run_command(const Command& command);

/// A new folder, which is removed with all that it holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

/// A line on standard error, for the person who waits.
void say(const std::string& message);

}  // namespace warpmark::tools
