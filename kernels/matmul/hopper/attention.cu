// On Hopper the products run beside the warps that started them. But the exponentials of a tile take half as long as
// its two products, so the tensor cores must be given work for that time. The ideas are FlashAttention-3's (Shah and
// others, 2024).
#include <cuda/ptx>

#include "kernels/matmul/attention_strip.cuh"
#include "kernels/matmul/wgmma.cuh"
#include "kernels/support/launch_attributes.cuh"
#include "kernels/support/tensor_map.hpp"
#include "kernels/support/warp_index.cuh"

namespace warpmark::attention {
namespace {

constexpr int kTokens = 2 * wgmma::kRows;  // Of a tile. Each of two groups of four warps takes half of its queries.
constexpr int kConsumerWarps = 8;
constexpr int kThreads = (kConsumerWarps + 4) * kWarpSize;
constexpr int kLine = 128 / sizeof(Bf16);  // The longest row that can be swizzled.

/// The left half of each token, and then the right.
struct alignas(1024) Tile {
  Bf16 halves[2][kTokens][kLine];
};

/// Tiles on their way from the producer to the consumers. Both count the turns.
template <int Stages>
struct Ring {
  Tile tiles[Stages];
  hopper::Arrival filled[Stages];
  hopper::Arrival emptied[Stages];

  __device__ void initialize() {
    for (hopper::Arrival& each : filled) each.initialize();
    for (hopper::Arrival& each : emptied) each.initialize(kConsumerWarps);
  }

  /// Tokens past the end arrive as zeros.
  __device__ void fetch(unsigned turn, const CUtensorMap& tensor, int head, int tile) {
    if (turn >= Stages) emptied[turn % Stages].wait(turn / Stages - 1);
    filled[turn % Stages].expect(sizeof(Tile));
    for (int half = 0; half < 2; ++half) {
      cuda::ptx::cp_async_bulk_tensor(cuda::ptx::space_cluster, cuda::ptx::space_global,
                                      tiles[turn % Stages].halves[half], &tensor, {half * kLine, tile * kTokens, head},
                                      filled[turn % Stages].handle());
    }
  }

  __device__ const Tile& wait_for(unsigned turn) {
    filled[turn % Stages].wait(turn / Stages);
    return tiles[turn % Stages];
  }

  __device__ void release(unsigned turn) {
    if (lane() == 0) cuda::ptx::mbarrier_arrive(emptied[turn % Stages].handle());
  }
};

struct Shared {
  Ring<1> q;
  Ring<2> k;
  Ring<2> v;
};

struct Tensors {
  CUtensorMap q, k, v;
};

/// A tile of queries. Its keys are taken from the last tile to the first, so only the first step needs the mask.
struct Task {
  int head;
  int query_tile;
  int key_tiles;
  unsigned turn;      ///< Of its queries.
  unsigned key_turn;  ///< Of its first keys and values.
};

/// A block stays for many tasks. It takes the n-th tile from each end of a sequence, which under the mask add up to the
/// same work for every n.
template <typename Work>
__device__ void for_each_task(const Heads& heads, const Work& work) {
  const int tiles = ceil_div(heads.length, kTokens);
  const int pairs = ceil_div(tiles, 2);
  unsigned turn = 0;
  unsigned key_turn = 0;
  for (int pair = blockIdx.x; pair < heads.heads * pairs; pair += gridDim.x) {
    const int early = pair % pairs;
#pragma unroll 1
    for (int tile = tiles - 1 - early;; tile = early) {
      const int key_tiles = heads.is_causal ? tile + 1 : tiles;
      work(Task{pair / pairs, tile, key_tiles, turn++, key_turn});
      key_turn += key_tiles;
      if (tile == early) break;
    }
  }
}

__device__ void produce(Shared& shared, const Tensors& tensors, const Task& task) {
  shared.q.fetch(task.turn, tensors.q, task.head, task.query_tile);
  for (int step = 0; step < task.key_tiles; ++step) {
    shared.k.fetch(task.key_turn + step, tensors.k, task.head, task.key_tiles - 1 - step);
    shared.v.fetch(task.key_turn + step, tensors.v, task.head, task.key_tiles - 1 - step);
  }
}

constexpr unsigned kBytesOf8Rows = 8 * kLine * sizeof(Bf16);
using Weights = unsigned[kTokens / 16][4];

__device__ void start_scoring(Strip<kTokens>& scores, const Tile& queries, const Tile& keys, int group) {
  const std::uint64_t q = wgmma::describe(queries.halves[0][group * wgmma::kRows], kBytesOf8Rows, true);
  const std::uint64_t k = wgmma::describe(&keys, kBytesOf8Rows, true);
  wgmma::begin_batch();
#pragma unroll
  for (int depth = 0; depth < kHeadSize; depth += 16) {
    const int bytes = depth / kLine * sizeof(keys.halves[0]) + depth % kLine * sizeof(Bf16);
    wgmma::multiply(scores, wgmma::advanced(q, bytes), wgmma::advanced(k, bytes), depth > 0);
  }
  wgmma::end_batch();
}

__device__ void start_summing(Strip<kHeadSize>& sums, const Weights& weights, const Tile& values) {
  const std::uint64_t v = wgmma::describe(&values, kBytesOf8Rows, true, sizeof(values.halves[0]));
  wgmma::begin_batch();
#pragma unroll
  for (int n = 0; n < kTokens / 16; ++n)
    wgmma::multiply_add_untransposed(sums, weights[n], wgmma::advanced(v, 2 * n * kBytesOf8Rows));
  wgmma::end_batch();
}

__device__ void round_all(Weights& weights, const Strip<kTokens>& scores) {
#pragma unroll
  for (int n = 0; n < kTokens / 16; ++n) round_weights(weights[n], scores[2 * n], scores[2 * n + 1]);
}

// A group waits for each product. The tensor cores are busy during its softmax only if the other group keeps them so.
__device__ void consume_in_order(Shared& shared, const Heads& heads, const Task& task, int warp) {
  const int first_query = task.query_tile * kTokens + 16 * warp;
  const Tile& queries = shared.q.wait_for(task.turn);
  Strip<kHeadSize> sums = {};
  Softmax softmax;
  for (unsigned turn = task.key_turn; turn < task.key_turn + task.key_tiles; ++turn) {
    Strip<kTokens> scores;
    start_scoring(scores, queries, shared.k.wait_for(turn), warp / 4);
    wgmma::wait_for(scores);
    shared.k.release(turn);
    if (turn == task.key_turn) hide_unseen(scores, heads, first_query, (task.key_tiles - 1) * kTokens);
    softmax.weigh(scores);
    softmax.shrink(sums);
    Weights weights;
    round_all(weights, scores);
    start_summing(sums, weights, shared.v.wait_for(turn));
    wgmma::wait_for(sums);
    shared.v.release(turn);
  }
  shared.q.release(task.turn);
  softmax.store(sums, heads, task.head, first_query);
}

// The second product lags a step behind, and so runs beside the softmax of the next scores.
__device__ void consume_overlapped(Shared& shared, const Heads& heads, const Task& task, int warp) {
  const int first_query = task.query_tile * kTokens + 16 * warp;
  const Tile& queries = shared.q.wait_for(task.turn);
  Strip<kHeadSize> sums = {};
  Strip<kTokens> scores;
  Weights weights;
  Softmax softmax;
  unsigned turn = task.key_turn;
  start_scoring(scores, queries, shared.k.wait_for(turn), warp / 4);
  wgmma::wait_for(scores);
  shared.k.release(turn);
  hide_unseen(scores, heads, first_query, (task.key_tiles - 1) * kTokens);
  softmax.weigh(scores);
  round_all(weights, scores);
  const Tile* values = &shared.v.wait_for(turn);

  for (; turn + 1 < task.key_turn + task.key_tiles; ++turn) {
    start_scoring(scores, queries, shared.k.wait_for(turn + 1), warp / 4);
    start_summing(sums, weights, *values);
    wgmma::wait_for<1>(scores);
    shared.k.release(turn + 1);
    softmax.weigh(scores);
    values = &shared.v.wait_for(turn + 1);  // Its loop also keeps the compiler from waiting for the sums any earlier.
    wgmma::wait_for(sums);
    shared.v.release(turn);
    round_all(weights, scores);
    softmax.shrink(sums);
  }
  shared.q.release(task.turn);
  start_summing(sums, weights, *values);
  wgmma::wait_for(sums);
  shared.v.release(turn);
  softmax.store(sums, heads, task.head, first_query);
}

// One thread produces. Its group of four warps hands most of its registers to the consumers.
template <bool Overlaps>
__global__ void __launch_bounds__(kThreads, 1) specialised(const __grid_constant__ Tensors tensors, Heads heads) {
  extern __shared__ __align__(1024) char memory[];
  auto& shared = *reinterpret_cast<Shared*>(memory);
  if (threadIdx.x == 0) {
    shared.q.initialize();
    shared.k.initialize();
    shared.v.initialize();
  }
  hopper::sync_cluster();

  if (const int warp = warp_index(); warp < kConsumerWarps) {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
    for_each_task(heads, [&](const Task& task) {
      Overlaps ? consume_overlapped(shared, heads, task, warp) : consume_in_order(shared, heads, task, warp);
    });
  } else {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
    if (threadIdx.x == kConsumerWarps * kWarpSize)
      for_each_task(heads, [&](const Task& task) { produce(shared, tensors, task); });
  }
}

}  // namespace

void by_wgmma(const Heads& heads, bool overlaps, cudaStream_t stream) {
  wgmma::require();
  const auto tensor = [&](const Bf16* data) {
    return tensor_map(data,
                      {{kHeadSize, 1, kLine},
                       {heads.length, kHeadSize, kTokens},
                       {heads.heads, std::int64_t{heads.length} * kHeadSize, 1}},
                      CU_TENSOR_MAP_SWIZZLE_128B);
  };
  launch_with(clusters_of(1), overlaps ? specialised<true> : specialised<false>,
              {dim3(multiprocessors()), kThreads, sizeof(Shared)}, stream,
              Tensors{tensor(heads.q), tensor(heads.k), tensor(heads.v)}, heads);
}

}  // namespace warpmark::attention
