#pragma once

#include <sstream>
#include <string>

namespace warpmark {

/// The file of `--benchmark_out`. What it held stays until the new results are whole on the disk.
class OutputFile {
 public:
  /// Throws `UsageError` now, not after the run, if the file cannot be written.
  explicit OutputFile(std::string path);

  std::ostream& text() { return text_; }

  /// If that fails after all, prints the results instead of losing them, and throws `UsageError`.
  void save() const;

 private:
  std::string path_;
  std::ostringstream text_;
};

}  // namespace warpmark
