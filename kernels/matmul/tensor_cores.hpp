#pragma once

#include <cuda_runtime_api.h>

#include <warpmark/random_values.hpp>
#include <warpmark/span.hpp>

namespace warpmark::tensor_cores {

enum class Instruction { kMma, kWgmma };

/// A block's job: it adds a bᵀ to its sums `kRounds` times. a has 64 rows and b has 256, each of 32 bytes.
inline constexpr int kRowsOfA = 64;
inline constexpr int kRowsOfB = 256;
inline constexpr int kRowBytes = 32;
inline constexpr int kThreads = 128;
/// With entries of -1, 0 and 1 the sums stay within the 14 bits that Hopper keeps for fp8.
inline constexpr int kRounds = 256;

/// Each element of `totals` is a thread's, and gets the total of the sums that it holds. `float` stands for tf32.
template <typename T>
void multiply_often(Instruction instruction, const T* a, const T* b, DeviceSpan<float> totals, cudaStream_t stream);

template <typename T>
void multiply_often_by_wgmma(const T* a, const T* b, DeviceSpan<float> totals, cudaStream_t stream);

/// What the thread of this place in its block should get.
template <typename T>
double total_of(std::size_t thread, const Random<T>& a, const Random<T>& b) {
  constexpr std::size_t kLength = kRowBytes / sizeof(T);
  const std::size_t top = thread / kWarpSize * 16 + thread % kWarpSize / 4;
  double total = 0;
  for (std::size_t column = 0; column < kRowsOfB; ++column) {
    if (column % 8 / 2 != thread % 4) continue;
    for (const std::size_t row : {top, top + 8}) {
      for (std::size_t k = 0; k < kLength; ++k)
        total += detail::as_double(a(row * kLength + k)) * detail::as_double(b(column * kLength + k));
    }
  }
  return kRounds * total;
}

inline constexpr int kChains = 8;
inline constexpr int kSteps = 1024;  // A half holds every whole number up to 2048.

/// Without tensor cores: each thread takes `kChains` words of `starts`, which has those of one block, and adds 1 to
/// each value `kSteps` times by a multiply-add. It stores their total. A word is one `float` or two halves.
template <typename T>
void multiply_add_often(const T* starts, DeviceSpan<float> totals, cudaStream_t stream);

}  // namespace warpmark::tensor_cores
