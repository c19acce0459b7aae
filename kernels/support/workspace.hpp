#pragma once

#include <warpmark/buffer.hpp>

namespace warpmark {

/// Working memory that grows in a job's first run, so that the timed runs allocate nothing.
class Workspace {
 public:
  /// What an earlier call returned is no longer valid. It starts as zeros, and then keeps what was left in it.
  template <typename T>
  DeviceSpan<T> room_for(std::size_t count) {
    if (memory_.size() < count * sizeof(T)) {
      memory_ = DeviceBuffer<char>(count * sizeof(T));
      memory_.zero(nullptr);
    }
    return memory_.view().as<T>().subspan(0, count);
  }

  /// Calls one of CUB's algorithms twice: without memory it only says how many bytes it needs.
  template <typename Algorithm>
  void lend_to(const Algorithm& algorithm) {
    std::size_t bytes = 0;
    cuda_check(algorithm(nullptr, bytes));
    cuda_check(algorithm(room_for<char>(bytes).data, bytes));
  }

 private:
  DeviceBuffer<char> memory_{0};
};

}  // namespace warpmark
