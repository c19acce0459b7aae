// Time tiling in `float`, from Ampere on. The planes come by cp.async, so the registers that portable.cu spends on
// loads in flight hold a taller tile, of which more is kept. And a thread has three columns, next to each other along
// j, which share their neighbours: a sweep reads shared memory 4 times for each, not 8.
#include <cuda/std/array>
#include <cuda_pipeline_primitives.h>

#include <warpmark/detail/device_code.hpp>
#include <warpmark/launch.cuh>

#include "kernels/himeno/time_tiled/column.cuh"
#include "kernels/himeno/time_tiled/place.cuh"
#include "kernels/himeno/time_tiled/planned_pass.cuh"

namespace warpmark::himeno {
namespace {

struct Tile {
  static constexpr int kDepth = 4;
  static constexpr int kRing = kDepth;  // The newest plane waits in shared memory.
  static constexpr int kWarps = 8;      // The most that can have 255 registers a thread.
  static constexpr int kColumns = 3;    // Of a thread: as many rings as fit those registers.
  static constexpr int kWidth = kWarpSize;
  static constexpr int kHeight = kWarps * kColumns;
  static constexpr int kThreads = kWarps * kWarpSize;
  static constexpr int kAhead = 2;  // Planes on their way: as many as fit a GeForce's 99 KiB of shared memory.
  // One more than the sweeps spoil, so that tiles start 24 columns apart, on a 128-byte line. A cp.async that straddles
  // lines is two requests to L2: on an H100 that would be half as many again, and 10% slower.
  static constexpr int kOverlapK = 4;
};

using Coefficients = PointCoefficients<float>;
using Pressure = Patch<float, Tile::kColumns>;
using Plane = float[Tile::kHeight + 2][Tile::kWidth + 2];  // With its rim.

/// A thread reads only its own coefficients, and may then overwrite them at once. The pressure needs more slots, since
/// its neighbours may still be reading that.
struct Shared {
  Pack<float> coefficients[Tile::kAhead][Coefficients::kPacks][Tile::kHeight][Tile::kWidth];
  Plane pressure[Tile::kRing];
  Plane planes[Tile::kDepth - 1];  ///< What one sweep hands to the next. A rim stays 0: what depends on it is not kept.
};
static_assert(sizeof(Shared) <= 99 * 1024);

#if __CUDA_ARCH__ >= 800

/// Starts copying a thread's own points of a plane.
__device__ void fetch(Shared& shared, int turn, const Fields<float>& fields, const Place<Tile>& at, int plane) {
  const auto copy = [](auto& to, const auto& from) { __pipeline_memcpy_async(&to, &from, sizeof(to)); };
  Plane& pressure = shared.pressure[turn % Tile::kRing];
  const std::int64_t origin = origin_of(fields.layout, plane);
  if (at.loads_rim) copy(pressure[at.rim.y][at.rim.x], fields.pressure[origin + at.rim_column]);
#pragma unroll
  for (int column = 0; column < Tile::kColumns; ++column) {
    const std::int64_t point = origin + at.columns[column];
    copy(pressure[1 + at.y + column][1 + at.x], fields.pressure[point]);
#pragma unroll
    for (int n = 0; n < Coefficients::kPacks; ++n)
      copy(shared.coefficients[turn % Tile::kAhead][n][at.y + column][at.x], packs_of(fields, n)[point]);
  }
}

#endif

__global__ void __launch_bounds__(Tile::kThreads, 1)
    march_async(Fields<float> fields, Plan plan, Sweeps<float, Tile::kDepth> sweeps) {
#if __CUDA_ARCH__ >= 800
  constexpr int kDepth = Tile::kDepth;
  constexpr int kRing = Tile::kRing;
  constexpr int kColumns = Tile::kColumns;
  extern __shared__ __align__(128) char memory[];
  auto& shared = *reinterpret_cast<Shared*>(memory);

  const Share share = plan.share_of(blockIdx.x);
  const Place<Tile> at(fields.layout, share);
  const int end = share.planes.end + kDepth;
  const auto start_fetching = [&](int step, int turn) {
    if (step < end) fetch(shared, turn, fields, at, step);  // Later steps keep nothing.
    __pipeline_commit();
  };

  int step = share.planes.first - kDepth;
  for (int ahead = 0; ahead < Tile::kAhead; ++ahead) start_fetching(step + ahead, ahead);
  for (int n = threadIdx.x; n < sizeof(shared.planes) / sizeof(float); n += Tile::kThreads)
    (&shared.planes[0][0][0])[n] = 0;

  Coefficients rings[kColumns][kRing] = {};
  RunningSweep<float> running[kColumns][kDepth];
  float squares[kDepth] = {};
  while (step < end) {
    // Unrolled by the ring's length, every index into it is a constant, and no register is ever moved.
#pragma unroll
    for (int turn = 0; turn < kRing; ++turn, ++step) {
      const auto of_age = [&](int column, int age) -> Coefficients& {
        return rings[column][(turn - age + kRing) % kRing];
      };
      const auto finish = [&](int sweep, const Pressure& p) {
        cuda::std::array<float, kColumns> next;
        float with_this_plane = squares[sweep];
#pragma unroll
        for (int column = 0; column < kColumns; ++column) {
          next[column] = running[column][sweep].finish(p.around(column), of_age(column, sweep + 1), sweeps.omega[sweep],
                                                       at.kept[column], with_this_plane);
        }
        if (share.planes.holds(step - sweep - 1)) squares[sweep] = with_this_plane;
        return next;
      };
      const auto begin = [&](int sweep, const Pressure& p) {
#pragma unroll
        for (int column = 0; column < kColumns; ++column)
          running[column][sweep].begin(p.around(column), of_age(column, sweep));
      };

      // The first sweep reads what has come from memory.
      __pipeline_wait_prior(Tile::kAhead - 1);
      __syncthreads();
      const auto arrived = [&](int dj, int dk) { return shared.pressure[turn][1 + at.y + dj][1 + at.x + dk]; };
      auto values = finish(0, Pressure(arrived));

      // Each later one reads what the block has just made.
#pragma unroll
      for (int sweep = 1; sweep < kDepth; ++sweep) {
        Plane& plane = shared.planes[sweep - 1];
        for (int column = 0; column < kColumns; ++column) plane[1 + at.y + column][1 + at.x] = values[column];
        __syncthreads();
        const Pressure p([&](int dj, int dk) {
          const bool is_own = dk == 0 && dj >= 0 && dj < kColumns;
          return is_own ? values[dj] : plane[1 + at.y + dj][1 + at.x + dk];
        });
        values = finish(sweep, p);
        begin(sweep, p);
      }

      // The oldest coefficients are no longer needed, and the new ones take their registers.
#pragma unroll
      for (int column = 0; column < kColumns; ++column) {
        for (int n = 0; n < Coefficients::kPacks; ++n)
          of_age(column, 0).packs[n] = shared.coefficients[turn % Tile::kAhead][n][at.y + column][at.x];
      }
      begin(0, Pressure(arrived));
      start_fetching(step + Tile::kAhead, turn + Tile::kAhead);

      float* const out = fields.out + origin_of(fields.layout, step - kDepth);
      for (int column = 0; column < kColumns; ++column) {
        if (at.kept[column] && share.planes.holds(step - kDepth)) out[at.columns[column]] = values[column];
      }
    }
  }
  add_to_gosa(squares, sweeps);
#endif
}

}  // namespace

std::optional<Pass<float>> async_pass() {
  if (!has_capability(80)) return std::nullopt;
  const int at_once = static_cast<int>(one_wave(march_async, Tile::kThreads, sizeof(Shared)).grid.x);
  const auto start = [](const Fields<float>& fields, const Plan& plan, const auto& sweeps, cudaStream_t stream) {
    launch(march_async, {dim3(plan.workers), Tile::kThreads, sizeof(Shared)}, stream, fields, plan, sweeps);
  };
  TileShape tile{Tile::kWidth, Tile::kHeight, Tile::kDepth, Tile::kRing};
  tile.overlap_k = Tile::kOverlapK;
  return planned_pass<float, Tile::kDepth>("async portable", Arrangement::kInterleaved, tile, at_once, start);
}

}  // namespace warpmark::himeno
