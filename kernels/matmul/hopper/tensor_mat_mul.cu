// On Hopper neither copies nor products need the threads: one thread starts a bulk copy, and wgmma reads shared memory
// by itself. What is left is to see that the tensor cores never wait.
//
//   memory --bulk copies--> one of four stages --wgmma--> sums in registers --> patches --bulk copies--> memory
#include "kernels/matmul/hopper/tiles.cuh"
#include "kernels/support/launch_attributes.cuh"
#include "kernels/support/warp_index.cuh"

namespace warpmark::tensor_mat_mul {
namespace {

constexpr int kMultiplyingThreads = kMultiplyingWarps * kWarpSize;

// All warps finish a slice, and meet at a barrier, before its stage is filled again.
__global__ void __launch_bounds__(kMultiplyingThreads, 1) in_step(const __grid_constant__ Tiles<1> tiles) {
  Shared& shared = set_up_shared(1);
  const int warp = warp_index();
  const Corner corner = tiles.corner_of(blockIdx.x);
  const auto start_fetching = [&](int slice) {
    if (threadIdx.x == 0 && slice < tiles.slices)
      fetch(shared.stages[slice % kStages], shared.filled[slice % kStages], tiles, corner, slice);
  };

  for (int slice = 0; slice < kStages; ++slice) start_fetching(slice);
  wgmma::Sums<Bf16> sums = {};
  for (int slice = 0; slice < tiles.slices; ++slice) {
    shared.filled[slice % kStages].wait(slice / kStages);
    start_multiplying(sums, shared.stages[slice % kStages], warp, slice);
    wgmma::wait_for(sums);
    __syncthreads();
    start_fetching(slice + kStages);
  }
  Results(sums, corner, warp).store_all(shared.patches[warp], tiles.c);
  wait_for_stores();
}

// The producer fills each stage as soon as it is free, also with the next tile while the last one is stored.
template <int Cluster>
__device__ void produce(Shared& shared, const Tiles<Cluster>& tiles) {
  unsigned turn = 0;
  for (int tile = blockIdx.x / Cluster; tile < tiles.count(); tile += gridDim.x / Cluster) {
    const Corner corner = tiles.corner_of(tile);
    for (int slice = 0; slice < tiles.slices; ++slice, ++turn) {
      if (turn >= kStages) shared.emptied[turn % kStages].wait(turn / kStages - 1);
      fetch(shared.stages[turn % kStages], shared.filled[turn % kStages], tiles, corner, slice);
    }
  }
}

// A consumer starts on the next slice before the last one is done, and meets no other warp. If it is to `Defer`, it
// stores a tile while the tensor cores work on the next, a quarter every few slices.
template <int Cluster, bool Defer>
__device__ void consume(Shared& shared, const Tiles<Cluster>& tiles, int warp) {
  const auto release = [&](unsigned turn) {
    if (lane() < Cluster) shared.emptied[turn % kStages].arrive_in(lane());
  };
  wgmma::Sums<Bf16> sums = {};
  Results last;
  unsigned turn = 0;
  for (int tile = blockIdx.x / Cluster; tile < tiles.count(); tile += gridDim.x / Cluster) {
    const Corner corner = tiles.corner_of(tile);
    const bool holds_last = Defer && turn > 0;
    for (int slice = 0; slice < tiles.slices; ++slice, ++turn) {
      shared.filled[turn % kStages].wait(turn / kStages);
      start_multiplying(sums, shared.stages[turn % kStages], warp, slice);
      wgmma::wait_for_all_but_one();
      if (slice > 0) release(turn - 1);
#pragma unroll
      for (int quarter = 0; quarter < Results::kQuarters; ++quarter) {
        if (holds_last && slice == min(8 * quarter + 2, tiles.slices - 1))
          last.store(quarter, shared.patches[warp], tiles.c);
      }
    }
    wgmma::wait_for(sums);
    release(turn - 1);
    last = Results(sums, corner, warp);
    if (!Defer || tile + gridDim.x / Cluster >= tiles.count()) last.store_all(shared.patches[warp], tiles.c);
  }
  wait_for_stores();
}

// The producer's group of four warps hands most of its registers to the consumers, which need them to defer.
constexpr int kSpecialisedThreads = kMultiplyingThreads + 4 * kWarpSize;

template <int Cluster, bool Defer>
__global__ void __launch_bounds__(kSpecialisedThreads, 1) specialised(const __grid_constant__ Tiles<Cluster> tiles) {
  Shared& shared = set_up_shared(Cluster);
  if (const int warp = warp_index(); warp < kMultiplyingWarps) {
    if (Defer) asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
    consume<Cluster, Defer>(shared, tiles, warp);
  } else {
    if (Defer) asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
    if (threadIdx.x == kMultiplyingThreads) produce(shared, tiles);
  }
  __syncwarp();
  if (Cluster > 1) hopper::sync_cluster();  // The other block may still arrive at this one's barriers.
}

template <int Cluster, bool Defer = false>
void launch_specialised(const Product<Bf16>& product, bool persistent, cudaStream_t stream) {
  const auto tiles = Tiles<Cluster>::of(product);
  LaunchShape shape{Cluster, kSpecialisedThreads, sizeof(Shared)};
  // Of the grids that need the fewest rounds, the smallest: more blocks would only draw power.
  const int rounds = persistent ? ceil_div(tiles.count(), resident_clusters(specialised<Cluster, Defer>, shape)) : 1;
  shape.grid.x *= ceil_div(tiles.count(), rounds);
  launch_with(clusters_of(Cluster), specialised<Cluster, Defer>, shape, stream, tiles);
}

}  // namespace

void multiply_on_hopper(Method method, const Product<Bf16>& product, cudaStream_t stream) {
  wgmma::require();
  if (method == Method::kDeferredStores) return launch_specialised<2, true>(product, true, stream);
  if (method == Method::kClusters) return launch_specialised<2>(product, true, stream);
  if (method != Method::kWgmma) return launch_specialised<1>(product, method == Method::kPersistent, stream);
  const auto tiles = Tiles<1>::of(product);
  launch_with(clusters_of(1), in_step, {dim3(tiles.count()), kMultiplyingThreads, sizeof(Shared)}, stream, tiles);
}

}  // namespace warpmark::tensor_mat_mul
