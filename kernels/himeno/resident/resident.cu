// A small grid fits on the chip: its coefficients in the registers, and its pressure in shared memory. One kernel then
// makes all the sweeps, and only the rows along a tile's edge leave it, for the tiles next to it. No barrier spans the
// grid: a block waits for those rows alone.
#include <limits>
#include <memory>
#include <utility>

#include "kernels/himeno/device_arrays.hpp"
#include "kernels/himeno/resident/mailbox.cuh"
#include "kernels/himeno/solver.hpp"
#include "kernels/support/block_sum.cuh"
#include "kernels/support/deadline.cuh"
#include "kernels/support/launch_attributes.cuh"
#include "kernels/support/warp_index.cuh"

namespace warpmark::himeno {
namespace {

// A tile is 4 × 8 whole rows along k. A warp has four of them, and a lane a pack of each: 176 of its 255 registers.
constexpr int kTileI = 4;
constexpr int kTileJ = 8;
constexpr int kOwnRows = 4;
constexpr int kWarps = kTileI * kTileJ / kOwnRows;
constexpr int kHaloRows = 2 * (kTileJ + 2) + 2 * kTileI;

/// A row of the tile. Its halo has -1 and the tile's side.
struct Row {
  int i, j;
};

template <typename T>
struct Tile {
  Pack<T> rows[kTileI + 2][kTileJ + 2][kWarpSize];
  T squares[kWarps];

  /// The lane's pack.
  __device__ Pack<T>& operator[](Row row) { return rows[row.i + 1][row.j + 1][lane()]; }
};

/// What a launch does. Sweeps are numbered from the solver's first, so that no old row in a mailbox passes for a new
/// one.
template <typename T>
struct Run {
  Fields<T> fields;
  unsigned first_sweep;
  int sweeps;
  double* gosa;
  /// Two for each row, used in turn. A block cannot be two sweeps ahead of a neighbour, whose rows it needs.
  Mailbox* mailboxes;

  [[nodiscard]] __device__ static Row in_grid(Row row) {
    return {1 + int(blockIdx.y) * kTileI + row.i, 1 + int(blockIdx.x) * kTileJ + row.j};
  }
  [[nodiscard]] __device__ bool changes(Row row) const {
    return fields.layout.grid.is_interior(in_grid(row).i, in_grid(row).j, 1);
  }
  [[nodiscard]] __device__ Mailbox& mailbox(Row row, unsigned sweep) const {
    return mailboxes[(in_grid(row).i * fields.layout.grid.nj + in_grid(row).j) * 2 + sweep % 2];
  }
  /// Where the lane's pack lies in an array, or -1 outside the grid.
  [[nodiscard]] __device__ int offset_of(Row row) const {
    const Row at = in_grid(row);
    const int k = lane() * Pack<T>::kSize;
    const Grid grid = fields.layout.grid;
    return at.i < grid.ni && at.j < grid.nj && k < grid.nk ? fields.layout.at(at.i, at.j, k) : -1;
  }
  [[nodiscard]] __device__ Pack<T> load(const T* array, Row row) const {
    return offset_of(row) < 0 ? Pack<T>{} : load_streaming(array + offset_of(row));
  }
};

/// A pack's coefficients. a3 and bnd are multiplied into the others, which saves a register and a multiply for each
/// point.
template <typename T>
struct Folded {
  Pack<T> of[kCoefficients];

  __device__ void load(const Run<T>& run, Row row) {
#pragma unroll
    for (int which = 0; which < kCoefficients; ++which)
      of[which] = run.load(run.fields.coefficients + which * run.fields.layout.coefficient_step, row);
#pragma unroll
    for (int which = 0; which < kCoefficients; ++which) {
      for (int n = 0; n < Pack<T>::kSize && which != kA3 && which != kBnd; ++n)
        of[which][n] *= of[kA3][n] * of[kBnd][n];
    }
  }
};

/// Element `n` of a pack, where -1 and the pack's size are the next lanes'. At a row's ends, bnd = 0 cancels it.
template <typename T>
__device__ T along_k(const Pack<T>& pack, int n) {
  constexpr int kLast = Pack<T>::kSize - 1;
  if (n < 0) return __shfl_up_sync(kAllLanes, pack[kLast], 1);
  return n > kLast ? __shfl_down_sync(kAllLanes, pack[0], 1) : pack[n];
}

/// The lane's new pressure in a row. The stencil is regrouped by pairs of opposite rows, so that few are held at once.
template <typename T>
__device__ Pack<T> updated(Tile<T>& old, Row row, const Folded<T>& folded, T& squares) {
  constexpr int kSize = Pack<T>::kSize;
  const auto& c = folded.of;
  const auto p = [&](int di, int dj) { return old[{row.i + di, row.j + dj}]; };
  Pack<T> r = c[kWrk1];
  const auto add_pair = [&](const Pack<T> after, const Pack<T> before, int of_after, int of_before, int of_twist) {
    Pack<T> slope;
    for (int n = 0; n < kSize; ++n) slope[n] = after[n] - before[n];
#pragma unroll
    for (int n = 0; n < kSize; ++n) {
      r[n] = r[n] + c[of_after][n] * after[n] + c[of_before][n] * before[n] +
             c[of_twist][n] * (along_k(slope, n + 1) - along_k(slope, n - 1));
    }
  };
  add_pair(p(1, 0), p(-1, 0), kA0, kC0, kB2);
  add_pair(p(0, 1), p(0, -1), kA1, kC1, kB1);
  const Pack<T> corners[] = {p(1, 1), p(1, -1), p(-1, 1), p(-1, -1)};
  for (int n = 0; n < kSize; ++n) r[n] += c[kB0][n] * (corners[0][n] - corners[1][n] - corners[2][n] + corners[3][n]);

  const Pack<T> centre = p(0, 0);
  Pack<T> next;
#pragma unroll
  for (int n = 0; n < kSize; ++n) {
    r[n] = r[n] + c[kA2][n] * along_k(centre, n + 1) + c[kC2][n] * along_k(centre, n - 1) - c[kBnd][n] * centre[n];
    next[n] = centre[n] + kOmega<T> * r[n];
    squares += r[n] * r[n];
  }
  return next;
}

__device__ bool is_on_the_edge(Row row) {
  return row.i == 0 || row.i == kTileI - 1 || row.j == 0 || row.j == kTileJ - 1;
}

/// The halo is pairs of rows that lie opposite each other: first those across i, with the corners.
__device__ Row halo_row(int pair, bool far) {
  if (pair < kTileJ + 2) return {far ? kTileI : -1, pair - 1};
  return {pair - (kTileJ + 2), far ? kTileJ : -1};
}

/// All warps but the last fetch four rows each, and ask for all of them before they wait for any.
template <typename T>
__device__ void receive_halo(Tile<T>& tile, const Run<T>& run, unsigned sweep) {
  constexpr int kEach = 4;
  static_assert(kEach * (kWarps - 1) == kHaloRows);
  const int warp = warp_index();  // Anew, or the compiler would keep these rows' addresses in registers for all sweeps.
  if (warp == kWarps - 1) return;
  const auto row = [&](int n) { return halo_row(warp * kEach / 2 + n / 2, n % 2 == 1); };
  bool missing[kEach];
  for (int n = 0; n < kEach; ++n) missing[n] = run.changes(row(n));
  for (const Deadline deadline; missing[0] || missing[1] || missing[2] || missing[3]; deadline.check()) {
    Mailbox::Contents found[kEach] = {};
#pragma unroll
    for (int n = 0; n < kEach; ++n) {
      if (missing[n]) found[n] = run.mailbox(row(n), sweep).look();
    }
#pragma unroll
    for (int n = 0; n < kEach; ++n) {
      if (!missing[n] || !found[n].is_from(sweep)) continue;
      tile[row(n)] = found[n].pack<T>();
      missing[n] = false;
    }
  }
}

template <typename T>
__global__ void __launch_bounds__(kWarps* kWarpSize, 1) sweep_resident(Run<T> run) {
  extern __shared__ __align__(16) char memory[];
  auto* const tiles = reinterpret_cast<Tile<T>*>(memory);  // The old and the new, in turn.
  const int warp = warp_index();
  const Row first{warp * kOwnRows / kTileJ, warp * kOwnRows % kTileJ};
  const auto own = [first](int n) { return Row{first.i, first.j + n}; };

  for (int n = warp; n < (kTileI + 2) * (kTileJ + 2); n += kWarps) {
    const Row row{n / (kTileJ + 2) - 1, n % (kTileJ + 2) - 1};
    tiles[0][row] = tiles[1][row] = run.load(run.fields.pressure, row);
  }
  Folded<T> coefficients[kOwnRows];
#pragma unroll
  for (int n = 0; n < kOwnRows; ++n) coefficients[n].load(run, own(n));
  __syncthreads();

  for (int done = 0; done < run.sweeps; ++done) {
    const unsigned sweep = run.first_sweep + done;
    Tile<T>& next = tiles[(done + 1) % 2];
    T squares = 0;
    Pack<T> packs[kOwnRows];  // Stored last, so that the compiler knows that rows which it has read are still the same.
#pragma unroll
    for (int n = 0; n < kOwnRows; ++n) {
      packs[n] = updated(tiles[done % 2], own(n), coefficients[n], squares);
      if (is_on_the_edge(own(n)) && run.changes(own(n))) run.mailbox(own(n), sweep).post(packs[n], sweep);
    }
    for (int n = 0; n < kOwnRows; ++n) next[own(n)] = packs[n];
    squares = warp_sum(squares);
    if (lane() == 0) next.squares[warp] = squares;
    if (done + 1 < run.sweeps) receive_halo(next, run, sweep);
    __syncthreads();
    if (warp == kWarps - 1) {
      const T of_block = warp_sum(lane() < kWarps ? next.squares[lane()] : 0);
      if (lane() == 0) atomicAdd(run.gosa + done, static_cast<double>(of_block));
    }
  }

  for (int n = 0; n < kOwnRows; ++n) {
    const int offset = run.offset_of(own(n));
    if (offset >= 0) *reinterpret_cast<Pack<T>*>(run.fields.out + offset) = tiles[run.sweeps % 2][own(n)];
  }
}

/// Throws `CannotRun` unless the card holds a block for every tile at once.
template <typename T>
LaunchShape shape_for(const Grid& grid) {
  constexpr int kLongestRow = kWarpSize * Pack<T>::kSize;
  if (grid.nk > kLongestRow)
    throw CannotRun(concat("does not fit on the chip: a warp holds ", kLongestRow, " points along k"));
  LaunchShape shape = one_wave(sweep_resident<T>, kWarps * kWarpSize, 2 * sizeof(Tile<T>));
  const unsigned at_once = shape.grid.x;
  shape.grid = dim3(ceil_div(grid.nj - 2, kTileJ), ceil_div(grid.ni - 2, kTileI));
  if (const unsigned tiles = shape.grid.x * shape.grid.y; tiles > at_once)
    throw CannotRun(
        concat("does not fit on the chip: it takes ", tiles, " multiprocessors, and this card has ", at_once));
  return shape;
}

template <typename T>
class ResidentSolver final : public Solver<T> {
 public:
  explicit ResidentSolver(const Problem& problem)
      : shape_(shape_for<T>(problem.grid)), arrays_(problem), mailboxes_(2 * problem.grid.ni * problem.grid.nj) {}

  void advance(int sweeps, cudaStream_t stream) override {
    if (std::cmp_not_equal(gosa_.size(), sweeps)) gosa_ = DeviceBuffer<double>(sweeps);
    gosa_.zero(stream);
    launch_with(cooperative(), sweep_resident<T>, shape_, stream,
                Run<T>{arrays_.fields(), sweeps_done_, sweeps, gosa_.data(), mailboxes_.data()});
    sweeps_done_ += sweeps;
    std::swap(arrays_.pressure, arrays_.out);
  }

  [[nodiscard]] std::vector<double> gosa() const override { return gosa_.to_host(); }
  [[nodiscard]] std::vector<T> pressure() const override { return arrays_.dense_pressure(); }
  [[nodiscard]] int sweeps_per_pass() const override { return std::numeric_limits<int>::max(); }
  [[nodiscard]] std::string note() const override {
    return "all sweeps on the chip, not comparable with published scores";
  }

 private:
  LaunchShape shape_;
  DeviceArrays<T> arrays_;
  DeviceBuffer<Mailbox> mailboxes_;
  DeviceBuffer<double> gosa_{0};
  unsigned sweeps_done_ = 0;
};

}  // namespace

template <typename T>
SolverPtr<T> resident(const Problem& problem) {
  return std::make_unique<ResidentSolver<T>>(problem);
}

template SolverPtr<float> resident(const Problem&);
template SolverPtr<double> resident(const Problem&);

}  // namespace warpmark::himeno
