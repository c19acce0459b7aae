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
#include <type_traits>

#include <warpmark/detail/device_code.hpp>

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

template <typename Tile, typename T = typename Tile::Value>
__global__ void __launch_bounds__(kThreads, 1)
    march_staged(const __grid_constant__ Tensors tensors, Fields<T> fields, Plan plan, Sweeps<T, kDepth> sweeps) {
#if WARPMARK_TOOLKIT_HAS_STAGED && __CUDA_ARCH__ >= 900 && __CUDA_ARCH__ < 1100
  constexpr int kColumns = Tile::kColumns;
  extern __shared__ __align__(128) char memory[];
  auto& shared = *reinterpret_cast<Shared<Tile>*>(memory);

  const int blocks = plan.j.tile / Tile::kHeight;
  const int block = blockIdx.x % blocks;
  const Share share = plan.share_of(blockIdx.x / blocks);
  const int blocks_in_grid = min(blocks, ceil_div(plan.j.points - share.j.origin, Tile::kHeight));
  const int3 corner{share.k.origin, share.j.origin + block * Tile::kHeight, max(share.planes.first - kDepth, 0)};
  const int x = threadIdx.x % Tile::kWidth;
  const int y = warp_index() / (Tile::kWidth / kWarpSize) * kColumns;
  const unsigned in_plane = (corner.y + y) * fields.layout.row + corner.x + x;
  bool kept[kColumns];
  for (int n = 0; n < kColumns; ++n) kept[n] = share.k.keeps(x) && share.j.keeps(block * Tile::kHeight + y + n);

  const Loader<Tile> loader{tensors, corner, share.planes.end + kLag - corner.z};
  const Seam<Tile> seam(shared, block, blocks_in_grid, y, x);
  const int staged_x = corner.x - loader.staged_left() + x;
  cudaTriggerProgrammaticLaunchCompletion();  // Narrow clusters may now take what is left of the card.
  shared.set_up();
  if (block >= blocks_in_grid) return;
  for (int step = 0; step < kStages - 1; ++step) loader.start(step, shared.stages[step]);

  FoldedCoefficients<T> rings[kColumns][kRing];
  RunningSweep<T> running[kColumns][kDepth];
  Values<Tile> made[kDepth] = {};
  T squares[kDepth] = {};
  for (unsigned step = 0; step < loader.steps;) {
    // Unrolled by the ring's length, every index into it is a constant, and no register is ever moved.
#pragma unroll
    for (int turn = 0; turn < kRing; ++turn, ++step) {
      Stage<Tile>& stage = shared.stages[turn % kStages];
      const auto of_age = [&](int column, int age) -> auto& { return rings[column][(turn - age + kRing) % kRing]; };
      const auto input_of = [&](int sweep) {
        return Patch<T, kColumns>([&](int dj, int dk) {
          if (sweep == 0) return stage.pressure[1 + y + dj][staged_x + dk];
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
          for (int n = 0; n < kColumns; ++n) of_age(n, 0) = stage.coefficients_at(y + n, x);
          begin(0, arrived);
        }
        __syncthreads();
        if (round == 0) loader.start(step + kStages - 1, shared.stages[(turn + kStages - 1) % kStages]);
        seam.receive(round, turn);
      }
    }
  }
  add_to_gosa(squares, sweeps);
  cudaGridDependencySynchronize();  // What follows the narrow clusters must follow the wide ones too.
#endif
}

template <typename Tile>
Cluster cluster_of(int blocks) {
  return {blocks,
          {Tile::kWidth, blocks * Tile::kHeight, kDepth, kRing, kDepth + kLag},
          resident_clusters(march_staged<Tile>, {dim3(blocks), kThreads, sizeof(Shared<Tile>)})};
}

template <typename Tile, typename T>
void start(const Fields<T>& fields, const Plan& plan, const Sweeps<T, kDepth>& sweeps, cudaStream_t stream) {
  if (plan.workers == 0) return;
  const int blocks = plan.j.tile / Tile::kHeight;
  std::vector attributes{clusters_of(blocks)};
  if (std::is_same_v<Tile, NarrowTile>) attributes.push_back(dependent());
  launch_with(attributes, march_staged<Tile>, {dim3(plan.workers * blocks), kThreads, sizeof(Shared<Tile>)}, stream,
              Tensors::of<Tile>(fields), fields, plan, sweeps);
}

/// Taller clusters overlap less, but leave more multiprocessors without a block, and divide a grid more coarsely.
template <typename T>
std::optional<Cluster> quickest_cluster(const Grid& grid) {
  std::optional<Cluster> quickest;
  std::int64_t fewest_steps = std::numeric_limits<std::int64_t>::max();
  for (int blocks = 2; blocks <= kMostClusterBlocks; ++blocks) {
    const Cluster cluster = cluster_of<WideTile<T>>(blocks);
    if (cluster.at_once == 0) continue;
    const std::int64_t steps = plan_pass(grid, {grid.interior_planes()}, cluster.tile, cluster.at_once).steps;
    if (steps >= fewest_steps) continue;
    fewest_steps = steps;
    quickest = cluster;
  }
  return quickest;
}

/// Makes a pass that comes in one call by waves of wide and narrow clusters, where those are quicker.
Pass<float> with_narrow_strip(Pass<float> pass, const Cluster& wide) {
  const Cluster narrow = cluster_of<NarrowTile>(2);  // Clusters of 8 leave multiprocessors idle in pairs.
  pass.run = [=, plainly = pass.run](const Fields<float>& fields, const Portion& portion, int sweeps, double* gosa,
                                     cudaStream_t stream) {
    const std::vector<Wave> waves = waves_with_narrow_strip(fields.layout.grid, portion.planes, wide, narrow);
    if (waves.empty() || portion.inner.count() > 0 || portion.is_second)
      return plainly(fields, portion, sweeps, gosa, stream);
    for (const Wave& wave : waves) {
      start<WideTile<float>>(fields, wave.wide, {sweeps, gosa}, stream);
      start<NarrowTile>(fields, wave.narrow, {sweeps, gosa}, stream);
    }
  };
  return pass;
}

template <typename T>
Pass<T> pass_of(const Cluster& cluster) {
  const Pass<T> pass = planned_pass<T, kDepth>("staged", cluster.tile, cluster.at_once, start<WideTile<T>, T>);
  if constexpr (std::is_same_v<T, float>) {
    return with_narrow_strip(pass, cluster);
  } else {
    return pass;
  }
}

}  // namespace
}  // namespace staged

template <typename T>
std::optional<Pass<T>> staged_pass(const Grid& grid) {
  const bool too_new = device_attribute(cudaDevAttrComputeCapabilityMajor) > 10;
  if (too_new || !WARPMARK_TOOLKIT_HAS_STAGED || !has_capability(90)) return std::nullopt;
  const std::optional<Cluster> cluster = staged::quickest_cluster<T>(grid);
  return cluster ? std::optional(staged::pass_of<T>(*cluster)) : std::nullopt;
}

template std::optional<Pass<float>> staged_pass(const Grid&);
template std::optional<Pass<double>> staged_pass(const Grid&);

}  // namespace warpmark::himeno
