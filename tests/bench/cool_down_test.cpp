#include "bench/harness/measure/cool_down.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace warpmark {
namespace {

/// A card on a clock that only sleeping moves.
struct CoolDownTest : testing::Test {
  double now = 0;
  double throttled_until = 0;
  CoolDown cool_down{[this] { return now < throttled_until; }, [this](double seconds) { now += seconds; }};
};

TEST_F(CoolDownTest, ARowWaitsOnlyAsLongAsTheLastOnesThrottlingLasts) {
  cool_down.wait();
  EXPECT_EQ(now, 0);
  throttled_until = 0.5;
  cool_down.wait();
  EXPECT_NEAR(now, 0.51, 0.011);
}

TEST_F(CoolDownTest, ACardThatIsAlwaysThrottledIsWaitedForOnce) {
  throttled_until = 1e9;
  for (int row = 0; row < 10; ++row) cool_down.wait();
  EXPECT_NEAR(now, 2, 0.03);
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
