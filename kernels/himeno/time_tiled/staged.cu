// Time tiling for Hopper. The registers that the portable kernel spends on loads in flight hold one more sweep here,
// because the copy engine stages the planes in shared memory. And a cluster of blocks acts as one taller tile, with
// less overlap: after each sweep, neighbours send each other the row along their seam.
//
//   memory --bulk copy--> stage (one of three) --> sweep 0 --> plane --> sweep 1 --> ... --> sweep 4 --> memory
//                           |                                    ^ v
//                           +--> ring of coefficients       the next block's plane
#include <type_traits>

#include <warpmark/launch.cuh>

#include "kernels/himeno/time_tiled/column.cuh"
#include "kernels/himeno/time_tiled/planned_pass.cuh"
#include "kernels/support/device_code.hpp"
#include "kernels/support/hopper.cuh"
#include "kernels/support/launch_attributes.cuh"
#include "kernels/support/tensor_map.hpp"
#include "kernels/support/warp_index.cuh"

// Hopper, and the large Blackwell cards. For the small ones the compiler makes each bulk copy a call, and then spills.
// CUDA 12.0 cannot send to another block yet.
#define WARPMARK_TOOLKIT_HAS_STAGED (CUDART_VERSION >= 12010)
#define WARPMARK_BUILDS_STAGED (WARPMARK_TOOLKIT_HAS_STAGED && __CUDA_ARCH__ >= 900 && __CUDA_ARCH__ < 1100)

namespace warpmark::himeno {
namespace {

/// A thread for each column of a block's tile, and a warp for each of its rows along k.
template <typename T>
struct Tile {
  static constexpr int kDepth = 5;  // With six, so little of a tile is kept that the arithmetic is the limit.
  static constexpr int kRing = kDepth + 1;
  static constexpr int kWidth = kWarpSize;
  static constexpr int kHeight = 64 / sizeof(T);  // As many rings as fit a multiprocessor's registers.
  static constexpr int kThreads = kWidth * kHeight;
  static constexpr int kClusterHeight = 32;  // Taller clusters leave multiprocessors without a block.
  static constexpr int kClusterBlocks = kClusterHeight / kHeight;
  // With more, tiles drift apart along i, and no longer find their overlaps in L2.
  static constexpr int kStages = 3;
  // A copy must start at a multiple of 16 bytes, so the pressure's rim takes a whole pack on either side.
  static constexpr int kStagedWidth = kWidth + 2 * Pack<T>::kSize;
};

/// The kernel's view of the arrays in memory.
struct Tensors {
  CUtensorMap coefficients;
  CUtensorMap pressure;
};

/// One plane of a block's tile, as it came from memory.
template <typename T>
struct alignas(128) Stage {
  Pack<T> coefficients[PointCoefficients<T>::kPacks][Tile<T>::kHeight][Tile<T>::kWidth];
  T pressure[Tile<T>::kHeight + 2][Tile<T>::kStagedWidth];
  hopper::Arrival arrival;
};

/// What one sweep hands to the next. Where no other block writes its rim, that stays 0: what depends on it is not kept.
template <typename T>
struct Plane {
  T pressure[Tile<T>::kHeight + 2][Tile<T>::kWidth + 2];
  hopper::Arrival seam[2];  // Of the rim above, and of the one below.
};

template <typename T>
struct Shared {
  Stage<T> stages[Tile<T>::kStages];
  Plane<T> planes[Tile<T>::kDepth - 1];
};

#if WARPMARK_BUILDS_STAGED

/// Fetches a block's tile, plane after plane. Steps count from 0.
template <typename T>
struct Loader {
  Shared<T>& shared;
  const Tensors& tensors;
  int3 corner;  // The tile's first (k, j, i).
  int steps;

  [[nodiscard]] __device__ int staged_left() const { return (corner.x - 1) & -Pack<T>::kSize; }

  /// The stage must be free: every thread is past a barrier since it last read it.
  __device__ void start(unsigned step) const {
    // Any thread would do but those along a seam, which have enough to do.
    if (threadIdx.x != kWarpSize || step >= steps) return;
    Stage<T>& stage = shared.stages[step % Tile<T>::kStages];
    const int plane = corner.z + step;
    stage.arrival.expect(sizeof(stage.coefficients) + sizeof(stage.pressure));
    hopper::copy_box(stage.pressure, tensors.pressure, {staged_left(), corner.y - 1, plane, 0}, stage.arrival);
    hopper::copy_box(stage.coefficients, tensors.coefficients, {corner.x * Pack<T>::kSize, corner.y, plane, 0},
                     stage.arrival);
  }

  /// Past the last step, it returns a stale plane.
  __device__ const Stage<T>& wait_for(unsigned step) const {
    Stage<T>& stage = shared.stages[step % Tile<T>::kStages];
    if (step < steps) stage.arrival.wait(step / Tile<T>::kStages);
    return stage;
  }
};

/// A warp's link to the next block of the cluster, if its row lies along one.
///
/// No row can be sent before the last one in its place has been read: between the two, the sender has waited for a row
/// that the reader sent afterwards.
template <typename T>
class Seam {
 public:
  __device__ Seam(Shared<T>& shared, int block, int y) : planes_(shared.planes), side_(y == 0 ? 0 : 1) {
    constexpr int kHeight = Tile<T>::kHeight;
    exists_ = (y == 0 && block > 0) || (y == kHeight - 1 && block < Tile<T>::kClusterBlocks - 1);
    const int other = exists_ ? block + 2 * side_ - 1 : block;
    their_rim_ = hopper::in_block(other, &planes_->pressure[side_ == 0 ? kHeight + 1 : 0][1 + lane()]);
    their_arrival_ = hopper::in_block(other, &planes_->seam[1 - side_]);
  }

  __device__ void send(int plane, T value) const {
    if (!exists_) return;
    hopper::send(their_rim_ + plane * sizeof(Plane<T>), value, their_arrival_ + plane * sizeof(Plane<T>));
    if (lane() == 0) planes_[plane].seam[side_].expect(Tile<T>::kWidth * sizeof(T));
  }

  __device__ void receive(int plane, unsigned step) const {
    if (exists_) planes_[plane].seam[side_].wait(step);
  }

 private:
  Plane<T>* planes_;
  int side_;
  bool exists_;
  unsigned their_rim_;
  unsigned their_arrival_;
};

template <typename T>
__device__ void set_up(Shared<T>& shared, const Loader<T>& loader) {
  for (Plane<T>& plane : shared.planes) {
    for (int n = threadIdx.x; n < sizeof(plane.pressure) / sizeof(T); n += Tile<T>::kThreads)
      (&plane.pressure[0][0])[n] = 0;
  }
  if (threadIdx.x == 0) {
    for (Stage<T>& stage : shared.stages) stage.arrival.initialize();
    for (Plane<T>& plane : shared.planes) {
      for (hopper::Arrival& arrival : plane.seam) arrival.initialize();
    }
  }
  hopper::sync_cluster();
  for (int step = 0; step < Tile<T>::kStages; ++step) loader.start(step);
}

#endif

template <typename T>
__global__ void __launch_bounds__(Tile<T>::kThreads, 1)
    march_staged(const __grid_constant__ Tensors tensors, Fields<T> fields, Plan plan,
                 Sweeps<T, Tile<T>::kDepth> sweeps) {
#if WARPMARK_BUILDS_STAGED
  using Coefficients = PointCoefficients<T>;
  constexpr int kDepth = Tile<T>::kDepth;
  constexpr int kRing = Tile<T>::kRing;
  extern __shared__ __align__(128) char memory[];
  auto& shared = *reinterpret_cast<Shared<T>*>(memory);

  const Share share = plan.share_of(blockIdx.x / Tile<T>::kClusterBlocks);
  const int block = blockIdx.x % Tile<T>::kClusterBlocks;
  const int x = lane();
  const int y = warp_index();
  const bool kept = share.k.keeps(x) && share.j.keeps(block * Tile<T>::kHeight + y);
  const int3 corner{share.k.origin, share.j.origin + block * Tile<T>::kHeight, share.planes.first - kDepth};

  const Loader<T> loader{shared, tensors, corner, share.planes.count() + 2 * kDepth};
  const Seam<T> seam(shared, block, y);
  set_up(shared, loader);

  Coefficients ring[kRing] = {};
  RunningSweep<T> running[kDepth];
  T squares[kDepth] = {};
  const int staged_x = corner.x - loader.staged_left() + x;
  T* out = fields.out + fields.layout.at(corner.z - kDepth, corner.y + y, corner.x + x);
  for (unsigned step = 0; step < loader.steps;) {
    // Unrolled by the ring's length, every index into it is a constant, and no register is ever moved.
#pragma unroll
    for (int turn = 0; turn < kRing; ++turn, ++step, out += fields.layout.plane) {
      const auto of_age = [&](int age) -> Coefficients& { return ring[(turn - age + kRing) % kRing]; };
      const auto counts = [&](int sweep) { return kept & share.planes.holds(corner.z + step - sweep - 1); };
      const auto advance = [&](int sweep, const auto& p) {
        const T next = running[sweep].finish(p, of_age(sweep + 1), sweeps.omega[sweep], counts(sweep), squares[sweep]);
        running[sweep].begin(p, of_age(sweep));
        return next;
      };

      // The first sweep reads the stage.
      const Stage<T>& stage = loader.wait_for(step);
#pragma unroll
      for (int n = 0; n < Coefficients::kPacks; ++n) of_age(0).packs[n] = stage.coefficients[n][y][x];
      T value = advance(0, [&](int dj, int dk) { return stage.pressure[1 + y + dj][staged_x + dk]; });

      // Each later one reads what the cluster has just made.
#pragma unroll
      for (int sweep = 1; sweep < kDepth; ++sweep) {
        auto& plane = shared.planes[sweep - 1].pressure;
        seam.send(sweep - 1, value);
        plane[1 + y][1 + x] = value;
        __syncthreads();
        if (sweep == 1) loader.start(step + Tile<T>::kStages);
        seam.receive(sweep - 1, step);
        value = advance(sweep, [&, centre = value](int dj, int dk) {
          return dj == 0 && dk == 0 ? centre : plane[1 + y + dj][1 + x + dk];
        });
      }
      if (counts(kDepth - 1)) *out = value;
    }
  }
  add_to_gosa(squares, sweeps);
#endif
}

/// Points outside the grid arrive as zeros, so bnd = 0 holds them still.
template <typename T>
Tensors tensors_of(const Fields<T>& fields) {
  constexpr std::int64_t kPack = Pack<T>::kSize;
  const Layout& layout = fields.layout;
  const Grid& grid = layout.grid;
  return {tensor_map(fields.coefficients, {{grid.nk * kPack, 1, Tile<T>::kWidth * kPack},
                                           {grid.nj, layout.row * kPack, Tile<T>::kHeight},
                                           {grid.ni, layout.plane * kPack, 1},
                                           {kCoefficients / kPack, layout.coefficient_step, kCoefficients / kPack}}),
          tensor_map(fields.pressure, {{grid.nk, 1, Tile<T>::kStagedWidth},
                                       {grid.nj, layout.row, Tile<T>::kHeight + 2},
                                       {grid.ni, layout.plane, 1},
                                       {1, layout.pressure_size(), 1}})};
}

}  // namespace

template <typename T>
std::optional<Pass<T>> staged_pass() {
  const bool too_new = device_attribute(cudaDevAttrComputeCapabilityMajor) > 10;
  if (too_new || !WARPMARK_TOOLKIT_HAS_STAGED || !has_capability(90)) return std::nullopt;
  constexpr int kBlocks = Tile<T>::kClusterBlocks;
  const int at_once = resident_clusters(march_staged<T>, {kBlocks, Tile<T>::kThreads, sizeof(Shared<T>)});
  if (at_once == 0) return std::nullopt;
  const auto start = [](const Fields<T>& fields, const Plan& plan, const auto& sweeps, cudaStream_t stream) {
    launch_with(clusters_of(kBlocks), march_staged<T>,
                {dim3(plan.workers * kBlocks), Tile<T>::kThreads, sizeof(Shared<T>)}, stream, tensors_of(fields),
                fields, plan, sweeps);
  };
  constexpr TileShape kShape{Tile<T>::kWidth, Tile<T>::kClusterHeight, Tile<T>::kDepth, Tile<T>::kRing};
  return planned_pass<T, Tile<T>::kDepth>("staged", kShape, at_once, start);
}

template std::optional<Pass<float>> staged_pass();
template std::optional<Pass<double>> staged_pass();

}  // namespace warpmark::himeno
