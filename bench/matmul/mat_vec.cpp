#include <limits>

#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"
#include "kernels/matmul/mat_vec_reference.hpp"

namespace warpmark::mat_vec {
namespace {

template <typename T>
struct MatVec : GpuFixture {
  void in_full(benchmark::State& state, Method how, int rows, int columns) {
    const RandomBuffer<T> weights(std::size_t{1} * rows * columns, kWeights);
    timed(state, rows, columns, false, weights.size_bytes(),
          [&](const Vectors& vectors, cudaStream_t stream) { multiply(how, weights.data(), vectors, stream); });
  }

  void in_four_bits(benchmark::State& state, int rows, int columns) {
    const RandomBuffer<unsigned> words(std::size_t{1} * rows * columns / kWeightsPerWord, kWords);
    const RandomBuffer<T> scales(std::size_t{1} * rows * columns / kGroup, kScales);
    timed(state, rows, columns, true, words.size_bytes() + scales.size_bytes(),
          [&](const Vectors& vectors, cudaStream_t stream) {
            multiply({words.data(), scales.data()}, vectors, stream);
          });
  }

  template <typename Multiply>
  void timed(benchmark::State& state, int rows, int columns, bool is_packed, std::size_t weight_bytes,
             const Multiply& product) {
    const RandomBuffer<T> x(columns, kX);
    DeviceBuffer<T> y(rows);
    // A single row may cancel to nearly 0. Then the result has no norm that shows how much its float sum has rounded.
    Tolerance tolerance = tolerance_of_sums<T>();
    tolerance.absolute += columns / 8.0 * std::numeric_limits<float>::epsilon();
    measure(
        state,
        {.work = Work::of(weight_bytes + x.size_bytes() + y.size_bytes(), 2.0 * rows * columns),
         .bound = Bound::kDramRead,
         .run =
             [&](cudaStream_t stream) {
               product({x.data(), y.data(), rows, columns}, stream);
             },
         .check = [&] { return matches(y, cached_reference(product_on_host, rows, columns, is_packed), tolerance); }});
  }
};

void add_rows(Rows& rows) {
  const auto heights = [](std::initializer_list<int> values) { return Axis("rows", values, {.high = 1 << 20}); };
  const auto width = [](int value) { return Axis("columns", {value}, {.high = 1 << 20, .multiple_of = kGroup}); };
  const auto add = [&](const char* name, Method how, const Axis<int>& height, int columns) {
    rows.add(name, &MatVec<Bf16>::in_full, unnamed(how), height, width(columns));
  };
  const Axis layers = heights({4096, 14336});
  add("ThreadPerRow", Method::kThreadPerRow, layers, 4096);
  add("WarpPerRow", Method::kWarpPerRow, layers, 4096);
  add("BlockPerRow", Method::kBlockPerRow, layers, 4096);
  add("WideLoads", Method::kWideLoads, layers, 4096);
  add("Cublas", Method::kCublas, layers, 4096);
  add("WideLoads", Method::kWideLoads, heights({28672}), 8192);
  rows.add("Int4", &MatVec<Bf16>::in_four_bits, heights({28672}), width(8192));
  add("Cublas", Method::kCublas, heights({28672}), 8192);
}

const Family kFamily(
    {.name = "MatVec",
     .group = "Matrix products",
     .explanation =
         "Multiplies a matrix of weights by one vector, as a language model does for each token. Each weight "
         "is used once, so only their bytes count, and four bits are faster than sixteen.",
     .claims = {{.taught = "Decoding is bound by the bytes of the weights.",
                 .row = "MatVec<bf16>/WideLoads/rows:28672/columns:8192",
                 .metric = "pct_of_bound",
                 .low = 85,
                 .source = source::kOurs},
                {.taught = "So weights of four bits are three to four times as fast as those of sixteen.",
                 .row = "MatVec<bf16>/WideLoads/rows:28672/columns:8192",
                 .over = "MatVec<bf16>/Int4/rows:28672/columns:8192",
                 .low = 3,
                 .high = 4,
                 .source = source::kOurs}},
     .order = 814,
     .counter = "dram_bytes",
     .code = code_in("kernels/matmul/mat_vec.cu", {{"Slow: a thread for each row", {"products", "thread_per_row"}},
                                                   {"Fast: a block, with wide loads", {"wide_loads"}}})},
    add_rows);

}  // namespace
}  // namespace warpmark::mat_vec
