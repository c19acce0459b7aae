// The references that rows are checked against, and every kernel that uses shared memory, small enough for racecheck.
#include <gmock/gmock.h>

#include <warpmark/detail/device_code.hpp>
#include <warpmark/random.hpp>
#include <warpmark/verify.hpp>

#include "kernels/algorithms/reduction.hpp"
#include "kernels/execution/atomics.hpp"
#include "kernels/execution/occupancy.hpp"
#include "kernels/himeno/checks.hpp"
#include "kernels/himeno/passes.hpp"
#include "kernels/himeno/ports.hpp"
#include "kernels/matmul/mat_mul.hpp"
#include "kernels/memory/bank_conflicts.hpp"
#include "kernels/memory/cache_carveout.hpp"
#include "kernels/memory/coalescing.hpp"
#include "kernels/memory/constant_broadcast.hpp"
#include "kernels/memory/latency.hpp"
#include "kernels/memory/transpose.hpp"
#include "tests/helpers/gpu_test.hpp"

namespace warpmark::test {
namespace {

TEST(Coalescing, EveryPatternIsAPermutationThatItsInverseUndoes) {
  using coalescing::Pattern;
  for (const Pattern pattern : {Pattern::kStrided, Pattern::kMisaligned, Pattern::kPermuted, Pattern::kRandom}) {
    for (const unsigned step : {1, 8, 32}) {
      const coalescing::Order order(pattern, step);
      for (unsigned n = 0; n < 2000; ++n) {
        const unsigned thread = n == 0 ? coalescing::kCount - 1 : random_bits(7, n) % coalescing::kCount;
        ASSERT_LT(order.element_of(thread), coalescing::kCount);
        ASSERT_EQ(order.thread_of(order.element_of(thread)), thread);
      }
    }
  }
  EXPECT_EQ(coalescing::Order(Pattern::kStrided, 8).element_of(3), 24);
}

TEST(Latency, AChainVisitsEveryLineBeforeItRepeats) {
  for (const unsigned lines : {8, 128, 32768}) {
    unsigned lap = 1;
    for (unsigned line = latency::next_line(0, lines); line != 0 && lap <= lines; ++lap)
      line = latency::next_line(line, lines);
    EXPECT_EQ(lap, lines);
  }
}

constexpr Random<float> kA{.seed = 1, .low = -1, .high = 1};
constexpr Random<float> kB{.seed = 2, .low = -1, .high = 1};

TEST(MatMul, TheCheckSeesOneWrongElementAndTf32) {
  constexpr std::size_t kN = 256;
  const auto product = [](const auto& round) {
    std::vector<float> a(kN * kN);
    std::vector<float> b(kN * kN);
    std::vector<float> c(kN * kN);
    for (std::size_t i = 0; i < a.size(); ++i) {
      a[i] = round(kA(i));
      b[i] = round(kB(i));
    }
    mat_mul::multiply_on_cpu(a.data(), b.data(), c.data(), kN);
    return c;
  };
  std::vector<float> c = product([](float x) { return x; });
  EXPECT_TRUE(mat_mul::is_product(kA, kB, c, kN));
  c[12345] += 0.01F;
  EXPECT_FALSE(mat_mul::is_product(kA, kB, c, kN));
  EXPECT_FALSE(mat_mul::is_product(kA, kB, product([](float x) { return std::round(x * 2048) / 2048; }), kN));
}

using SharedMemoryOnGpu = GpuTest;
constexpr Random<float> kWhole{.high = 100, .whole = true};

template <typename T>
void expect_himeno_field(const himeno::Grid& grid) {
  const himeno::Problem problem{grid, himeno::Start::kRandom};
  for (const auto& make : std::vector<himeno::Maker<T>>{himeno::shared_tile<T>, himeno::four_points<T>,
                                                        himeno::fused<T>, himeno::time_tiled<T>}) {
    EXPECT_EQ(agrees(outcome_of(make(problem), 5), outcome_of(himeno::cpu_serial<T>(problem), 5)).problem(), "");
  }
}

TEST_F(SharedMemoryOnGpu, HimenoTilesAreRight) {
  // The first grid gets the portable kernel, and the second the staged one where the card has it.
  for (const himeno::Grid grid : {himeno::Grid{6, 14, 35}, himeno::Grid{4, 34, 9}}) {
    expect_himeno_field<float>(grid);
    expect_himeno_field<double>(grid);
  }
}

TEST_F(SharedMemoryOnGpu, AsyncHimenoTilesAreRight) {
  const auto async = himeno::async_pass();
  if (!async) GTEST_SKIP() << "needs a card and a build with cp.async";
  const himeno::Problem problem{{6, 27, 35}, himeno::Start::kRandom};
  const auto outcome = outcome_of(himeno::pass_solver(problem, *async), 5);
  EXPECT_EQ(agrees(outcome, outcome_of(himeno::cpu_serial<float>(problem), 5)).problem(), "");
}

TEST_F(SharedMemoryOnGpu, ResidentTilesAreRight) {
  const himeno::Problem problem{{7, 11, 9}, himeno::Start::kRandom};
  EXPECT_EQ(agrees(outcome_of(himeno::resident<float>(problem), 4), outcome_of(himeno::cpu_serial<float>(problem), 4))
                .problem(),
            "");
}

TEST_F(SharedMemoryOnGpu, TransposeTakesAnyShape) {
  using transpose::Method;
  for (const Method method : {Method::kNaive, Method::kSharedTile, Method::kPaddedTile, Method::kCublas}) {
    const RandomBuffer<double> in(70 * 131, {});
    DeviceBuffer<double> out(in.size());
    transpose::transpose(method, in.data(), out.data(), 70, 131, nullptr);
    EXPECT_EQ(matches(out, [&](std::size_t i) { return in[i % 70 * 131 + i / 70]; }).problem(), "");
  }
}

template <typename T>
void expect_product(mat_mul::Method method) {
  const Random<T> a{.seed = 1, .low = -1, .high = 1};
  const Random<T> b{.seed = 2, .low = -1, .high = 1};
  constexpr std::size_t kN = 128;
  const RandomBuffer<T> left(kN * kN, a);
  const RandomBuffer<T> right(kN * kN, b);
  DeviceBuffer<T> c(kN * kN);
  mat_mul::multiply(method, left.data(), right.data(), c.data(), kN, nullptr);
  EXPECT_EQ(mat_mul::is_product(a, b, c.to_host(), kN).problem(), "");
}

TEST_F(SharedMemoryOnGpu, TiledProductsAreRight) {
  for (const auto method : {mat_mul::Method::kSharedTiles, mat_mul::Method::kRegisterTiles}) {
    expect_product<float>(method);
    expect_product<double>(method);
  }
}

TEST_F(SharedMemoryOnGpu, ReductionsTakeAPartBlock) {
  const RandomBuffer<float> in(4 * 1001, kWhole);
  double total = 0;
  for (std::size_t i = 0; i < in.size(); ++i) total += in[i];
  for (const auto method :
       {reduction::Method::kSharedTree, reduction::Method::kWarpShuffle, reduction::Method::kOneLaunch}) {
    for (const int packs : {1, 3}) {
      DeviceBuffer<float> sum(1);
      Workspace workspace;
      for (int run = 0; run < 2; ++run) {
        sum.zero(nullptr);
        reduction::reduce(method, packs, in.view(), sum.data(), workspace, nullptr);
        EXPECT_EQ(sum.to_host()[0], total) << "run " << run;
      }
    }
  }
}

TEST_F(SharedMemoryOnGpu, BlockSumsFollowOneAnother) {
  const DeviceBuffer<float> zeros(std::vector<float>(kBlockThreads, 0));
  for (const auto method : {reduction::Method::kSharedTree, reduction::Method::kWarpShuffle}) {
    DeviceBuffer<float> total(1);
    reduction::reduce_blocks_often(method, zeros.data(), total.view(), nullptr);
    EXPECT_EQ(total.to_host()[0], kBlockThreads * 2016);
  }
}

TEST_F(SharedMemoryOnGpu, DotProductOfOneBlock) {
  const RandomBuffer<float> in(occupancy::kDotLength, kWhole);
  double total = 0;
  for (std::size_t i = 0; i < in.size(); ++i) total += in[i] * in[i];
  DeviceBuffer<float> part(1);
  occupancy::dot_products(in.data(), in.data(), part.view(), 5, 96, nullptr);
  EXPECT_EQ(part.to_host()[0], total);
}

TEST_F(SharedMemoryOnGpu, StridedAccessesKeepTheirValues) {
  const RandomBuffer<float> in(kWarpSize * bank_conflicts::kWidestStride, {});
  DeviceBuffer<unsigned> out(128);
  for (const int stride : {0, 33}) {
    bank_conflicts::load_strided(in.data(), out.view(), stride, nullptr);
    EXPECT_EQ(out.to_host()[37], bank_conflicts::kAccesses * bank_conflicts::bits_of(in[5 * stride]));
  }
  bank_conflicts::store_strided(in.data(), out.view(), 2, nullptr);
  EXPECT_EQ(out.to_host()[37], bank_conflicts::bits_of(in[4]));
}

TEST_F(SharedMemoryOnGpu, TablesAreSummed) {
  const DeviceBuffer<float> twos(std::vector<float>(1024, 2));
  DeviceBuffer<float> out(kBlockThreads);
  constant_broadcast::sum_column(constant_broadcast::Source::kShared, twos.view(), 32, out.view(), nullptr);
  EXPECT_THAT(out.to_host(), testing::Each(2 * constant_broadcast::kPagesRead * constant_broadcast::kRowsPerPage));
  out.zero(nullptr);
  cache_carveout::sum_table<4>(cache_carveout::Prefer::kL1, twos.view(), kKiB, out.view(), nullptr);
  EXPECT_THAT(out.to_host(), testing::Each(2 * cache_carveout::kRowsRead));
  cache_carveout::sum_table<16>(cache_carveout::Prefer::kL1, twos.view(), kKiB, out.view(), nullptr);
  EXPECT_THAT(out.to_host(), testing::Each(8 * cache_carveout::kRowsRead));
}

TEST_F(SharedMemoryOnGpu, AtomicsLoseNothing) {
  DeviceBuffer<int> counters(std::vector<int>(kBlockThreads, 0));
  atomics::contend(atomics::Space::kShared, atomics::Op::kAdd, 4, counters.view(), nullptr);
  EXPECT_EQ(counters.to_host()[3], 64 * 2080);
}

TEST_F(SharedMemoryOnGpu, TheChainIsFollowed) {
  DeviceBuffer<unsigned> memory(latency::kSmallChainBytes / sizeof(unsigned));
  DeviceBuffer<latency::Walk> walk(1);
  latency::build_chain(latency::Path::kShared, memory.view());
  latency::follow_chain(latency::Path::kShared, memory.data(), 0, 8 - latency::kLeadIn % 8 + 1, walk.data(), nullptr);
  EXPECT_EQ(walk.to_host()[0].last_line, latency::next_line(0, 8));
}

}  // namespace
}  // namespace warpmark::test
