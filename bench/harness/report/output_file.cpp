#include "bench/harness/report/output_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <system_error>
#include <utility>

#include <warpmark/error.hpp>
#include <warpmark/text.hpp>

namespace warpmark {
namespace {

namespace fs = std::filesystem;

std::string cannot_write(const std::string& path, std::error_code error) {
  return concat("cannot write ", path, ": ", error.message());
}

std::error_code write(const fs::path& path, const std::string& text, std::ios::openmode mode = std::ios::out) {
  std::ofstream file(path, mode);
  file << text;
  file.close();
  return {file ? 0 : errno, std::generic_category()};
}

/// Writes beside the file and renames. A file in a read-only folder, or mounted by itself, can only be overwritten.
std::error_code replace(const fs::path& file, const std::string& text) {
  const fs::path draft = file.parent_path() / concat(".warpmark-", getpid());
  const std::error_code unwritten = write(draft, text);
  std::error_code error;
  if (!unwritten) {
    fs::permissions(draft, fs::status(file, error).permissions(), error);
    fs::rename(draft, file, error);
    if (!error) return {};
  }
  fs::remove(draft, error);
  const bool may_overwrite =
      !unwritten || unwritten == std::errc::permission_denied || unwritten == std::errc::read_only_file_system;
  return may_overwrite ? write(file, text) : unwritten;
}

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  // Either would end the process before its results are saved. Ignored, they are errors of one write.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::error_code ignored;
  if (fs::is_fifo(path_, ignored)) return;  // Closing it would end its reader.
  const bool existed = fs::exists(fs::symlink_status(path_, ignored));
  if (const auto error = write(path_, "", std::ios::app)) throw UsageError(cannot_write(path_, error));
  if (!existed) fs::remove(path_, ignored);
}

void OutputFile::save() const {
  std::error_code ignored;
  const fs::path file = fs::canonical(path_, ignored);  // A link stays a link.
  const bool holds_results = fs::is_regular_file(file, ignored) && !fs::equivalent(file, "/dev/stdout", ignored);
  const std::error_code error = holds_results ? replace(file, text_.str()) : write(path_, text_.str());
  if (!error) return;
  std::cout << text_.str() << std::flush;
  throw UsageError(cannot_write(path_, error) + "; the results were printed instead");
}

}  // namespace warpmark
