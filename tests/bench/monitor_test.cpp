#include "bench/harness/device/monitor.hpp"

#include <gmock/gmock.h>

#include <cstdlib>

#include "tests/helpers/process.hpp"

namespace warpmark {
namespace {

std::string cause_for(const Monitor& monitor, const char* reasons) {
  setenv("FAKE_THROTTLE_REASONS", reasons, 1);
  return monitor.throttle_cause();
}

TEST(Monitor, OldAndNewDriversGiveTheSameAnswers) {
  for (const char* driver : {"libfake_nvml_old.so", "libfake_nvml_new.so"}) {
    const Monitor monitor("0000:01:00.0", test::program(driver));
    ASSERT_TRUE(monitor) << driver;
    EXPECT_EQ(monitor.readings().at("temperature_c"), 41) << driver;
    EXPECT_EQ(monitor.joules(), 1.5);
    EXPECT_EQ(monitor.compute_processes(), 1);
    EXPECT_EQ(monitor.graphics_processes(), 2);
    EXPECT_EQ(cause_for(monitor, "0x1"), "") << "it is only idle";
    EXPECT_EQ(cause_for(monitor, "0x4"), "its power limit") << driver;
    EXPECT_EQ(cause_for(monitor, "0x48"), "heat");
  }
}

TEST(Monitor, WithoutNvmlEveryAnswerIsEmpty) {
  const Monitor monitor("0000:01:00.0", "libno-such-nvml.so");
  EXPECT_FALSE(monitor);
  EXPECT_THAT(monitor.readings(), testing::IsEmpty());
  EXPECT_EQ(monitor.joules(), std::nullopt);
  EXPECT_EQ(monitor.condition().memory_errors, std::nullopt);
  EXPECT_EQ(monitor.throttle_cause(), "");
}

}  // namespace
}  // namespace warpmark
