#pragma once

namespace warpmark {

/// For a loop that waits for another thread, so that a mistake cannot hang the card.
class Deadline {
 public:
  __device__ Deadline() : start_(long_clock()) {}

  /// Ends the kernel with an error once about half a minute has passed.
  __device__ void check() const {
    constexpr unsigned kPatience = 16;
    if (long_clock() - start_ > kPatience) __trap();
  }

 private:
  /// In 2^32 cycles.
  __device__ static unsigned long_clock() {
    unsigned high = 0;
    asm volatile("mov.u32 %0, %%clock_hi;" : "=r"(high));
    return high;
  }

  unsigned start_;
};

}  // namespace warpmark
