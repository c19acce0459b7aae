#pragma once

#include <cuda_runtime_api.h>

#include <warpmark/random_values.hpp>
#include <warpmark/span.hpp>

namespace warpmark::warp_primitives {

/// What a warp works out from its lanes' values: their sum, the mask of those that are odd, or the mask of those that
/// equal the lane's own modulo 32.
enum class Op { kSum, kVote, kMatch };

/// `kIntrinsic` is shuffles, a vote or a match. `kRedux` is for sums only.
enum class Through { kSharedMemory, kIntrinsic, kRedux };

inline constexpr int kRounds = 256;

WARPMARK_HOST_DEVICE unsigned value_in(int round, unsigned own) { return own >> round % 16; }

/// Each thread stores the total of its `kRounds` results. `own` has a value for each thread of one block.
void combine_often(Op op, Through through, const unsigned* own, DeviceSpan<unsigned> totals, cudaStream_t stream);

/// What the thread of this place in its block should store.
inline unsigned total_of(Op op, std::size_t thread, const Random<unsigned>& own) {
  unsigned total = 0;
  for (int round = 0; round < kRounds; ++round) {
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
      const unsigned other = value_in(round, own(thread - thread % kWarpSize + lane));
      const bool in_mask =
          op == Op::kVote ? other % 2 == 1 : other % kWarpSize == value_in(round, own(thread)) % kWarpSize;
      total += op == Op::kSum ? other : static_cast<unsigned>(in_mask) << lane;
    }
  }
  return total;
}

/// Adds 1 to `counts[key]` for each key: by an atomic for each, or by one for all lanes of a warp that have the same.
void count_keys(bool aggregated, DeviceSpan<const unsigned> keys, unsigned* counts, cudaStream_t stream);

}  // namespace warpmark::warp_primitives
