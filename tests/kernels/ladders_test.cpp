// Today's kernels on sizes that fit none of their tiles. The SharedMemoryOnGpu cases are small enough for racecheck.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <gmock/gmock.h>

#include <numeric>

#include <warpmark/device.hpp>
#include <warpmark/random.hpp>

#include "kernels/algorithms/fusion.hpp"
#include "kernels/algorithms/histogram.hpp"
#include "kernels/algorithms/scan.hpp"
#include "kernels/algorithms/softmax.hpp"
#include "kernels/algorithms/sort.hpp"
#include "kernels/execution/warp_primitives.hpp"
#include "kernels/matmul/tensor_cores.hpp"
#include "kernels/matmul/tensor_mat_mul.hpp"
#include "kernels/memory/async_copy.hpp"
#include "kernels/memory/l2_persistence.hpp"
#include "kernels/scheduling/grid_sync.hpp"
#include "tests/helpers/gpu_test.hpp"

namespace warpmark::test {
namespace {

using SharedMemoryOnGpu = GpuTest;
using AwkwardSizesOnGpu = GpuTest;
using testing::HasSubstr;

template <typename T>
struct Matrices {
  Matrices(int m, int n, int k)
      : a(m * k, {.seed = 1, .low = -1, .high = 1}),
        b(n * k, {.seed = 2, .low = -1, .high = 1}),
        c(m * n),
        product{a.data(), b.data(), c.data(), m, n, k} {}

  RandomBuffer<T> a;
  RandomBuffer<T> b;
  DeviceBuffer<T> c;
  tensor_mat_mul::Product<T> product;
};

TEST_F(AwkwardSizesOnGpu, TheReferenceForTensorProductsFollowsTheDefinition) {
  const Matrices<__nv_bfloat16> matrices(5, 16, 24);
  const auto entry = [&](std::size_t i) {
    double sum = 0;
    for (int k = 0; k < 24; ++k)
      sum += detail::as_double(matrices.a[i / 16 * 24 + k]) * detail::as_double(matrices.b[i % 16 * 24 + k]);
    return sum;
  };
  EXPECT_EQ(matches(reference(matrices.product), entry, {.absolute = 1e-5}).problem(), "");
}

template <typename T>
void expect_products(std::initializer_list<tensor_mat_mul::Method> methods, int m, int n, int k) {
  for_each_method(methods, [&](auto method) {
    Matrices<T> matrices(m, n, k);
    multiply(method, matrices.product, nullptr);
    EXPECT_EQ(matches(matrices.c, reference(matrices.product), tolerance_for(matrices.product)).problem(), "")
        << m << " x " << n << " x " << k;
  });
}

void expect_products(int m, int n, int k) {
  using enum tensor_mat_mul::Method;
  expect_products<__nv_bfloat16>({kNoTensorCores, kWmma, kMmaPlainCopies, kMma, kWgmma, kSpecialised, kPersistent,
                                  kClusters, kDeferredStores, kCublas},
                                 m, n, k);
  expect_products<__half>({kNoTensorCores, kWmma, kCublas}, m, n, k);
}

TEST_F(SharedMemoryOnGpu, TensorProductsUseEachStageTwice) { expect_products(131, 72, 520); }

TEST_F(AwkwardSizesOnGpu, TensorProductsOfOneRowAndOfSeveralRoundsAndBands) {
  expect_products(1, 8, 8);
  expect_products(2177, 256 * ceil_div(multiprocessors(), 8) + 8, 136);
}

template <typename T>
void expect_tensor_totals() {
  using namespace tensor_cores;
  const Random<T> of_a{.seed = 1, .low = -1, .high = 2, .whole = true};
  const Random<T> of_b{.seed = 2, .low = -1, .high = 2, .whole = true};
  const RandomBuffer<T> a(kRowsOfA * kRowBytes / sizeof(T), of_a);
  const RandomBuffer<T> b(kRowsOfB * kRowBytes / sizeof(T), of_b);
  for_each_method({Instruction::kMma, Instruction::kWgmma}, [&](Instruction instruction) {
    DeviceBuffer<float> totals(kThreads);
    multiply_often(instruction, a.data(), b.data(), totals.view(), nullptr);
    EXPECT_EQ(matches(totals, [&](std::size_t thread) { return total_of(thread, of_a, of_b); }).problem(), "");
  });
}

TEST_F(SharedMemoryOnGpu, BothTensorInstructionsGiveExactSumsInEveryType) {
  expect_tensor_totals<float>();
  expect_tensor_totals<__half>();
  expect_tensor_totals<__nv_bfloat16>();
  expect_tensor_totals<__nv_fp8_e4m3>();
  expect_tensor_totals<signed char>();
}

TEST_F(SharedMemoryOnGpu, PipelinesTakeMoreAndFewerTilesThanStages) {
  using namespace async_copy;
  for (const std::size_t tiles : {1, 19}) {
    const RandomBuffer<unsigned> in(tiles * kTileWords, {.high = ~0U});
    unsigned expected = 0;
    for (std::size_t i = 0; i < in.size(); ++i) expected += in[i] * in[partner_of(i)];
    for_each_method({Method::kPlain, Method::kCpAsync, Method::kBulk}, [&](Method method) {
      for (int stages = 1; stages <= kMostStages; ++stages) {
        DeviceBuffer<unsigned> total(std::vector{0U});
        add_products({method, stages, 2}, in.view(), total.data(), nullptr);
        EXPECT_EQ(total.to_host()[0], expected) << tiles << " tiles, " << stages << " stages";
      }
    });
  }
}

TEST_F(AwkwardSizesOnGpu, FusedAndSeparateOperationsGiveTheSameBits) {
  const RandomBuffer<float> in(1031, {.low = -8, .high = 8});
  for (const auto apply : {fusion::apply_separately, fusion::apply_fused}) {
    DeviceBuffer<float> out(in.size());
    apply(2, in.data(), out.view(), nullptr);
    EXPECT_EQ(matches(out, [&](std::size_t i) { return fusion::operation(1, fusion::operation(0, in[i])); }).problem(),
              "");
  }
}

/// exp(100) is past the range of `float`, so each method must subtract the row's largest value.
template <typename T>
void expect_softmax(softmax::Method method, std::size_t rows, int columns) {
  SCOPED_TRACE(concat(rows, " rows of ", columns, " values of ", sizeof(T), " bytes"));
  const RandomBuffer<T> in(rows * columns, {.low = 84, .high = 100});
  const auto exp_of = [&](std::size_t i) { return std::exp(detail::as_double(in[i])); };
  std::vector<double> sums(rows);
  for (std::size_t i = 0; i < in.size(); ++i) sums[i / columns] += exp_of(i);
  const auto expected = [&](std::size_t i) { return exp_of(i) / sums[i / columns]; };
  DeviceBuffer<T> out(in.size());
  normalise(method, in.view(), out.data(), columns, nullptr);
  EXPECT_EQ(matches(out, expected, tolerance_of<T>()).problem(), "");
  EXPECT_EQ(matches(softmax::reference(in.view(), columns), expected, {.relative = 1e-7}).problem(), "");
}

void expect_softmaxes(std::size_t rows, std::initializer_list<int> lengths) {
  using enum softmax::Method;
  for_each_method({kThreePasses, kOnline, kOneRead, kCluster}, [&](auto method) {
    for (const int columns : lengths) {
      expect_softmax<float>(method, rows, columns);
      expect_softmax<__nv_bfloat16>(method, rows, columns);
    }
  });
}

TEST_F(SharedMemoryOnGpu, SoftmaxCombinesWarpsAndBlocks) { expect_softmaxes(1, {4099, 16392}); }
TEST_F(AwkwardSizesOnGpu, SoftmaxOfShortAndUnalignedRows) { expect_softmaxes(7, {1, 8, 33, 1001, 1024, 2056, 32768}); }

TEST_F(AwkwardSizesOnGpu, SoftmaxRefusesARowThatDoesNotFitItsRegisters) {
  EXPECT_THAT([] { expect_softmax<float>(softmax::Method::kOneRead, 1, 32772); },
              testing::ThrowsMessage<CannotRun>(HasSubstr("rows of up to 32768")));
  for_each_method({softmax::Method::kOnline, softmax::Method::kCluster}, [](auto method) {
    expect_softmax<float>(method, 2, 262144);
    expect_softmax<__nv_bfloat16>(method, 2, 65535);
  });
}

/// The second run is in place, and finds the workspace as the first left it.
void expect_running_sums(std::size_t count) {
  using enum scan::Method;
  const RandomBuffer<unsigned> in(count, {.high = ~0U});
  std::vector<unsigned> once(count);
  for (std::size_t i = 0; i < count; ++i) once[i] = in[i] + (i == 0 ? 0 : once[i - 1]);
  std::vector<unsigned> twice(count);
  std::partial_sum(once.begin(), once.end(), twice.begin());
  for_each_method({kThreeKernels, kLookBack, kCub}, [&](auto method) {
    DeviceBuffer<unsigned> out(count);
    Workspace workspace;
    running_sums(method, in.view(), out.data(), workspace, nullptr);
    EXPECT_EQ(matches(out, once).problem(), "") << count;
    running_sums(method, out.view(), out.data(), workspace, nullptr);
    EXPECT_EQ(matches(out, twice).problem(), "") << count;
  });
}

TEST_F(SharedMemoryOnGpu, ScanTakesAPartTile) { expect_running_sums(2 * 8192 + 5); }

TEST_F(AwkwardSizesOnGpu, ScanOfOneWordAndOfMoreTilesThanAWarpLooksBack) {
  for (const std::size_t count : {1, 3, 8191, 8192, 8193, 1'000'003}) expect_running_sums(count);
}

TEST_F(AwkwardSizesOnGpu, ScanOfMoreTilesThanATileHasWords) { expect_running_sums(8192 * 8192 + 9001); }

template <typename T>
void expect_counts(histogram::Method method, std::size_t count, unsigned bins, RandomDistribution distribution) {
  const Random<unsigned> sample{.low = 0, .high = bins, .distribution = distribution};
  std::vector<unsigned> expected(bins);
  for (std::size_t i = 0; i < count; ++i) ++expected[sample(i)];
  DeviceBuffer<T> samples(count);
  histogram::draw(samples.view(), sample);
  DeviceBuffer<unsigned> counts(bins);
  Workspace workspace;
  histogram::count(method, samples.const_view(), counts.view(), workspace, nullptr);
  EXPECT_EQ(matches(counts, expected).problem(), "") << count << " samples, " << bins << " bins";
}

void expect_histograms(std::size_t count, RandomDistribution distribution) {
  using enum histogram::Method;
  for_each_method({kGlobalAtomics, kPrivate, kPerLane, kCluster, kCub}, [&](auto method) {
    for (const unsigned bins : {1, 255, 256}) expect_counts<std::uint8_t>(method, count, bins, distribution);
    if (method != kPerLane)
      expect_counts<std::uint16_t>(method, count, method == kPrivate ? 4099 : 65536, distribution);
  });
}

TEST_F(SharedMemoryOnGpu, HistogramsTakeAPartBatch) { expect_histograms(33'001, RandomDistribution::kUniform); }

TEST_F(AwkwardSizesOnGpu, HistogramsOfOneSampleAndOfSkewedOnes) {
  for (const std::size_t count : {1, 1'000'003}) expect_histograms(count, RandomDistribution::kSkewed);
  EXPECT_THAT([] { expect_counts<std::uint16_t>(histogram::Method::kPrivate, 9, 65536, {}); },
              testing::ThrowsMessage<CannotRun>(HasSubstr("262144 bytes of shared memory")));
}

void expect_sorted(std::size_t count, const Random<unsigned>& random) {
  using enum sort::Method;
  std::vector<unsigned> keys(count);
  for (std::size_t i = 0; i < count; ++i) keys[i] = i % 97 == 0 ? ~0U : random(i);  // As what pads a tile.
  const DeviceBuffer<unsigned> in(keys);
  std::ranges::sort(keys);
  for_each_method({kBitonic, kRadix, kCub}, [&](auto method) {
    DeviceBuffer<unsigned> out(count);
    sort::Workspaces workspaces;
    ascending(method, in.view(), out.data(), workspaces, nullptr);
    EXPECT_EQ(matches(out, keys).problem(), "") << count;
  });
}

TEST_F(SharedMemoryOnGpu, SortsTakeAPartTile) { expect_sorted(9216 + 77, {.high = ~0U}); }

TEST_F(AwkwardSizesOnGpu, SortsOfOneKeyAndOfManyEqualOnes) {
  for (const std::size_t count : {1, 2, 4097, 9216, 300'007}) {
    expect_sorted(count, {.high = ~0U});
    expect_sorted(count, {.low = 0, .high = 3});
  }
}

TEST(Sort, TheCheckSeesADescentAndAKeyThatWasNotThere) {
  const Random<unsigned> keys{.high = ~0U};
  std::vector<unsigned> sorted(1000);
  for (std::size_t i = 0; i < sorted.size(); ++i) sorted[i] = keys(i);
  EXPECT_THAT(sort::is_sorted_from(sorted, keys).problem(), HasSubstr("less than the one before"));
  std::ranges::sort(sorted);
  EXPECT_EQ(sort::is_sorted_from(sorted, keys).problem(), "");
  sorted[500] = sorted[499];
  EXPECT_THAT(sort::is_sorted_from(sorted, keys).problem(), HasSubstr("not those of the input"));
}

TEST_F(SharedMemoryOnGpu, AWarpGetsTheSameFromSharedMemoryAsFromItsInstructions) {
  using namespace warp_primitives;
  const Random<unsigned> values{.high = ~0U};
  const RandomBuffer<unsigned> own(kBlockThreads, values);
  for (const Op op : {Op::kSum, Op::kVote, Op::kMatch}) {
    for_each_method({Through::kSharedMemory, Through::kIntrinsic, Through::kRedux}, [&](Through through) {
      if (through == Through::kRedux && op != Op::kSum) return;
      DeviceBuffer<unsigned> totals(kBlockThreads);
      combine_often(op, through, own.data(), totals.view(), nullptr);
      EXPECT_EQ(matches(totals, [&](std::size_t thread) { return total_of(op, thread, values); }).problem(), "");
    });
  }
}

TEST_F(AwkwardSizesOnGpu, AggregatedAtomicsTakeAPartWarp) {
  const DeviceBuffer<unsigned> keys(std::vector<unsigned>{2, 0, 2, 2, 0});
  DeviceBuffer<unsigned> counts(std::vector<unsigned>(3));
  warp_primitives::count_keys(true, keys.view(), counts.data(), nullptr);
  EXPECT_THAT(counts.to_host(), testing::ElementsAre(2, 0, 3));
}

TEST_F(AwkwardSizesOnGpu, EveryBarrierKeepsTheStepsInOrderOnARerunToo) {
  using enum grid_sync::Method;
  const RandomBuffer<unsigned> start(3 * kBlockThreads, {.high = 1 << 30});
  for_each_method({kLaunches, kGraph, kDependentLaunch, kCooperative, kCluster}, [&](auto method) {
    DeviceBuffer<unsigned> halves(2 * start.size());
    const auto run = stepper(method, {start.data(), halves.data(), 3, 7});
    for (int again = 0; again < 2; ++again) {
      halves.zero(nullptr);
      run(nullptr);
      const auto expected = [&](std::size_t i) { return start[(i + kBlockThreads) % start.size()] + 7; };
      EXPECT_EQ(matches(halves.view().subspan(0, start.size()), expected).problem(), "");
    }
  });
  EXPECT_THROW(stepper(kCooperative, {nullptr, nullptr, 1 << 16, 1}), CannotRun);
}

using L2OnGpu = GpuTest;

TEST_F(L2OnGpu, WhatIsSetAsideIsPutBack) {
  if (device_attribute(cudaDevAttrMaxPersistingL2CacheSize) == 0) GTEST_SKIP() << "this card has no persisting lines";
  const auto limit = [] {
    std::size_t bytes = 0;
    cuda_check(cudaDeviceGetLimit(&bytes, cudaLimitPersistingL2CacheSize));
    return bytes;
  };
  const std::size_t before = limit();
  const std::size_t wanted = device_attribute(cudaDevAttrL2CacheSize) / 3;
  {
    const l2_persistence::SetAside set_aside(wanted);
    EXPECT_GE(limit(), wanted);
  }
  EXPECT_THROW(l2_persistence::SetAside(6 * wanted), CannotRun);
  EXPECT_EQ(limit(), before);
}

}  // namespace
}  // namespace warpmark::test
