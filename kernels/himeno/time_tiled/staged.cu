// Time tiling for Hopper. The registers that the portable kernel spends on loads in flight hold more sweeps here,
// because the copy engine stages the planes in shared memory. And a cluster of blocks acts as one taller tile, with
// less overlap: after each sweep, neighbours send each other the row along their seam.
//
// A sweep waits for the one before it, at a barrier and at the seams. So the last three trail by one more plane, and
// each round has two sweeps that do not wait for each other:
//
//                                       round 0     round 1     round 2
//   memory --bulk copy--> stage ------> sweep 0 --> sweep 1 --> sweep 2 --> to the next step
//              from the last step ----> sweep 3 --> sweep 4 --> sweep 5 --> memory
#include <limits>
#include <memory>
#include <type_traits>

#include <warpmark/buffer.hpp>
#include <warpmark/detail/device_code.hpp>
#include <warpmark/device.hpp>

#include "kernels/himeno/time_tiled/pace.cuh"
#include "kernels/himeno/time_tiled/planned_pass.cuh"
#include "kernels/himeno/time_tiled/staged.cuh"
#include "kernels/support/launch_attributes.cuh"
#include "kernels/support/warp_index.cuh"

// Hopper, and the large Blackwell cards. The small ones have too little shared memory.
// CUDA 12.0 cannot send to another block yet.
#define WARPMARK_TOOLKIT_HAS_STAGED (CUDART_VERSION >= 12010)

namespace warpmark::himeno {
namespace staged {
namespace {

/// How many steps ago the plane arrived that a sweep receives.
[[maybe_unused]] __device__ constexpr int age_of(int sweep) { return sweep + sweep / kRounds; }

template <typename T, bool Paced>
__global__ void __launch_bounds__(kThreads, 1)
    march_staged(const __grid_constant__ Tensors tensors, Fields<T> fields, Plan plan,
                 const __grid_constant__ Pace pace, Sweeps<T, kDepth> sweeps) {
#if WARPMARK_TOOLKIT_HAS_STAGED && __CUDA_ARCH__ >= 900 && __CUDA_ARCH__ < 1100
  constexpr int kColumns = Tile<T>::kColumns;
  extern __shared__ __align__(128) char memory[];
  auto& shared = *reinterpret_cast<Shared<T>*>(memory);

  const int blocks = plan.j.tile / Tile<T>::kHeight;
  const int block = blockIdx.x % blocks;
  const Share share = plan.share_of(blockIdx.x / blocks);
  const int own = warp_index() % Tile<T>::kStrips;
  const Strip strip = plan.strip_of(share, block, Tile<T>::kHeight, own);
  const int3 corner{strip.k.origin, strip.j.origin + strip.block * Tile<T>::kHeight,
                    max(share.planes.first - kDepth, 0)};
  const int x = threadIdx.x % Tile<T>::kWidth;
  const int y = warp_index() / Tile<T>::kStrips * kColumns;
  const unsigned in_plane = (corner.y + y) * fields.layout.row + corner.x + lane();
  bool kept[kColumns];
  for (int n = 0; n < kColumns; ++n)
    kept[n] = strip.k.keeps(lane()) && strip.j.keeps(corner.y - strip.j.origin + y + n);

  const Loader<T> loader{tensors, own, corner, share.planes.end + kLag - corner.z};
  const Seam<T> seam(shared, block, strip, y, x);
  Pacer pacer(pace, block == 0 && threadIdx.x == kPacingThread, blockIdx.x / blocks,
              round_up<int>(loader.steps, kRing));
  const int staged_x = corner.x - loader.staged_left() + lane();
  shared.set_up();
  if (strip.blocks == 0) return;
  for (int step = 0; step < kStages - 1; ++step) loader.start(step, shared.stages[step]);

  FoldedCoefficients<T> rings[kColumns][kRing];
  RunningSweep<T> running[kColumns][kDepth];
  Values<T> made[kDepth] = {};
  T squares[kDepth] = {};
  for (unsigned step = 0; step < loader.steps;) {
    // Unrolled by the ring's length, every index into it is a constant, and no register is ever moved.
#pragma unroll
    for (int turn = 0; turn < kRing; ++turn, ++step) {
      Stage<T>& stage = shared.stages[turn % kStages];
      const auto of_age = [&](int column, int age) -> auto& { return rings[column][(turn - age + kRing) % kRing]; };
      const auto input_of = [&](int sweep) {
        return Patch<T, kColumns>([&](int dj, int dk) {
          if (sweep == 0) return stage.strips[own].pressure[1 + y + dj][staged_x + dk];
          const bool is_own = dk == 0 && dj >= 0 && dj < kColumns;
          return is_own ? made[sweep - 1][dj] : shared.planes[sweep - 1][1 + y + dj][1 + x + dk];
        });
      };
      const auto begin = [&](int sweep, const Patch<T, kColumns>& p) {
#pragma unroll
        for (int n = 0; n < kColumns; ++n) running[n][sweep].begin(p.around(n), of_age(n, age_of(sweep)));
      };
      const auto finish = [&](int sweep, const Patch<T, kColumns>& p) {
        const int plane = corner.z + step - age_of(sweep) - 1;
        T with_this_plane = squares[sweep];
#pragma unroll
        for (int n = 0; n < kColumns; ++n) {
          made[sweep][n] = running[n][sweep].finish(p.around(n), of_age(n, age_of(sweep) + 1), sweeps.omega[sweep],
                                                    kept[n], with_this_plane);
        }
        if (share.planes.holds(plane)) squares[sweep] = with_this_plane;
        T* const out = fields.out + std::int64_t{plane} * static_cast<int>(fields.layout.plane);
#pragma unroll
        for (int n = 0; n < kColumns; ++n) {
          if (sweep < kDepth - 1) {
            shared.planes[sweep][1 + y + n][1 + x] = made[sweep][n];
          } else if (kept[n] & share.planes.holds(plane)) {
            (out + n * fields.layout.row)[in_plane] = made[sweep][n];
          }
        }
      };

      if (Paced && turn % Pace::kStepsPerBeat == 0) pacer.beat(step);
      loader.wait_for(step, stage);
#pragma unroll
      for (int round = 0; round < kRounds; ++round) {
#pragma unroll
        for (int sweep = round + kRounds; sweep >= 0; sweep -= kRounds) {
          const Patch<T, kColumns> p = input_of(sweep);
          finish(sweep, p);
          if (sweep > 0) begin(sweep, p);
        }
        seam.send(round, made);
        if (round == kRounds - 1) {
          // Only now are the oldest coefficients done with, and the new ones can take their registers.
          const Patch<T, kColumns> arrived = input_of(0);
          for (int n = 0; n < kColumns; ++n) of_age(n, 0) = stage.strips[own].coefficients_at(y + n, lane());
          begin(0, arrived);
        }
        __syncthreads();
        if (round == 0) loader.start(step + kStages - 1, shared.stages[(turn + kStages - 1) % kStages]);
        seam.receive(round, turn);
      }
    }
  }
  add_to_gosa(squares, sweeps);
#endif
}

struct Cluster {
  int blocks = 0;
  TileShape tile;
  int at_once = 0;
};

/// Taller clusters overlap less, but leave more multiprocessors without a block, and divide a grid more coarsely.
template <typename T>
std::optional<Cluster> quickest_cluster(const Grid& grid) {
  std::optional<Cluster> quickest;
  std::int64_t fewest_steps = std::numeric_limits<std::int64_t>::max();
  for (int blocks = 2; blocks <= kMostClusterBlocks; ++blocks) {
    const Cluster cluster{
        blocks,
        {Tile<T>::kWidth, blocks * Tile<T>::kHeight, kDepth, kRing, kDepth + kLag, kDepth - 1, Tile<T>::kHeight},
        resident_clusters(march_staged<T, false>, {dim3(blocks), kThreads, sizeof(Shared<T>)})};
    if (cluster.at_once == 0) continue;
    const std::int64_t steps = plan_pass(grid, {grid.interior_planes()}, cluster.tile, cluster.at_once).steps;
    if (steps >= fewest_steps) continue;
    fewest_steps = steps;
    quickest = cluster;
  }
  return quickest;
}

/// Keeping the pace costs 2%, so it is left out where DRAM can feed every tile without L2's help, as an H200's can.
bool outruns_dram(const Cluster& cluster) {
  constexpr double kCyclesPerStep = 1640;  // On Hopper, when nothing waits for memory.
  const double steps_per_second = 1e3 * device_attribute(cudaDevAttrClockRate) / kCyclesPerStep;
  const double bytes_per_step = sizeof(Stage<float>) * cluster.blocks * cluster.at_once;
  return steps_per_second * bytes_per_step > nominal_dram_bytes_per_second();
}

template <typename T>
Pass<T> pass_of(const Cluster& cluster) {
  const auto beats = std::make_shared<DeviceBuffer<unsigned>>(std::vector<unsigned>{0});
  const auto start = [beats, cluster, is_paced = outruns_dram(cluster)](const Fields<T>& fields, const Plan& plan,
                                                                        const auto& sweeps, cudaStream_t stream) {
    const int blocks = cluster.blocks;
    const Pace pace{beats->data(), plan.whole_workers(), cluster.at_once};
    // In `double` the steps are the limit, and no worker runs away.
    const auto kernel =
        is_paced && pace.workers > 0 ? march_staged<T, std::is_same_v<T, float>> : march_staged<T, false>;
    launch_with(clusters_of(blocks), kernel, {dim3(plan.workers * blocks), kThreads, sizeof(Shared<T>)}, stream,
                Tensors::of(fields), fields, plan, pace, sweeps);
  };
  return planned_pass<T, kDepth>("staged", Arrangement::kWidePacks, cluster.tile, cluster.at_once, start);
}

}  // namespace
}  // namespace staged

template <typename T>
std::optional<Pass<T>> staged_pass(const Grid& grid) {
  const bool too_new = device_attribute(cudaDevAttrComputeCapabilityMajor) > 10;
  if (too_new || !WARPMARK_TOOLKIT_HAS_STAGED || !has_capability(90)) return std::nullopt;
  const std::optional<staged::Cluster> cluster = staged::quickest_cluster<T>(grid);
  return cluster ? std::optional(staged::pass_of<T>(*cluster)) : std::nullopt;
}

template std::optional<Pass<float>> staged_pass(const Grid&);
template std::optional<Pass<double>> staged_pass(const Grid&);

}  // namespace warpmark::himeno
