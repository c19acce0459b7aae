#include "kernels/matmul/tensor_mat_mul.hpp"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"

namespace warpmark::tensor_mat_mul {
namespace {

template <typename T>
struct TensorMatMul : GpuFixture {
  /// The entries lie within ± `largest`.
  void multiplying(benchmark::State& state, Method how, int n, float largest) {
    const std::size_t entries = std::size_t{1} * n * n;
    const RandomBuffer<T> a(entries, {.seed = 1, .low = -largest, .high = largest});
    const RandomBuffer<T> b(entries, {.seed = 2, .low = -largest, .high = largest});
    DeviceBuffer<T> c(entries);
    const Product<T> product{a.data(), b.data(), c.data(), n, n, n};
    measure(state, {.work = Work::of(3 * c.size_bytes(), 2 * entries * n),
                    .bound = how == Method::kNoTensorCores ? kFmaBound<float> : kTensorBound<T>,
                    .run = [&](cudaStream_t stream) { multiply(how, product, stream); },
                    .check = [&] { return matches(c, reference(product), tolerance_for(product)); }});
  }
};

void add_rows(Rows& rows) {
  constexpr AxisLimits kSides{.high = 1 << 16, .multiple_of = 8};
  const Axis sizes("size", {4096, 8192}, kSides);
  const auto random = unnamed(1.0F);
  constexpr auto kInBf16 = &TensorMatMul<__nv_bfloat16>::multiplying;
  rows.add("NoTensorCores", kInBf16, unnamed(Method::kNoTensorCores), sizes, random);
  rows.add("Wmma", kInBf16, unnamed(Method::kWmma), sizes, random);
  rows.add("MmaPlainCopies", kInBf16, unnamed(Method::kMmaPlainCopies), sizes, random);
  rows.add("Mma", kInBf16, unnamed(Method::kMma), sizes, random);
  rows.add("Wgmma", kInBf16, unnamed(Method::kWgmma), sizes, random);
  rows.add("Specialised", kInBf16, unnamed(Method::kSpecialised), sizes, random);
  rows.add("Persistent", kInBf16, unnamed(Method::kPersistent), sizes, random);
  rows.add("Clusters", kInBf16, unnamed(Method::kClusters), sizes, random);
  rows.add("DeferredStores", kInBf16, unnamed(Method::kDeferredStores), sizes, random);
  rows.add("Cublas", kInBf16, unnamed(Method::kCublas), sizes, random);

  const Axis large("size", {8192}, kSides);
  const Choice<float> zeros("data", {{"zeros", 0}});
  rows.add("Clusters", kInBf16, unnamed(Method::kClusters), large, zeros);
  rows.add("Cublas", kInBf16, unnamed(Method::kCublas), large, zeros);

  // Turing's tensor cores have no bf16.
  const Axis small("size", {4096}, kSides);
  constexpr auto kInHalf = &TensorMatMul<__half>::multiplying;
  rows.add("NoTensorCores", kInHalf, unnamed(Method::kNoTensorCores), small, random);
  rows.add("Wmma", kInHalf, unnamed(Method::kWmma), small, random);
  rows.add("Cublas", kInHalf, unnamed(Method::kCublas), small, random);
}

// At 8192 the later steps reach the power limit, and that decides between them.
Claim gains(const std::string& taught, const std::string& before, const std::string& after) {
  return {.taught = taught,
          .row = "TensorMatMul<bf16>/" + before + "/size:4096",
          .over = "TensorMatMul<bf16>/" + after + "/size:4096",
          .low = 1.02,
          .source = source::kOurs};
}

Claim pays(const std::string& step, const std::string& before, const std::string& after) {
  return gains(step + " make a matrix product of size 4096 faster.", before, after);
}

const Family kFamily(
    {.name = "TensorMatMul",
     .group = "Matrix products",
     .explanation =
         "Multiplies 16-bit matrices, from plain multiply-adds up to Hopper's wgmma in clusters, and by cuBLAS. "
         "Tensor cores are so fast that each later step is about keeping them fed.",
     .claims = {pays("Tensor cores", "NoTensorCores", "Wmma"),
                gains("In bf16, ldmatrix and mma beat WMMA, which uses ldmatrix only in fp16.", "Wmma",
                      "MmaPlainCopies"),
                pays("Asynchronous copies", "MmaPlainCopies", "Mma"),
                pays("Bulk copies and wgmma", "Mma", "Wgmma"),
                pays("Producer and consumer warps, with one wgmma always in flight,", "Wgmma", "Specialised"),
                pays("Persistent blocks", "Specialised", "Persistent"),
                pays("Copies that a cluster shares", "Persistent", "Clusters"),
                {.taught = "Zeros draw less power than real data, and so run faster.",
                 .row = "TensorMatMul<bf16>/Cublas/size:8192",
                 .over = "TensorMatMul<bf16>/Cublas/size:8192/data:zeros",
                 .low = 1.02,
                 .source = source::kOurs}},
     .order = 800,
     .counter = "busiest_unit_pct",
     .code = code_in("kernels/matmul/tensor_mat_mul.cu", {{"Slow: a multiply-add at a time", {"no_tensor_cores"}},
                                                          {"Fast: one warp copies, and eight multiply",
                                                           {"produce", "consume"},
                                                           "kernels/matmul/hopper/tensor_mat_mul.cu"}})},
    add_rows);

}  // namespace
}  // namespace warpmark::tensor_mat_mul
