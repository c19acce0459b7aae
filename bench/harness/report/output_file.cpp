#include "bench/harness/report/output_file.hpp"

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <system_error>
#include <utility>

#include <warpmark/family.hpp>

namespace warpmark {
namespace {

std::string cannot_write(const std::string& path) {
  return concat("cannot write ", path, ": ", std::generic_category().message(errno));
}

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  std::error_code ignored;
  if (std::filesystem::is_fifo(path_, ignored)) return;  // Closing it would end its reader.
  const bool existed = std::filesystem::exists(std::filesystem::symlink_status(path_, ignored));
  if (!std::ofstream(path_, std::ios::app)) throw UsageError(cannot_write(path_));
  if (!existed) std::filesystem::remove(path_, ignored);
}

void OutputFile::save() const {
  std::ofstream file(path_);
  file << text_.str();
  file.close();
  if (file) return;
  const std::string problem = cannot_write(path_);
  std::cout << text_.str() << std::flush;
  throw UsageError(problem + "; the results were printed instead");
}

}  // namespace warpmark
