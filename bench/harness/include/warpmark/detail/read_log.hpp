#pragma once

#include <cstddef>
#include <vector>

namespace warpmark::detail {

/// While it lives, notes which memory on the card is read back. So the harness learns what a job's check looks at.
class ReadLog {
 public:
  struct Read {
    const void* address;
    std::size_t bytes;
    bool is_matched;  ///< By `matches`, which makes sure that its own comparison can fail.
  };

  ReadLog();
  ~ReadLog();
  ReadLog(const ReadLog&) = delete;
  ReadLog& operator=(const ReadLog&) = delete;

  /// From any thread.
  static void note(const void* address, std::size_t bytes, bool is_matched);

  [[nodiscard]] const std::vector<Read>& reads() const { return reads_; }

 private:
  std::vector<Read> reads_;
};

}  // namespace warpmark::detail
