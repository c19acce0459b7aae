// The shape of the staged kernel's tile, and how planes reach it: from memory by bulk copies, and along a seam from the
// next block of the cluster.
#pragma once

#include <cuda/std/array>

#include <warpmark/launch.cuh>

#include "kernels/himeno/time_tiled/column.cuh"
#include "kernels/himeno/time_tiled/plan.hpp"
#include "kernels/support/hopper.cuh"
#include "kernels/support/tensor_map.hpp"

namespace warpmark::himeno::staged {

inline constexpr int kDepth = 6;                     // With its coefficients, as many sweeps as fit the registers.
inline constexpr int kRounds = kDepth / 2;           // Of a step. Each makes two sweeps, and ends in a barrier.
inline constexpr int kLag = kDepth + 1;              // Steps from a plane's arrival to its result.
inline constexpr int kRing = kLag + 1;               // Planes of coefficients.
inline constexpr int kStages = kRing / 2;            // With three the kernel waits for memory, and eight do not fit.
inline constexpr int kThreads = 256;                 // The most that can have 255 registers each.
inline constexpr int kPacingThread = 5 * kWarpSize;  // It neither loads nor lies along a seam.

/// A block's part of the cluster's tile.
template <typename T>
struct Tile {
  static constexpr int kColumns = 8 / sizeof(T);  // Of a thread. They lie next to each other along j.
  static constexpr int kHeight = 8;
  static constexpr int kWidth = kThreads * kColumns / kHeight;
  static constexpr int kStrips = kWidth / kWarpSize;  // Each is fetched by itself, so they need not be neighbours.
  // A copy must start at a multiple of 16 bytes, so the pressure's rim takes a whole pack on either side.
  static constexpr int kStagedWidth = kWarpSize + 2 * Pack<T>::kSize;
};

/// A pressure for each of a thread's columns.
template <typename T>
using Values = cuda::std::array<T, Tile<T>::kColumns>;

/// A point has so many packs of coefficients, each of which is so many 8-byte words to the copy engine.
template <typename T>
inline constexpr int kWidePacks = kCoefficients * sizeof(T) / kWidePackBytes;
inline constexpr int kPackWords = kWidePackBytes / sizeof(double);

/// The kernel's view of the arrays in memory. Points outside the grid arrive as zeros, so bnd = 0 holds them still.
struct Tensors {
  CUtensorMap coefficients;
  CUtensorMap pressure;

  template <typename T>
  static Tensors of(const Fields<T>& fields) {
    constexpr std::int64_t kWords = kPackWords;
    constexpr auto kWholeLines = CU_TENSOR_MAP_L2_PROMOTION_L2_128B;  // The next tile needs the rest of each.
    const auto* const words = reinterpret_cast<const double*>(fields.coefficients);
    const Layout& layout = fields.layout;
    const Grid& grid = layout.grid;
    return {tensor_map(words,
                       {{grid.nk * kWords, 1, kWarpSize * kWords},
                        {grid.nj, layout.row * kWords, Tile<T>::kHeight},
                        {grid.ni, layout.plane * kWords, 1},
                        {kWidePacks<T>, layout.coefficient_step * kWords / layout.pack_size, kWidePacks<T>}},
                       CU_TENSOR_MAP_SWIZZLE_NONE, kWholeLines),
            tensor_map(fields.pressure,
                       {{grid.nk, 1, Tile<T>::kStagedWidth},
                        {grid.nj, layout.row, Tile<T>::kHeight + 2},
                        {grid.ni, layout.plane, 1},
                        {1, layout.pressure_size(), 1}},
                       CU_TENSOR_MAP_SWIZZLE_NONE, kWholeLines)};
  }
};

/// One plane of a strip, as it came from memory.
template <typename T>
struct alignas(128) StagedStrip {
  static constexpr int kLoads = kWidePackBytes / sizeof(Pack<T>);

  Pack<T> coefficients[kWidePacks<T>][Tile<T>::kHeight][kWarpSize][kLoads];
  T pressure[Tile<T>::kHeight + 2][Tile<T>::kStagedWidth];

  [[nodiscard]] __device__ FoldedCoefficients<T> coefficients_at(int y, int x) const {
    PointCoefficients<T> point;
#pragma unroll
    for (int n = 0; n < point.kPacks; ++n) point.packs[n] = coefficients[n / kLoads][y][x][n % kLoads];
    return FoldedCoefficients<T>(point);
  }
};

template <typename T>
struct Stage {
  StagedStrip<T> strips[Tile<T>::kStrips];
  hopper::Arrival arrival;
};

/// What one sweep hands to the next. Where no other block writes its rim, that stays 0: what depends on it is not kept.
template <typename T>
using Plane = T[Tile<T>::kHeight + 2][Tile<T>::kWidth + 2];

template <typename T>
struct Shared {
  Stage<T> stages[kStages];
  Plane<T> planes[kDepth - 1];
  hopper::Arrival seams[2][kRounds];  // Of the rims above, and of those below.

  /// The whole cluster must call it.
  __device__ void set_up() {
    for (int n = threadIdx.x; n < sizeof(planes) / sizeof(T); n += kThreads) (&planes[0][0][0])[n] = 0;
    if (threadIdx.x == 0) {
      for (Stage<T>& stage : stages) stage.arrival.initialize(Tile<T>::kStrips);
      for (auto& side : seams) {
        for (hopper::Arrival& arrival : side) arrival.initialize();
      }
    }
    hopper::sync_cluster();
  }
};

/// Fetches a strip, plane after plane. Steps count from 0.
template <typename T>
struct Loader {
  const Tensors& tensors;
  int strip;
  int3 corner;  // Its first (k, j, i).
  int steps;

  [[nodiscard]] __device__ int staged_left() const { return (corner.x - 1) & -Pack<T>::kSize; }

  /// The stage must be free: every thread is past a barrier since it last read it.
  __device__ void start(unsigned step, Stage<T>& stage) const {
    // Any thread would do but those along a seam, which have enough to do.
    if (threadIdx.x != Tile<T>::kWidth + strip * kWarpSize || step >= steps) return;
    const int plane = corner.z + step;
    StagedStrip<T>& to = stage.strips[strip];
    stage.arrival.expect(sizeof(to.coefficients) + sizeof(to.pressure));
    hopper::copy_box(to.pressure, tensors.pressure, {staged_left(), corner.y - 1, plane, 0}, stage.arrival);
    hopper::copy_box(to.coefficients, tensors.coefficients, {corner.x * kPackWords, corner.y, plane, 0}, stage.arrival);
  }

  /// Past the last step, the stage keeps a stale plane.
  __device__ void wait_for(unsigned step, Stage<T>& stage) const {
    if (step < steps) stage.arrival.wait(step / kStages);
  }
};

/// A thread's link to the next block of the cluster, if its columns lie along one.
///
/// No row can be sent before the last one in its place has been read: between the two, the sender has waited for a row
/// that the reader sent afterwards.
template <typename T>
class Seam {
 public:
  __device__ Seam(Shared<T>& shared, int block, const Strip& strip, int y, int x)
      : side_(y == 0 ? 0 : 1), expects_(x == 0) {
    constexpr int kHeight = Tile<T>::kHeight;
    exists_ = (y == 0 && strip.block > 0) || (y + Tile<T>::kColumns == kHeight && strip.block < strip.blocks - 1);
    const int other = exists_ ? block + 2 * side_ - 1 : block;
    arrivals_ = shared.seams[side_];
    their_rim_ = hopper::in_block(other, &shared.planes[0][side_ == 0 ? kHeight + 1 : 0][1 + x]);
    their_arrivals_ = hopper::in_block(other, shared.seams[1 - side_]);
  }

  /// What the round's sweeps have made, unless it goes to memory. As much comes back.
  __device__ void send(int round, const Values<T> (&made)[kDepth]) const {
    if (!exists_) return;
    int rows = 0;
#pragma unroll
    for (int sweep = round; sweep < kDepth - 1; sweep += kRounds, ++rows) {
      hopper::send(their_rim_ + sweep * sizeof(Plane<T>), side_ == 0 ? made[sweep].front() : made[sweep].back(),
                   their_arrivals_ + round * sizeof(hopper::Arrival));
    }
    if (expects_) arrivals_[round].expect(rows * Tile<T>::kWidth * sizeof(T));
  }

  __device__ void receive(int round, unsigned step) const {
    if (exists_) arrivals_[round].wait(step);
  }

 private:
  hopper::Arrival* arrivals_;
  int side_;
  bool expects_;
  bool exists_;
  unsigned their_rim_;
  unsigned their_arrivals_;
};

}  // namespace warpmark::himeno::staged
