// What a warp does between the two products, for a strip of 16 queries. Its values lie in blocks of 16 × 8, as the
// tensor cores leave them: of each block a lane holds two in its upper row, and two in its lower. See mma.cuh.
#pragma once

#include <warpmark/launch.cuh>

#include "kernels/matmul/attention.hpp"
#include "kernels/support/lanes.cuh"

namespace warpmark::attention {

template <int Columns>
using Strip = float[Columns / 8][4];

template <int Blocks>
__device__ void hide_unseen(float (&scores)[Blocks][4], const Heads& heads, int first_query, int first_key) {
#pragma unroll
  for (int n = 0; n < 4; ++n) {
    const int seen = heads.keys_of(first_query + n / 2 * 8 + lane() / 4) - (first_key + lane() % 4 * 2 + n % 2);
#pragma unroll
    for (int block = 0; block < Blocks; ++block) {
      if (8 * block >= seen) scores[block][n] = -INFINITY;
    }
  }
}

__device__ inline unsigned as_pair(float left, float right) {
  const __nv_bfloat162 pair = __floats2bfloat162_rn(left, right);
  unsigned word = 0;
  memcpy(&word, &pair, sizeof(word));
  return word;
}

/// Two blocks of weights, as the left operand of the second product. No value has to change its lane.
__device__ inline void round_weights(unsigned (&rounded)[4], const float (&left)[4], const float (&right)[4]) {
  rounded[0] = as_pair(left[0], left[1]);
  rounded[1] = as_pair(left[2], left[3]);
  rounded[2] = as_pair(right[0], right[1]);
  rounded[3] = as_pair(right[2], right[3]);
}

/// The online softmax of a lane's two queries. Four lanes share each.
class Softmax {
 public:
  /// Turns scores into weights.
  template <int Blocks>
  __device__ void weigh(float (&scores)[Blocks][4]) {
    constexpr float kToBase2 = kScale * 1.442695F;
#pragma unroll
    for (int row = 0; row < 2; ++row) {
      float largest = largest_[row];
#pragma unroll
      for (const auto& block : scores) largest = fmaxf(largest, fmaxf(block[2 * row], block[2 * row + 1]));
      largest = largest_of_lanes<4>(largest);
      shrink_[row] = exp2f(kToBase2 * (largest_[row] - largest));
      largest_[row] = largest;
      own_total_[row] *= shrink_[row];
#pragma unroll
      for (int n = 0; n < 2 * Blocks; ++n) {
        float& score = scores[n / 2][2 * row + n % 2];
        score = exp2f(fmaf(kToBase2, score, -kToBase2 * largest));
        own_total_[row] += score;
      }
    }
  }

  /// What was summed before the last `weigh` is scaled down to match its weights.
  __device__ void shrink(Strip<kHeadSize>& sums) const {
#pragma unroll
    for (int n = 0; n < kHeadSize / 2; ++n) sums[n / 4][n % 4] *= shrink_[n % 4 / 2];
  }

  __device__ void store(const Strip<kHeadSize>& sums, const Heads& heads, int head, int first_query) const {
#pragma unroll
    for (int row = 0; row < 2; ++row) {
      const float share = __fdividef(1, sum_of_lanes<4>(own_total_[row]));
      const int query = first_query + 8 * row + lane() / 4;
      if (query >= heads.length) continue;
      auto* const out = reinterpret_cast<unsigned*>(heads.out + heads.at(head, query)) + lane() % 4;
#pragma unroll
      for (int block = 0; block < kHeadSize / 8; ++block)
        out[4 * block] = as_pair(share * sums[block][2 * row], share * sums[block][2 * row + 1]);
    }
  }

 private:
  float largest_[2] = {-INFINITY, -INFINITY};
  float own_total_[2] = {};
  float shrink_[2] = {};
};

}  // namespace warpmark::attention
