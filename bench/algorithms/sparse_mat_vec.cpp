#include "kernels/algorithms/sparse_mat_vec.hpp"

#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"
#include "kernels/algorithms/sparse_matrix.hpp"

namespace warpmark::sparse_mat_vec {
namespace {

template <typename T>
struct SparseMatVec : GpuFixture {
  void multiplying(benchmark::State& state, Method how, int rows, Lengths lengths) {
    require_host_memory(400.0 * rows);
    const HostCsr& matrix = cached_reference(random_matrix, rows, lengths);
    const HostCsr ell = how == Method::kEll ? as_ell(matrix) : HostCsr();
    const HostCsr& stored = how == Method::kEll ? ell : matrix;
    const DeviceBuffer<int> starts(matrix.starts);
    const DeviceBuffer<int> columns(stored.columns);
    const DeviceBuffer<T> values(stored.values);
    const DeviceBuffer<int> first_rows(rows_at_every(kShare, matrix));
    const RandomBuffer<T> x(rows, {.low = 1, .high = 9, .whole = true});
    DeviceBuffer<T> y(rows);
    const Product product{rows,          static_cast<int>(values.size()),
                          starts.data(), columns.data(),
                          values.data(), first_rows.data(),
                          x.data(),      y.data()};
    const std::size_t entries = matrix.values.size();
    measure(state, {.work = Work::of(entries * (sizeof(T) + sizeof(int)) + 2 * y.size_bytes(), 2 * entries),
                    .bound = Bound::kDramRead,
                    .run = multiplier(how, product),
                    .check = [&] { return matches(y, [&](std::size_t row) { return row_times(matrix, row, x); }); }});
  }
};

const Family kFamily(
    {.name = "SparseMatVec",
     .group = "Algorithms",
     .explanation =
         "Multiplies a sparse matrix by a vector, with even rows and with a few very long ones. A thread or a "
         "warp for each row waits for the longest, and equal shares of the entries do not.",
     .claims = {{.taught = "On even rows with scattered columns, ELL beats CSR with a thread a row.",
                 .row = "SparseMatVec<float>/ThreadPerRow/rows:2097152/lengths:even",
                 .over = "SparseMatVec<float>/Ell/rows:2097152/lengths:even",
                 .low = 1.1,
                 .source = source::kOurs},
                {.taught = "On uneven rows, share out the entries and not the rows.",
                 .row = "SparseMatVec<float>/WarpPerRow/rows:2097152/lengths:power_law",
                 .over = "SparseMatVec<float>/EqualShares/rows:2097152/lengths:power_law",
                 .low = 1.5,
                 .source = source::kOurs}},
     .order = 875,
     .counter = "active_lanes",
     .code = code_in("kernels/algorithms/sparse_mat_vec.cu", {{"Slow: a row for each thread", {"thread_per_row"}},
                                                              {"Fast: as many entries for each", {"equal_shares"}}})},
    [](Rows& rows) {
      const Axis size("rows", {1 << 21}, {.low = 64, .high = 1 << 25});  // Entries are counted in an int.
      const Named<Lengths> even{"even", Lengths::kEven};
      const Choice<Lengths> both("lengths", {even, {"power_law", Lengths::kPowerLaw}});
      const auto multiplying = &SparseMatVec<float>::multiplying;
      rows.add("ThreadPerRow", multiplying, unnamed(Method::kThreadPerRow), size, both);
      rows.add("WarpPerRow", multiplying, unnamed(Method::kWarpPerRow), size, both);
      rows.add("Ell", multiplying, unnamed(Method::kEll), size, Choice<Lengths>("lengths", {even}));
      rows.add("EqualShares", multiplying, unnamed(Method::kEqualShares), size, both);
      rows.add("Cusparse", multiplying, unnamed(Method::kCusparse), size, both);
    });

}  // namespace
}  // namespace warpmark::sparse_mat_vec
