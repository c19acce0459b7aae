#include "kernels/execution/mat_mul.hpp"

#include <warpmark/warpmark.hpp>

namespace warpmark::mat_mul {
namespace {

template <typename T>
constexpr Random<T> kA{.seed = 1, .low = -1, .high = 1};
template <typename T>
constexpr Random<T> kB{.seed = 2, .low = -1, .high = 1};

template <typename T>
Work work_of(std::size_t n) {
  return Work::of(3 * n * n * sizeof(T), 2 * n * n * n);
}

template <typename T>
void on_cpu(Row& row, std::size_t n) {
  std::vector<T> a(n * n);
  std::vector<T> b(n * n);
  std::vector<T> c(n * n);
  for (std::size_t i = 0; i < n * n; ++i) {
    a[i] = kA<T>(i);
    b[i] = kB<T>(i);
  }
  row.measure({.work = work_of<T>(n),
               .note = "one core",
               .run = [&](cudaStream_t) { multiply_on_cpu(a.data(), b.data(), c.data(), n); },
               .check = [&] { return is_product(kA<T>, kB<T>, c, n); }});
}

template <typename T, Method How>
void on_gpu(Row& row, std::size_t n) {
  const RandomBuffer<T> a(n * n, kA<T>);
  const RandomBuffer<T> b(n * n, kB<T>);
  DeviceBuffer<T> c(n * n);
  row.measure(
      {.work = work_of<T>(n),
       .bound = kFmaBound<T>,
       .note = How == Method::kCublas && std::is_same_v<T, double> ? "may use tensor cores" : "",
       .run = [&](cudaStream_t stream) { multiply(How, a.data(), b.data(), c.data(), static_cast<int>(n), stream); },
       .check = [&] { return is_product(kA<T>, kB<T>, c.to_host(), n); }});
}

template <typename T>
void add_ladder(Rows& rows, const Axis<std::size_t>& size) {
  rows.add<T>("Naive", on_gpu<T, Method::kNaive>, size);
  rows.add<T>("SharedTiles", on_gpu<T, Method::kSharedTiles>, size);
  rows.add<T>("RegisterTiles", on_gpu<T, Method::kRegisterTiles>, size);
  rows.add<T>("Cublas", on_gpu<T, Method::kCublas>, size);
}

void add_rows(Rows& rows) {
  rows.add_cpu<float>("Cpu", on_cpu<float>, Axis<std::size_t>("size", {512}));
  add_ladder<float>(rows, {"size", {512}});
  add_ladder<float>(rows, {"size", {4096}});
  add_ladder<double>(rows, {"size", {2048}});
}

const Family kFamily(
    {.name = "MatMul",
     .group = "Execution",
     .explanation =
         "Multiplies square matrices naively, in tiles of shared memory, in tiles of registers, and by cuBLAS "
         "at the same precision. Each step uses a loaded value more often, until arithmetic is the limit.",
     .claims = {{.taught = "Reuse through shared memory pays.",
                 .row = "MatMul<float>/Naive/size:4096",
                 .over = "MatMul<float>/SharedTiles/size:4096",
                 .low = 1.5}}},
    add_rows);

}  // namespace
}  // namespace warpmark::mat_mul
