// Every element type as a fixture's type, in random inputs and in checks.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <gmock/gmock.h>

#include <limits>

#include <warpmark/warpmark.hpp>

#include "tests/helpers/gpu_test.hpp"

namespace warpmark {
namespace {

using testing::HasSubstr;
using AllTypes = testing::Types<std::int8_t, std::uint16_t, unsigned, std::int64_t, unsigned long long, float, double,
                                __half, __nv_bfloat16, __nv_fp8_e4m3, __nv_fp8_e5m2, float3, uchar4, __nv_bfloat162>;

template <typename T>
class Types : public testing::Test {};
TYPED_TEST_SUITE(Types, AllTypes, );

TYPED_TEST(Types, OneWrongElementFailsACheckWithTheTypesOwnTolerance) {
  const Random<TypeParam> random;
  std::vector<TypeParam> values(100);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = random(i);
  EXPECT_EQ(matches_on_host(values.data(), values.size(), random).problem(), "");
  values[42] = Random<TypeParam>{.low = 110, .high = 120}(0);
  EXPECT_THAT(matches_on_host(values.data(), values.size(), random, tolerance_of<TypeParam>()).problem(),
              testing::AllOf(HasSubstr("element 42 is"), HasSubstr("1 of 100")));
}

template <typename T>
class TypesOnGpu : public test::GpuTest {};
TYPED_TEST_SUITE(TypesOnGpu, AllTypes, );

TYPED_TEST(TypesOnGpu, TheCardAndTheHostDrawTheSameValues) {
  for (const auto shape : {RandomDistribution::kUniform, RandomDistribution::kNormal, RandomDistribution::kSkewed}) {
    const Random<TypeParam> random{.distribution = shape};
    const RandomBuffer<TypeParam> drawn(1001, random);
    EXPECT_EQ(matches(drawn.view(), drawn).problem(), "");
  }
}

TYPED_TEST(TypesOnGpu, AnotherBufferOrAVectorCanBeTheReference) {
  std::vector<TypeParam> values(1001, Random<TypeParam>{}(0));
  const DeviceBuffer<TypeParam> expected(values);
  EXPECT_EQ(matches(DeviceBuffer<TypeParam>(values), expected).problem(), "");
  values.back() = Random<TypeParam>{.low = 110, .high = 120}(0);
  const DeviceBuffer<TypeParam> actual(values);
  EXPECT_THAT(matches(actual, expected).problem(), HasSubstr("element 1000 is"));
  EXPECT_EQ(matches(actual, values).problem(), "");
  EXPECT_THAT(matches(actual, actual).problem(), HasSubstr("its own reference"));
  EXPECT_THAT(matches(actual, std::vector<TypeParam>(7)).problem(), HasSubstr("and its reference 7"));
}

TEST(TypeNames, AreThoseOfRelease1AndTheUsualOnes) {
  const std::vector<std::string> names{kTypeName<int>,           kTypeName<unsigned char>, kTypeName<float2>,
                                       kTypeName<float4>,        kTypeName<std::int64_t>,  kTypeName<__half2>,
                                       kTypeName<__nv_bfloat16>, kTypeName<__nv_fp8_e5m2>, kTypeName<uchar4>};
  EXPECT_THAT(
      names, testing::ElementsAre("int", "uint8", "float2", "float4", "int64", "half2", "bf16", "fp8_e5m2", "uint8x4"));
}

TEST(Tolerances, AllowOneRoundingOfANarrowTypeAndNotTwoSteps) {
  const __nv_bfloat16 third(1.0F / 3);
  const auto passes = [&](double expected) {
    return bool(matches_on_host(
        &third, 1, [&](std::size_t) { return expected; }, tolerance_of<__nv_bfloat16>()));
  };
  EXPECT_TRUE(passes(1.0 / 3));
  EXPECT_FALSE(passes(1.0 / 3 - 0x1p-8));
}

TEST(Distributions, HaveTheShapesThatTheyPromise) {
  constexpr int kDraws = 100'000;
  const Random<float> normal{.low = -6, .high = 6, .distribution = RandomDistribution::kNormal};
  const Random<int> skewed{.low = 0, .high = 256, .distribution = RandomDistribution::kSkewed};
  double sum = 0;
  double within_one_sigma = 0;
  double lowest = 0;
  for (int i = 0; i < kDraws; ++i) {
    sum += normal(i);
    within_one_sigma += std::abs(normal(i)) < 1 ? 1 : 0;
    lowest += skewed(i) < 16 ? 1 : 0;
  }
  EXPECT_NEAR(sum / kDraws, 0, 0.01);
  EXPECT_NEAR(within_one_sigma / kDraws, 0.683, 0.01);
  EXPECT_NEAR(lowest / kDraws, 0.5, 0.01);
}

TEST(Distributions, FillAll64BitsOfAWideRange) {
  const Random<std::uint64_t> wide{.low = 0, .high = std::numeric_limits<std::uint64_t>::max()};
  for (const unsigned bit : {0U, 31U, 63U}) {
    int ones = 0;
    for (int i = 0; i < 1000; ++i) ones += static_cast<int>(wide(i) >> bit & 1U);
    EXPECT_NEAR(ones, 500, 60) << bit;
  }
}

}  // namespace
}  // namespace warpmark
