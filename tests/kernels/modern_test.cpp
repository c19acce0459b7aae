// Today's kernels on sizes that fit none of their tiles. The SharedMemoryOnGpu cases are small enough for racecheck.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <gmock/gmock.h>

#include <numeric>

#include <warpmark/device.hpp>

#include "kernels/modern/tensor_mat_mul.hpp"
#include "tests/helpers/gpu_test.hpp"

namespace warpmark::test {
namespace {

using SharedMemoryOnGpu = GpuTest;
using AwkwardSizesOnGpu = GpuTest;
using testing::HasSubstr;

template <typename T>
void expect_product(tensor_mat_mul::Method method, int m, int n, int k) {
  SCOPED_TRACE(concat(m, " x ", n, " x ", k));
  const RandomBuffer<T> a(m * k, {.seed = 1, .low = -1, .high = 1});
  const RandomBuffer<T> b(n * k, {.seed = 2, .low = -1, .high = 1});
  DeviceBuffer<T> c(m * n);
  const tensor_mat_mul::Product<T> product{a.data(), b.data(), c.data(), m, n, k};
  const auto entry = [&](std::size_t i) {
    double sum = 0;
    for (int at = 0; at < k; ++at) sum += detail::as_double(a[i / n * k + at]) * detail::as_double(b[i % n * k + at]);
    return sum;
  };
  multiply(method, product, nullptr);
  EXPECT_EQ(matches(c, entry, tolerance_for(product)).problem(), "");
  EXPECT_EQ(matches(c, reference(product), tolerance_for(product)).problem(), "");
}

void expect_products(int m, int n, int k) {
  using enum tensor_mat_mul::Method;
  for_each_method({kNoTensorCores, kWmma, kMma, kWgmma, kSpecialised, kPersistent, kClusters, kCublas},
                  [&](auto method) { expect_product<__nv_bfloat16>(method, m, n, k); });
  for_each_method({kNoTensorCores, kWmma, kCublas}, [&](auto method) { expect_product<__half>(method, m, n, k); });
}

TEST_F(SharedMemoryOnGpu, TensorProductsUseEachStageTwice) { expect_products(131, 72, 520); }

TEST_F(AwkwardSizesOnGpu, TensorProductsOfOneRowAndOfSeveralRoundsAndBands) {
  expect_products(1, 8, 8);
  expect_products(2177, 256 * ceil_div(multiprocessors(), 8) + 8, 136);
}

}  // namespace
}  // namespace warpmark::test
