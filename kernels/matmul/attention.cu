// A head has length × length scores, and only length × 128 results. So the scores should never be written. The ladder
// goes on in attention_mma.cu and hopper/attention.cu.
#include <warpmark/launch.cuh>

#include "kernels/matmul/attention.hpp"
#include "kernels/support/blas.hpp"
#include "kernels/support/lanes.cuh"

namespace warpmark::attention {
namespace {

// A warp takes a query's scores.
__global__ void softmax(Heads heads, const float* scores, Bf16* weights) {
  const std::size_t row = thread_index() / kWarpSize;
  if (row >= std::size_t{1} * heads.heads * heads.length) return;
  scores += row * heads.length;
  weights += row * heads.length;
  const int keys = heads.keys_of(row % heads.length);
  float largest = -INFINITY;
  for (int key = lane(); key < keys; key += kWarpSize) largest = fmaxf(largest, scores[key]);
  largest = largest_of_lanes<kWarpSize>(largest);
  float total = 0;
  for (int key = lane(); key < keys; key += kWarpSize) total += __expf(kScale * (scores[key] - largest));
  const float share = 1 / sum_of_lanes<kWarpSize>(total);
  for (int key = lane(); key < heads.length; key += kWarpSize)
    weights[key] = key < keys ? __expf(kScale * (scores[key] - largest)) * share : 0.0F;
}

constexpr int kLanesPerQuery = 4;
constexpr int kTileQueries = kBlockThreads / kLanesPerQuery;
constexpr int kTileKeys = 16;
constexpr int kOwnValues = kHeadSize / kLanesPerQuery;

// The keys and values pass through shared memory. Whenever a query's largest score grows, what it has summed so far is
// scaled down to match: an online softmax.
__global__ void __launch_bounds__(kBlockThreads) tiles(Heads heads) {
  __shared__ __align__(16) float k[kTileKeys][kHeadSize];
  __shared__ __align__(16) float v[kTileKeys][kHeadSize];
  const int head = blockIdx.y;
  const int query = blockIdx.x * kTileQueries + threadIdx.x / kLanesPerQuery;
  const auto own = [](int n) { return (n / 4 * kLanesPerQuery + threadIdx.x % kLanesPerQuery) * 4 + n % 4; };
  float q[kOwnValues];
#pragma unroll
  for (int n = 0; n < kOwnValues; ++n)
    q[n] = kScale * float(heads.q[heads.at(head, min(query, heads.length - 1)) + own(n)]);

  float sums[kOwnValues] = {};
  float largest = -INFINITY;
  float total = 0;
  for (int first = 0; first < heads.keys_of((blockIdx.x + 1) * kTileQueries - 1); first += kTileKeys) {
    for (int i = threadIdx.x; i < kTileKeys * kHeadSize; i += kBlockThreads) {
      const std::size_t from = heads.at(head, min(first + i / kHeadSize, heads.length - 1)) + i % kHeadSize;
      k[i / kHeadSize][i % kHeadSize] = heads.k[from];
      v[i / kHeadSize][i % kHeadSize] = heads.v[from];
    }
    __syncthreads();
    float scores[kTileKeys] = {};
    const float before = largest;
#pragma unroll
    for (int key = 0; key < kTileKeys; ++key) {
#pragma unroll
      for (int n = 0; n < kOwnValues; ++n) scores[key] += q[n] * k[key][own(n)];
      scores[key] = sum_of_lanes<kLanesPerQuery>(scores[key]);
      if (first + key >= heads.keys_of(query)) scores[key] = -INFINITY;
      largest = fmaxf(largest, scores[key]);
    }
    const float shrink = __expf(before - largest);
    total *= shrink;
#pragma unroll
    for (float& sum : sums) sum *= shrink;
#pragma unroll
    for (int key = 0; key < kTileKeys; ++key) {
      const float weight = __expf(scores[key] - largest);
      total += weight;
#pragma unroll
      for (int n = 0; n < kOwnValues; ++n) sums[n] += weight * v[key][own(n)];
    }
    __syncthreads();
  }
  if (query >= heads.length) return;
#pragma unroll
  for (int n = 0; n < kOwnValues; ++n) heads.out[heads.at(head, query) + own(n)] = sums[n] * (1 / total);
}

// A warp takes a query. The suite's scores are too small to overflow, so none needs to be subtracted.
__global__ void by_definition(Heads heads, float* out) {
  constexpr int kPerLane = kHeadSize / kWarpSize;
  const int query = thread_index() / kWarpSize;
  if (query >= heads.length) return;
  const auto at = [&](int token, int n) { return heads.at(blockIdx.y, token) + n * kWarpSize + lane(); };
  float sums[kPerLane] = {};
  float total = 0;
  for (int key = 0; key < heads.keys_of(query); ++key) {
    float score = 0;
    for (int n = 0; n < kPerLane; ++n) score += float(heads.q[at(query, n)]) * float(heads.k[at(key, n)]);
    const float weight = expf(kScale * sum_of_lanes<kWarpSize>(score));
    total += weight;
    for (int n = 0; n < kPerLane; ++n) sums[n] += weight * float(heads.v[at(key, n)]);
  }
  for (int n = 0; n < kPerLane; ++n) out[at(query, n)] = sums[n] / total;
}

}  // namespace

// Two products and a softmax, with all scores in DRAM between them.
void through_memory(const Heads& heads, float* scores, Bf16* weights, cudaStream_t stream) {
  const auto [q, k, v, out, count, length, is_causal] = heads;
  blas::gemm_each(q, k, true, scores, {count, length, length, kHeadSize}, stream);
  launch(softmax, one_thread_each(std::size_t{kWarpSize} * count * length), stream, heads, scores, weights);
  blas::gemm_each(weights, v, false, out, {count, length, kHeadSize, length}, stream);
}

void in_tiles(const Heads& heads, cudaStream_t stream) {
  launch(tiles, {dim3(ceil_div(heads.length, kTileQueries), heads.heads), kBlockThreads}, stream, heads);
}

void reference(const Heads& heads, float* out) {
  LaunchShape shape = one_thread_each(std::size_t{kWarpSize} * heads.length);
  shape.grid.y = heads.heads;
  launch(by_definition, shape, nullptr, heads, out);
}

}  // namespace warpmark::attention
