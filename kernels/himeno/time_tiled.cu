// Several sweeps in one pass over memory. Twelve of the fourteen words that a sweep moves are coefficients, so a
// thread keeps its own in registers until every sweep of the pass has used them.
//
// A block owns a tile of (j, k) columns and marches along i. Each sweep trails the one before it by a plane:
//
//   step s:   load coefficients of plane s+1
//             sweep 0 receives plane s   of the old pressure, and finishes its plane s-1
//             sweep 1 receives plane s-1 from sweep 0,        and finishes its plane s-2
//             ...                        the last sweep's plane goes to memory
//
// A sweep's result is wrong one column further in from the tile's edge than its input was. So tiles overlap, only
// their middles are kept, and blocks never have to talk.
#include <algorithm>
#include <limits>

#include <warpmark/launch.cuh>

#include "kernels/himeno/passes.hpp"
#include "kernels/support/block_sum.cuh"
#include "kernels/support/pack.cuh"

namespace warpmark::himeno {
namespace {

/// A thread for each column of the tile, and a warp for each of its rows along k.
template <typename Real, int Depth, int Height, int LoadAfter = 0>
struct Tiling {
  using T = Real;
  // After how many of a step's sweeps the next loads start. Early hides more latency, and late needs fewer registers.
  static constexpr int kLoadAfter = LoadAfter;
  static constexpr int kDepth = Depth;
  static constexpr int kWidth = kWarpSize;
  static constexpr int kHeight = Height;
  static constexpr int kThreads = kWidth * kHeight;
  static constexpr int kOverlap = Depth - 1;
  static constexpr int kKeptWidth = kWidth - 2 * kOverlap;
  static constexpr int kKeptHeight = kHeight - 2 * kOverlap;
  static constexpr int kRimPoints = 2 * (kWidth + 2) + 2 * kHeight;
  static constexpr int kRing = Depth + 2;  // Planes of coefficients: Depth + 1 in use, and one on its way.

  static_assert(kRimPoints <= kThreads, "each point of the rim needs a thread to load it");
};

/// One point's coefficients, as they lie in the interleaved arrangement.
template <typename T>
struct PointCoefficients {
  static constexpr int kPacks = kCoefficients / Pack<T>::kSize;
  Pack<T> packs[kPacks];

  __device__ T operator[](int which) const { return packs[which / Pack<T>::kSize][which % Pack<T>::kSize]; }

  // Plain loads on purpose: the compiler would move read-only ones down past the barriers, to their first use.
  __device__ void load(const Fields<T>& fields, std::int64_t point) {
#pragma unroll
    for (int n = 0; n < kPacks; ++n) {
      packs[n] = reinterpret_cast<const Pack<T>*>(fields.coefficients + n * fields.layout.coefficient_step)[point];
    }
  }
};

/// One column's stencil, regrouped by plane, so that each plane of the input is read from shared memory only once.
template <typename T>
struct RunningStencil {
  T sum = 0;  // The terms of the last plane received, but for those from the plane after it.
  T centre = 0;
  T slope_j = 0;
  T slope_k = 0;

  /// Takes the next plane, as `p(dj, dk)`. Returns the residual of the plane before it.
  template <typename Plane>
  __device__ T receive(const Plane& p, const PointCoefficients<T>& before, const PointCoefficients<T>& own) {
    const T new_slope_j = p(1, 0) - p(-1, 0);
    const T new_slope_k = p(0, 1) - p(0, -1);
    const T whole = sum + before[kA0] * p(0, 0) + before[kB0] * new_slope_j + before[kB2] * new_slope_k;
    const T r = (whole * before[kA3] - centre) * before[kBnd];

    const T twist = (p(1, 1) - p(1, -1)) - (p(-1, 1) - p(-1, -1));
    sum = own[kWrk1] + own[kA1] * p(1, 0) + own[kA2] * p(0, 1) + own[kC1] * p(-1, 0) + own[kC2] * p(0, -1) +
          own[kB1] * twist + own[kC0] * centre - own[kB0] * slope_j - own[kB2] * slope_k;
    centre = p(0, 0);
    slope_j = new_slope_j;
    slope_k = new_slope_k;
    return r;
  }
};

/// Where a thread is. Points outside the grid read the boundary's values, so bnd = 0 holds them still.
template <typename Tile>
struct Place {
  int x = threadIdx.x % Tile::kWidth;
  int y = threadIdx.x / Tile::kWidth;
  int column;  // Its offset in a plane.
  bool kept;

  // The rim is the frame, one point wide, that sweep 0 reads around the tile. The first threads load a point each.
  bool loads_rim = threadIdx.x < Tile::kRimPoints;
  int2 rim = rim_point(loads_rim ? threadIdx.x : 0);
  int rim_column;

  __device__ explicit Place(const Layout& layout) {
    const int left = 1 + blockIdx.x * Tile::kKeptWidth - Tile::kOverlap;
    const int top = 1 + blockIdx.y * Tile::kKeptHeight - Tile::kOverlap;
    const auto column_at = [&](int j, int k) {
      return min(max(j, 0), layout.grid.nj - 1) * layout.row + min(max(k, 0), layout.grid.nk - 1);
    };
    column = column_at(top + y, left + x);
    rim_column = column_at(top + rim.y - 1, left + rim.x - 1);
    kept = layout.grid.is_interior(1, top + y, left + x) && x >= Tile::kOverlap && x < Tile::kWidth - Tile::kOverlap &&
           y >= Tile::kOverlap && y < Tile::kHeight - Tile::kOverlap;
  }

  __device__ static int2 rim_point(int n) {
    constexpr int kFrameWidth = Tile::kWidth + 2;
    if (n < 2 * kFrameWidth) return {n % kFrameWidth, n < kFrameWidth ? 0 : Tile::kHeight + 1};
    n -= 2 * kFrameWidth;
    return {n % 2 == 0 ? 0 : kFrameWidth - 1, 1 + n / 2};
  }
};

template <typename Tile, typename T = typename Tile::T>
__global__ void __launch_bounds__(Tile::kThreads, 1)
    march(Fields<T> fields, Planes range, int planes_per_block, double* gosa) {
  using Coefficients = PointCoefficients<T>;
  constexpr int kDepth = Tile::kDepth;
  constexpr int kRing = Tile::kRing;

  // The input plane of each sweep. The later sweeps' rims stay 0: what depends on them is not kept.
  __shared__ T planes[kDepth][Tile::kHeight + 2][Tile::kWidth + 2];
  for (int n = threadIdx.x; n < sizeof(planes) / sizeof(T); n += Tile::kThreads) (&planes[0][0][0])[n] = 0;
  __syncthreads();

  const Place<Tile> at(fields.layout);
  const int first_plane = range.first + blockIdx.z * planes_per_block;
  const int end_plane = min(first_plane + planes_per_block, range.end);
  const auto origin_of = [&](int plane) {
    return std::int64_t{min(max(plane, 0), fields.layout.grid.ni - 1)} * static_cast<int>(fields.layout.plane);
  };

  T arriving = 0;
  T arriving_rim = 0;
  const auto load_plane = [&](int plane, Coefficients& into) {
    if (at.loads_rim) arriving_rim = fields.pressure[origin_of(plane) + at.rim_column];
    arriving = fields.pressure[origin_of(plane) + at.column];
    into.load(fields, origin_of(plane) + at.column);
  };

  Coefficients ring[kRing] = {};
  RunningStencil<T> stencils[kDepth];
  T squares[kDepth] = {};
  int step = first_plane - kDepth;
  load_plane(step, ring[0]);
  while (step < end_plane + kDepth) {
    // Unrolled by the ring's length, every index into it is a constant, and no register is ever moved.
#pragma unroll
    for (int slot = 0; slot < kRing; ++slot, ++step) {
      T value = arriving;
      if (at.loads_rim) planes[0][at.rim.y][at.rim.x] = arriving_rim;
      if (Tile::kLoadAfter == 0) load_plane(step + 1, ring[(slot + 1) % kRing]);

#pragma unroll
      for (int sweep = 0; sweep < kDepth; ++sweep) {
        planes[sweep][1 + at.y][1 + at.x] = value;
        __syncthreads();
        const auto p = [&](int dj, int dk) {
          return dj == 0 && dk == 0 ? value : planes[sweep][1 + at.y + dj][1 + at.x + dk];
        };
        const T old = stencils[sweep].centre;
        const T r =
            stencils[sweep].receive(p, ring[(slot - sweep - 1 + kRing) % kRing], ring[(slot - sweep + kRing) % kRing]);
        value = old + kOmega<T> * r;

        if (Tile::kLoadAfter == sweep + 1) load_plane(step + 1, ring[(slot + 1) % kRing]);

        const int finished = step - sweep - 1;
        if (!at.kept || finished < first_plane || finished >= end_plane) continue;
        squares[sweep] += r * r;
        if (sweep == kDepth - 1)
          fields.out[std::int64_t{finished} * static_cast<int>(fields.layout.plane) + at.column] = value;
      }
      // With two sweeps or more, each one's barrier keeps the other's plane from being overwritten too early.
      if constexpr (kDepth == 1) __syncthreads();
    }
  }

#pragma unroll
  for (int sweep = 0; sweep < kDepth; ++sweep) {
    const double of_block = block_sum(static_cast<double>(squares[sweep]));
    if (threadIdx.x == 0) atomicAdd(gosa + sweep, of_block);
    __syncthreads();
  }
}

/// Cutting the grid along i makes more blocks, which can fill the last wave, but each cut repeats 2 × depth steps.
int best_planes_per_block(int planes, std::int64_t tiles, std::int64_t blocks_at_once, int depth) {
  constexpr int kMostCuts = 64;
  int best = planes;
  std::int64_t fewest_steps = std::numeric_limits<std::int64_t>::max();
  for (int cuts = 1; cuts <= std::min(planes, kMostCuts); ++cuts) {
    const int length = ceil_div(planes, cuts);
    const std::int64_t steps = ceil_div(tiles * ceil_div(planes, length), blocks_at_once) * (length + 2 * depth);
    if (steps < fewest_steps) {
      fewest_steps = steps;
      best = length;
    }
  }
  return best;
}

template <typename Tile>
void launch_march(const Fields<typename Tile::T>& fields, Planes range, double* gosa, cudaStream_t stream) {
  const Grid grid = fields.layout.grid;
  dim3 blocks(ceil_div(grid.nk - 2, Tile::kKeptWidth), ceil_div(grid.nj - 2, Tile::kKeptHeight));
  const int planes = best_planes_per_block(range.count(), std::int64_t{blocks.x} * blocks.y,
                                           one_wave(march<Tile>, Tile::kThreads).grid.x, Tile::kDepth);
  blocks.z = ceil_div(range.count(), planes);
  launch(march<Tile>, {blocks, Tile::kThreads}, stream, fields, range, planes, gosa);
}

// The deepest and tallest tiles whose rings fit a multiprocessor's 65,536 registers.
template <typename T>
using BestTiling = std::conditional_t<sizeof(T) == sizeof(float), Tiling<float, 4, 16>, Tiling<double, 3, 12, 2>>;

}  // namespace

template <typename T>
void time_tiled_pass(const Fields<T>& fields, Planes planes, int sweeps, double* gosa, cudaStream_t stream) {
  if (sweeps == 1) return launch_march<Tiling<T, 1, 8>>(fields, planes, gosa, stream);
  launch_march<BestTiling<T>>(fields, planes, gosa, stream);
}

template <typename T>
int time_tiled_depth() {
  return BestTiling<T>::kDepth;
}

template void time_tiled_pass(const Fields<float>&, Planes, int, double*, cudaStream_t);
template void time_tiled_pass(const Fields<double>&, Planes, int, double*, cudaStream_t);
template int time_tiled_depth<float>();
template int time_tiled_depth<double>();

}  // namespace warpmark::himeno
