// What Himeno solves: the grid, where its arrays lie in memory, and what they hold at the start.
#pragma once

#include <algorithm>
#include <cstdint>

#include <warpmark/random_values.hpp>
#include <warpmark/units.hpp>

namespace warpmark::himeno {

/// A range along i.
struct Planes {
  int first = 0;
  int end = 0;

  bool operator==(const Planes&) const = default;
  [[nodiscard]] WARPMARK_HOST_DEVICE int count() const { return end - first; }
  [[nodiscard]] WARPMARK_HOST_DEVICE bool holds(int i) const {
    return static_cast<unsigned>(i - first) < static_cast<unsigned>(count());  // One comparison in place of two.
  }
};

/// What one call makes of a pass over `planes`. With two calls, the planes outside `inner` can travel during the
/// second.
struct Portion {
  Planes planes;
  Planes inner{};  ///< The first call may leave any of these to the second.
  bool is_second = false;

  /// For a kernel that loses nothing by being cut anywhere: the first call makes the edges, and the second the rest.
  template <typename Sweep>
  void by_edges_first(const Sweep& sweep) const {
    const Planes rest = inner.count() > 0 ? inner : Planes{planes.end, planes.end};
    if (is_second && rest.count() > 0) sweep(rest);
    if (!is_second && planes.first < rest.first) sweep(Planes{planes.first, rest.first});
    if (!is_second && rest.end < planes.end) sweep(Planes{rest.end, planes.end});
  }
};

/// Points along each side, boundary included; `k` runs fastest.
struct Grid {
  static constexpr int kMinSide = 3;      // One interior point.
  static constexpr int kMaxSide = 32768;  // A side must fit one dimension of a CUDA grid, and a plane an `int`.

  int ni = 0;
  int nj = 0;
  int nk = 0;

  bool operator==(const Grid&) const = default;
  [[nodiscard]] WARPMARK_HOST_DEVICE std::int64_t points() const { return std::int64_t{ni} * nj * nk; }
  [[nodiscard]] WARPMARK_HOST_DEVICE std::int64_t interior_points() const {
    return std::int64_t{ni - 2} * (nj - 2) * (nk - 2);
  }
  [[nodiscard]] WARPMARK_HOST_DEVICE bool is_interior(int i, int j, int k) const {
    return i > 0 && i < ni - 1 && j > 0 && j < nj - 1 && k > 0 && k < nk - 1;
  }
  [[nodiscard]] std::int64_t plane_points() const { return std::int64_t{nj} * nk; }
  [[nodiscard]] Planes interior_planes() const { return {1, ni - 1}; }
  /// These planes and `margin` more on either side, as far as the grid goes.
  [[nodiscard]] Planes around(Planes planes, int margin) const {
    return {std::max(planes.first - margin, 0), std::min(planes.end + margin, ni)};
  }
};

/// The twelve values that each point has for itself.
enum Coefficient { kA0, kA1, kA2, kA3, kB0, kB1, kB2, kC0, kC1, kC2, kBnd, kWrk1, kCoefficients };

inline constexpr int kFlopsPerPoint = 34;
inline constexpr int kWordsPerPoint = kCoefficients + 2;  // The pressure is read once and written once.

enum class Start {
  kStandard,  ///< The original benchmark's. Its uniform coefficients hide indexing errors.
  kRandom,    ///< Every value differs, within ranges that let the sweeps converge.
};

struct Problem {
  Grid grid;
  Start start = Start::kStandard;
  // For a part of a longer problem: how many planes that has before this grid, and after it.
  int planes_before = 0;
  int planes_after = 0;

  /// These planes alone, with the values that they have here. The first and the last become a boundary.
  [[nodiscard]] Problem part(Planes planes) const {
    return {
        {planes.count(), grid.nj, grid.nk}, start, planes_before + planes.first, planes_after + grid.ni - planes.end};
  }

  template <typename T>
  [[nodiscard]] WARPMARK_HOST_DEVICE T pressure(int i, int j, int k) const {
    if (start == Start::kRandom) return draw<T>(kCoefficients, 0, 1, i, j, k);
    const std::int64_t place = planes_before + i;
    const std::int64_t last = planes_before + grid.ni + planes_after - 1;
    return static_cast<T>(place * place) / static_cast<T>(last * last);
  }

  template <typename T>
  [[nodiscard]] WARPMARK_HOST_DEVICE T coefficient(int which, int i, int j, int k) const {
    const bool standard = start == Start::kStandard;
    if (which == kBnd && !grid.is_interior(i, j, k)) return 0;  // So a kernel may sweep the boundary too.
    if (which == kA3) return standard ? static_cast<T>(1.0 / 6) : draw<T>(which, 0.1, 0.14, i, j, k);
    if (which == kB0 || which == kB1 || which == kB2 || which == kWrk1) {
      return standard ? 0 : draw<T>(which, -0.05, 0.05, i, j, k);
    }
    return standard ? 1 : draw<T>(which, 0.5, 1, i, j, k);
  }

 private:
  template <typename T>
  [[nodiscard]] WARPMARK_HOST_DEVICE T draw(int array, double low, double high, int i, int j, int k) const {
    const Random<T> random{static_cast<std::uint64_t>(array) + 1, static_cast<T>(low), static_cast<T>(high)};
    return random((std::int64_t{planes_before + i} * grid.nj + j) * grid.nk + k);
  }
};

inline constexpr int kWidePackBytes = 48;  // Even so, a warp reads them from shared memory without a bank conflict.

enum class Arrangement {
  kEndToEnd,     ///< Twelve arrays, [12][i][j][k], as a port's own allocations would lie.
  kSeparate,     ///< The same, with a gap after each.
  kPacked,       ///< The twelve side by side in each plane: [i][12][j][k].
  kInterleaved,  ///< A point's coefficients in packs of 16 bytes: [3][i][j][k][4] in `float`.
  kWidePacks,    ///< The same in packs of 48 bytes: [i][j][k][12] in `float`. A tile then reads longer runs of DRAM.
};

/// Where a point lies, counted in elements. Rows are padded to 16 bytes, so that each can start with a wide load.
struct Layout {
  Grid grid;
  int row = 0;
  std::int64_t plane = 0;
  std::int64_t coefficient_plane = 0;  ///< From one plane of a coefficient to its next.
  std::int64_t coefficient_step = 0;   ///< From one coefficient of a point to its next, or from pack to pack.
  int pack_size = 1;

  template <typename T>
  static Layout of(const Grid& grid, Arrangement arrangement = Arrangement::kSeparate) {
    // Arrays a power of two apart would compete for the same cache sets. An odd number of 256-byte lines parts them.
    constexpr std::int64_t kStagger = std::int64_t{17} * 256 / sizeof(T);
    const int row = round_up<int>(grid.nk, 16 / sizeof(T));
    const std::int64_t plane = std::int64_t{row} * grid.nj;
    if (arrangement == Arrangement::kPacked) return {grid, row, plane, kCoefficients * plane, plane};
    if (arrangement == Arrangement::kEndToEnd) return {grid, row, plane, plane, plane * grid.ni};
    const int pack_bytes = arrangement == Arrangement::kWidePacks ? kWidePackBytes : 16;
    const int pack_size = arrangement == Arrangement::kSeparate ? 1 : pack_bytes / sizeof(T);
    return {grid, row, plane, plane, plane * grid.ni * pack_size + kStagger, pack_size};
  }

  [[nodiscard]] WARPMARK_HOST_DEVICE std::int64_t at(int i, int j, int k) const { return i * plane + (j * row + k); }
  /// Without interleaving, a point's other coefficients follow this one at `coefficient_step`.
  [[nodiscard]] WARPMARK_HOST_DEVICE std::int64_t first_coefficient_at(int i, int j, int k) const {
    return i * coefficient_plane + (j * row + k);
  }
  [[nodiscard]] WARPMARK_HOST_DEVICE std::int64_t coefficient_at(int which, int i, int j, int k) const {
    return which / pack_size * coefficient_step + first_coefficient_at(i, j, k) * pack_size + which % pack_size;
  }
  [[nodiscard]] std::int64_t pressure_size() const { return at(grid.ni, 0, 0); }
  [[nodiscard]] std::int64_t coefficients_size() const {
    return coefficient_at(kCoefficients - 1, grid.ni - 1, grid.nj - 1, row - 1) + 1;
  }
};

}  // namespace warpmark::himeno
