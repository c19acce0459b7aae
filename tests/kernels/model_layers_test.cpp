// The layers of today's models, against their definitions, on sizes that fit none of their tiles.
#include <gmock/gmock.h>

#include <warpmark/verify.hpp>

#include "kernels/algorithms/convolution.hpp"
#include "kernels/algorithms/rms_norm.hpp"
#include "kernels/algorithms/sparse_mat_vec.hpp"
#include "kernels/algorithms/sparse_matrix.hpp"
#include "kernels/matmul/attention.hpp"
#include "kernels/matmul/mat_vec_reference.hpp"
#include "tests/helpers/gpu_test.hpp"

namespace warpmark::test {
namespace {

using SharedMemoryOnGpu = GpuTest;
using Bf16 = __nv_bfloat16;

std::vector<double> attended_on_host(const attention::Heads& heads, const std::array<Random<Bf16>, 3>& qkv) {
  using attention::kHeadSize;
  std::vector<double> out(heads.at(heads.heads, 0));
  const auto value = [&](int which, int head, int token, int n) -> double {
    return static_cast<float>(qkv[which](heads.at(head, token) + n));
  };
  for (int row = 0; row < heads.heads * heads.length; ++row) {
    const int head = row / heads.length;
    const int query = row % heads.length;
    std::vector<double> weights(heads.is_causal ? query + 1 : heads.length);
    double total = 0;
    for (int key = 0; key < std::ssize(weights); ++key) {
      double score = 0;
      for (int n = 0; n < kHeadSize; ++n) score += value(0, head, query, n) * value(1, head, key, n);
      total += weights[key] = std::exp(score / std::sqrt(kHeadSize));
    }
    for (int i = 0; i < std::ssize(weights) * kHeadSize; ++i)
      out[heads.at(head, query) + i % kHeadSize] +=
          weights[i / kHeadSize] / total * value(2, head, i / kHeadSize, i % kHeadSize);
  }
  return out;
}

TEST_F(SharedMemoryOnGpu, AttentionFollowsItsDefinition) {
  using namespace attention;
  const std::array<Random<Bf16>, 3> qkv{
      {{.seed = 1, .low = -2, .high = 2}, {.seed = 2, .low = -2, .high = 2}, {.seed = 3, .low = -1, .high = 1}}};
  for (const auto& [length, is_causal] :
       {std::pair{1, true}, {64, false}, {131, false}, {197, true}, {300, true}, {520, false}}) {
    SCOPED_TRACE(length);
    const RandomBuffer<Bf16> q(std::size_t{2} * length * kHeadSize, qkv[0]);
    const RandomBuffer<Bf16> k(q.size(), qkv[1]);
    const RandomBuffer<Bf16> v(q.size(), qkv[2]);
    Heads heads{q.data(), k.data(), v.data(), nullptr, 2, length, is_causal};
    const std::vector<double> expected = attended_on_host(heads, qkv);
    DeviceBuffer<float> in_float(q.size());
    reference(heads, in_float.data());
    EXPECT_EQ(matches(in_float, expected, {.absolute = 1e-5}).problem(), "");
    DeviceBuffer<float> scores(std::size_t{2} * length * length);
    DeviceBuffer<Bf16> weights(scores.size());
    for_each_method({0, 1, 2, 3, 4}, [&](int step) {
      DeviceBuffer<Bf16> out(q.size());
      heads.out = out.data();
      if (step == 0) through_memory(heads, scores.data(), weights.data(), nullptr);
      if (step == 1) in_tiles(heads, nullptr);
      if (step == 2) by_mma(heads, nullptr);
      if (step > 2) by_wgmma(heads, step == 4, nullptr);
      EXPECT_EQ(matches(out, expected, kTolerance).problem(), "");
    });
  }
}

void expect_mat_vec(int rows, int columns) {
  using namespace mat_vec;
  const RandomBuffer<Bf16> x(columns, kX);
  const RandomBuffer<Bf16> weights(x.size() * rows, kWeights);
  using enum Method;
  for_each_method({kThreadPerRow, kWarpPerRow, kBlockPerRow, kWideLoads, kCublas}, [&](Method method) {
    DeviceBuffer<Bf16> y(rows);
    multiply(method, weights.data(), {x.data(), y.data(), rows, columns}, nullptr);
    EXPECT_EQ(matches(y, product_on_host(rows, columns, false), tolerance_of_sums<Bf16>()).problem(), "") << rows;
  });
  const RandomBuffer<unsigned> words(weights.size() / kWeightsPerWord, kWords);
  const RandomBuffer<Bf16> scales(weights.size() / kGroup, kScales);
  DeviceBuffer<Bf16> y(rows);
  multiply({words.data(), scales.data()}, {x.data(), y.data(), rows, columns}, nullptr);
  EXPECT_EQ(matches(y, product_on_host(rows, columns, true), tolerance_of_sums<Bf16>()).problem(), "") << rows;
}

TEST_F(SharedMemoryOnGpu, MatVecTakesOneGroupAndSeveralRounds) {
  expect_mat_vec(1, 128);
  expect_mat_vec(35, 5248);
}

TEST_F(SharedMemoryOnGpu, RmsNormTakesAnyRowThatFitsABlock) {
  using namespace rms_norm;
  for (const int columns : {8, 1000, kMostColumns}) {
    const RandomBuffer<Bf16> in(std::size_t{3} * columns, {.seed = 1, .low = -4, .high = 4});
    const RandomBuffer<Bf16> residual(in.size(), {.seed = 2, .low = -4, .high = 4});
    const RandomBuffer<Bf16> weights(columns, {.seed = 3});
    const auto expect_norm_of = [&](const auto& value, const DeviceBuffer<Bf16>& out) {
      const std::vector<double> factors = factors_of(value, 3, columns);
      const auto expected = [&](std::size_t i) {
        return value(i) * factors[i / columns] * static_cast<float>(weights[i % columns]);
      };
      EXPECT_EQ(matches(out, expected, tolerance_of<Bf16>()).problem(), "") << columns;
    };
    for_each_method({Method::kScalar, Method::kWideLoads, Method::kRegisters, Method::kSeveralBlocks},
                    [&](Method method) {
                      DeviceBuffer<Bf16> out(in.size());
                      normalise(method, {in.data(), weights.data(), out.data(), 3, columns}, nullptr);
                      expect_norm_of([&](std::size_t i) -> float { return in[i]; }, out);
                    });
    const auto added = [&](std::size_t i) -> float {
      return Bf16(static_cast<float>(in[i]) + static_cast<float>(residual[i]));
    };
    for (const bool fused : {false, true}) {
      DeviceBuffer<Bf16> sum(in.size());
      DeviceBuffer<Bf16> out(in.size());
      add_and_normalise(fused, {in.data(), weights.data(), out.data(), 3, columns}, residual.data(), sum.data(),
                        nullptr);
      EXPECT_EQ(matches(sum, added).problem(), "");
      expect_norm_of(added, out);
    }
  }
}

void expect_convolution(int width, int height, int side) {
  using namespace convolution;
  const RandomBuffer<float> in(std::size_t{1} * width * height, {.high = 256, .whole = true});
  const DeviceBuffer<float> weights(weights_of(side));
  set_constant_filter(side);
  using enum Method;
  for_each_method({kPlain, kConstantWeights, kSharedTile, kSeveralPixels, kPrefetched, kSeparable}, [&](Method method) {
    DeviceBuffer<float> out(in.size());
    convolve(method, {in.data(), out.data(), width, height, side}, weights.data(), nullptr);
    EXPECT_EQ(matches(out, [&](std::size_t i) { return convolved(in, width, height, side, i); }).problem(), "") << side;
  });
}

TEST_F(SharedMemoryOnGpu, ConvolutionTakesImagesSmallerThanItsFilterAndLargerThanItsTile) {
  for (const int side : {3, 5, 15}) {
    expect_convolution(2, 1, side);
    expect_convolution(141, 151, side);
  }
}

TEST_F(SharedMemoryOnGpu, SparseProductsTakeEmptyRowsAndRowsOfSeveralShares) {
  using namespace sparse_mat_vec;
  HostCsr matrix = random_matrix(301, Lengths::kPowerLaw);
  for (const int length : {0, 0, 2 * kShare + 5, 1, 0}) {
    for (int n = 0; n < length; ++n) matrix.columns.push_back(n % 301);
    matrix.starts.push_back(matrix.starts.back() + length);
  }
  matrix.values.resize(matrix.columns.size(), 2);
  const RandomBuffer<float> x(matrix.rows(), {.high = 9, .whole = true});
  const auto expect_right = [&](Method method, const HostCsr& on_host) {
    const HostCsr stored = method == Method::kEll ? as_ell(on_host) : on_host;
    const DeviceBuffer<int> starts(on_host.starts);
    const DeviceBuffer<int> columns(stored.columns);
    const DeviceBuffer<float> values(stored.values);
    const DeviceBuffer<int> first_rows(rows_at_every(kShare, on_host));
    DeviceBuffer<float> y(on_host.rows());
    multiplier(method, {on_host.rows(), static_cast<int>(values.size()), starts.data(), columns.data(), values.data(),
                        first_rows.data(), x.data(), y.data()})(nullptr);
    EXPECT_EQ(matches(y, [&](std::size_t row) { return row_times(on_host, row, x); }).problem(), "");
  };
  using enum Method;
  for_each_method({kThreadPerRow, kWarpPerRow, kEll, kEqualShares},
                  [&](Method method) { expect_right(method, matrix); });
  for_each_method({kCusparse}, [&](Method method) { expect_right(method, random_matrix(301, Lengths::kPowerLaw)); });
}

TEST(SparseMatrices, HaveRisingColumnsAndTheLengthsThatTheyName) {
  using namespace sparse_mat_vec;
  constexpr int kRows = 50'000;
  EXPECT_EQ(random_matrix(kRows, Lengths::kEven).starts.back(), 16 * kRows);
  const HostCsr matrix = random_matrix(kRows, Lengths::kPowerLaw);
  std::vector<int> lengths;
  for (int row = 0; row < kRows; ++row) {
    const auto last = matrix.columns.begin() + matrix.starts[row + 1];
    ASSERT_EQ(std::adjacent_find(matrix.columns.begin() + matrix.starts[row], last, std::greater_equal()), last);
    lengths.push_back(matrix.starts[row + 1] - matrix.starts[row]);
  }
  EXPECT_LT(std::ranges::max(matrix.columns), kRows);
  EXPECT_NEAR(matrix.starts.back(), 16 * kRows, 3 * kRows);
  EXPECT_EQ(std::ranges::min(lengths), 0);
  EXPECT_GT(std::ranges::max(lengths), 2 * kShare);
}

}  // namespace
}  // namespace warpmark::test
