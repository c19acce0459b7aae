#include "bench/harness/measure/cool_down.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace warpmark {
namespace {

/// A card in a time that only sleeping moves. It has been seen at its full clock.
struct CoolDownTest : testing::Test {
  void SetUp() override { cool_down.wait(); }

  double now = 0;
  double throttled_until = 0;
  CoolDown cool_down{[this] { return now < throttled_until ? 1700 : 1980; },
                     [this](double seconds) { now += seconds; }};
};

TEST_F(CoolDownTest, ARowWaitsOnlyAsLongAsTheLastOnesThrottlingLasts) {
  EXPECT_EQ(now, 0);
  throttled_until = 0.6;
  cool_down.wait();
  EXPECT_EQ(now, 0.75);
}

TEST_F(CoolDownTest, TheRowThatThrottlesIsBlamedAndTheNextStartsRested) {
  EXPECT_FALSE(cool_down.is_throttled(false));
  throttled_until = 1;
  EXPECT_TRUE(cool_down.is_throttled(false));
  throttled_until = 0;
  cool_down.wait();
  EXPECT_EQ(now, 0.25);
  EXPECT_FALSE(cool_down.is_throttled(true)) << "NVML's cause is left over from the last row";
}

TEST_F(CoolDownTest, ACardThatIsAlwaysThrottledIsWaitedForOnceAndWarnedOfIfThereIsACause) {
  throttled_until = 1e9;
  for (int row = 0; row < 10; ++row) cool_down.wait();
  EXPECT_EQ(now, 2);
  EXPECT_FALSE(cool_down.is_throttled(false));
  EXPECT_TRUE(cool_down.is_throttled(true));
}

TEST_F(CoolDownTest, ACeilingDoesNotDependOnWhatRanBefore) {
  EXPECT_EQ(cool_down.best_rate([] { return 66.0; }), 66);
  EXPECT_LT(now, 0.3);
  now = 0;
  throttled_until = 0.4;
  EXPECT_EQ(cool_down.best_rate([&] { return std::min(66.0, 54 + 10 * now); }), 66);
}

}  // namespace
}  // namespace warpmark
