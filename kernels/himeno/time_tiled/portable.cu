// Time tiling for any card. Each thread loads its own coefficients, a step ahead, and blocks never talk.
#include <type_traits>

#include <warpmark/launch.cuh>

#include "kernels/himeno/time_tiled/column.cuh"
#include "kernels/himeno/time_tiled/place.cuh"
#include "kernels/himeno/time_tiled/planned_pass.cuh"

namespace warpmark::himeno {
namespace {

/// A thread for each column of the tile, and a warp for each of its rows along k.
template <typename Real, int Depth, int Height, int LoadAfter>
struct Tiling {
  using T = Real;
  // After how many of a step's sweeps the next loads start. Early hides more latency, and late needs fewer registers.
  static constexpr int kLoadAfter = LoadAfter;
  static constexpr int kDepth = Depth;
  static constexpr int kColumns = 1;  // Of a thread.
  static constexpr int kWidth = kWarpSize;
  static constexpr int kHeight = Height;
  static constexpr int kThreads = kWidth * kHeight;
  static constexpr int kRing = Depth + 2;  // Planes of coefficients: Depth + 1 in use, and one on its way.

  static_assert(Depth >= 2, "each sweep's barrier keeps another's plane from being overwritten too early");
};

// The deepest and tallest tiles whose rings fit a multiprocessor's 65,536 registers.
template <typename T>
using TilingFor = std::conditional_t<std::is_same_v<T, float>, Tiling<float, 4, 16, 0>, Tiling<double, 3, 12, 2>>;

template <typename Tile, typename T = typename Tile::T>
__global__ void __launch_bounds__(Tile::kThreads, 1)
    march_portable(Fields<T> fields, Plan plan, Sweeps<T, Tile::kDepth> sweeps) {
  using Coefficients = PointCoefficients<T>;
  constexpr int kDepth = Tile::kDepth;
  constexpr int kRing = Tile::kRing;

  // The input plane of each sweep. The later sweeps' rims stay 0: what depends on them is not kept.
  __shared__ T planes[kDepth][Tile::kHeight + 2][Tile::kWidth + 2];
  for (int n = threadIdx.x; n < sizeof(planes) / sizeof(T); n += Tile::kThreads) (&planes[0][0][0])[n] = 0;
  __syncthreads();

  const Share share = plan.share_of(blockIdx.x);
  const Place<Tile> at(fields.layout, share);

  T arriving = 0;
  T arriving_rim = 0;
  // Plain loads on purpose: the compiler would move read-only ones down past the barriers, to their first use.
  const auto load_plane = [&](int plane, Coefficients& into) {
    const std::int64_t origin = origin_of(fields.layout, plane);
    const T* const pressure = fields.pressure + origin;
    if (at.loads_rim) arriving_rim = pressure[at.rim_column];
    arriving = pressure[at.columns[0]];
#pragma unroll
    for (int n = 0; n < Coefficients::kPacks; ++n) into.packs[n] = packs_of(fields, n)[origin + at.columns[0]];
  };

  Coefficients ring[kRing] = {};
  RunningSweep<T> running[kDepth];
  T squares[kDepth] = {};
  int step = share.planes.first - kDepth;
  load_plane(step, ring[0]);
  while (step < share.planes.end + kDepth) {
    // Unrolled by the ring's length, every index into it is a constant, and no register is ever moved.
#pragma unroll
    for (int turn = 0; turn < kRing; ++turn, ++step) {
      const auto of_age = [&](int age) -> Coefficients& { return ring[(turn - age + kRing) % kRing]; };
      T value = arriving;
      const T rim_value = arriving_rim;
      // The next loads start before the last are waited for, so that some are always in flight.
      if (Tile::kLoadAfter == 0) load_plane(step + 1, of_age(-1));
      if (at.loads_rim) planes[0][at.rim.y][at.rim.x] = rim_value;

#pragma unroll
      for (int sweep = 0; sweep < kDepth; ++sweep) {
        planes[sweep][1 + at.y][1 + at.x] = value;
        __syncthreads();
        const auto p = [&, centre = value](int dj, int dk) {
          return dj == 0 && dk == 0 ? centre : planes[sweep][1 + at.y + dj][1 + at.x + dk];
        };
        const bool counts = at.kept[0] & share.planes.holds(step - sweep - 1);
        value = running[sweep].finish(p, of_age(sweep + 1), sweeps.omega[sweep], counts, squares[sweep]);
        running[sweep].begin(p, of_age(sweep));
        if (Tile::kLoadAfter == sweep + 1) load_plane(step + 1, of_age(-1));
      }
      if (at.kept[0] && share.planes.holds(step - kDepth))
        fields.out[origin_of(fields.layout, step - kDepth) + at.columns[0]] = value;
    }
  }
  add_to_gosa(squares, sweeps);
}

}  // namespace

template <typename T>
Pass<T> portable_pass() {
  using Tile = TilingFor<T>;
  const int at_once = static_cast<int>(one_wave(march_portable<Tile>, Tile::kThreads).grid.x);
  const auto start = [](const Fields<T>& fields, const Plan& plan, const auto& sweeps, cudaStream_t stream) {
    launch(march_portable<Tile>, {dim3(plan.workers), Tile::kThreads}, stream, fields, plan, sweeps);
  };
  return planned_pass<T, Tile::kDepth>("portable", Arrangement::kInterleaved,
                                       {Tile::kWidth, Tile::kHeight, Tile::kDepth, Tile::kRing}, at_once, start);
}

template Pass<float> portable_pass();
template Pass<double> portable_pass();

}  // namespace warpmark::himeno
