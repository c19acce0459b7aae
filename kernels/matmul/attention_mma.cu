// Both products on the tensor cores. The first leaves its sums in the very lanes in which the second wants its left
// operand, so the scores never leave their registers. The idea is FlashAttention-2's (Dao, 2023).
#include <cuda_pipeline_primitives.h>

#include <warpmark/detail/device_code.hpp>
#include <warpmark/launch.cuh>

#include "kernels/matmul/attention_strip.cuh"
#include "kernels/matmul/mma.cuh"

namespace warpmark::attention {
namespace {

constexpr int kWarps = 4;
constexpr int kThreads = kWarps * kWarpSize;
constexpr int kStrips = 2;  // Of 16 queries, for each warp. They share its reads of k and v, and fill its registers.
constexpr int kQueries = kWarps * kStrips * 16;
constexpr int kKeys = 48;              // With 64, the scores leave Hopper too few registers.
constexpr int kPitch = kHeadSize + 8;  // The spare 16 bytes start each of 8 rows in other banks.

struct Shared {
  Bf16 q[kQueries][kPitch];
  Bf16 k[kKeys][kPitch];
  Bf16 v[kKeys][kPitch];
};

template <int Columns>
using Sums = Strip<Columns>[kStrips];

/// Within the block.
__device__ int first_query(int strip) { return (threadIdx.x / kWarpSize * kStrips + strip) * 16; }

/// Tokens past the end repeat the last one.
template <int Tokens>
__device__ void start_fetching(Bf16 (&tile)[Tokens][kPitch], const Bf16* head, int first, int length) {
  constexpr int kAcross = kHeadSize / 8;
  const int column = threadIdx.x % kAcross * 8;
#pragma unroll
  for (int top = 0; top < Tokens; top += kThreads / kAcross) {
    const int row = top + threadIdx.x / kAcross;
    __pipeline_memcpy_async(&tile[row][column], head + min(first + row, length - 1) * kHeadSize + column, 16);
  }
  __pipeline_commit();
}

__device__ void wait_for_fetches() {
  __pipeline_wait_prior(0);
  __syncthreads();
}

__device__ void add_scores(Sums<kKeys>& scores, const Shared& shared) {
#pragma unroll
  for (int depth = 0; depth < kHeadSize; depth += 16) {
    unsigned q[kStrips][4];
#pragma unroll
    for (int strip = 0; strip < kStrips; ++strip)
      load_blocks(q[strip], &shared.q[first_query(strip) + lane() % 16][depth + lane() / 16 * 8]);
#pragma unroll
    for (int block = 0; block < kKeys / 8; block += 2) {
      unsigned k[4];
      load_blocks(k, &shared.k[8 * block + lane() / 16 * 8 + lane() % 8][depth + lane() / 8 % 2 * 8]);
#pragma unroll
      for (int strip = 0; strip < kStrips; ++strip) {
        mma<Bf16>(scores[strip][block], q[strip], {k[0], k[1]});
        mma<Bf16>(scores[strip][block + 1], q[strip], {k[2], k[3]});
      }
    }
  }
}

__device__ void add_values(Sums<kHeadSize>& sums, const Sums<kKeys>& weights, const Shared& shared) {
#pragma unroll
  for (int keys = 0; keys < kKeys / 8; keys += 2) {
    unsigned rounded[kStrips][4];
#pragma unroll
    for (int strip = 0; strip < kStrips; ++strip)
      round_weights(rounded[strip], weights[strip][keys], weights[strip][keys + 1]);
#pragma unroll
    for (int block = 0; block < kHeadSize / 8; block += 2) {
      unsigned v[4];
      load_blocks_transposed(v, &shared.v[8 * keys + lane() % 16][8 * block + lane() / 16 * 8]);
#pragma unroll
      for (int strip = 0; strip < kStrips; ++strip) {
        mma<Bf16>(sums[strip][block], rounded[strip], {v[0], v[1]});
        mma<Bf16>(sums[strip][block + 1], rounded[strip], {v[2], v[3]});
      }
    }
  }
}

// The values arrive during the first product, and the next keys during the second.
__global__ void __launch_bounds__(kThreads) flash(Heads heads) {
  extern __shared__ __align__(16) char memory[];
  auto& shared = *reinterpret_cast<Shared*>(memory);
  const std::size_t head = heads.at(blockIdx.y, 0);
  // Under the mask the last queries take longest, so they start.
  const int top = (gridDim.x - 1 - blockIdx.x) * kQueries;
  const int keys = heads.keys_of(top + kQueries - 1);
  start_fetching(shared.q, heads.q + head, top, heads.length);
  start_fetching(shared.k, heads.k + head, 0, heads.length);

  Sums<kHeadSize> sums = {};
  Softmax softmax[kStrips];
  for (int first = 0; first < keys; first += kKeys) {
    wait_for_fetches();
    start_fetching(shared.v, heads.v + head, first, heads.length);
    Sums<kKeys> scores = {};
    add_scores(scores, shared);
    if (first + kKeys > heads.keys_of(top)) {
#pragma unroll
      for (int strip = 0; strip < kStrips; ++strip) hide_unseen(scores[strip], heads, top + first_query(strip), first);
    }
#pragma unroll
    for (int strip = 0; strip < kStrips; ++strip) {
      softmax[strip].weigh(scores[strip]);
      softmax[strip].shrink(sums[strip]);
    }
    wait_for_fetches();
    if (first + kKeys < keys) start_fetching(shared.k, heads.k + head, first + kKeys, heads.length);
    add_values(sums, scores, shared);
  }

#pragma unroll
  for (int strip = 0; strip < kStrips; ++strip)
    softmax[strip].store(sums[strip], heads, blockIdx.y, top + first_query(strip));
}

}  // namespace

void by_mma(const Heads& heads, cudaStream_t stream) {
  require_capability(80, "mma in bf16");
  launch(flash, {dim3(ceil_div(heads.length, kQueries), heads.heads), kThreads, sizeof(Shared)}, stream, heads);
}

}  // namespace warpmark::attention
