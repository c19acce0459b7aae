#include <mutex>

#include <warpmark/detail/read_log.hpp>

namespace warpmark::detail {
namespace {

std::mutex log_mutex;
ReadLog* open_log = nullptr;

}  // namespace

ReadLog::ReadLog() {
  const std::lock_guard lock(log_mutex);
  open_log = this;
}

ReadLog::~ReadLog() {
  const std::lock_guard lock(log_mutex);
  open_log = nullptr;
}

void ReadLog::note(const void* address, std::size_t bytes, bool is_matched) {
  const std::lock_guard lock(log_mutex);
  if (open_log != nullptr) open_log->reads_.push_back({address, bytes, is_matched});
}

}  // namespace warpmark::detail
