// What the suite would do on cards that are not at hand.
#include "tests/helpers/cards.hpp"

#include <gmock/gmock.h>

#include <limits>

namespace warpmark::test {
namespace {

TEST(Cards, TheNominalDramRateIsTheDataSheets) {
  const std::map<std::string, double> gigabytes_per_second{
      {"T4", 320},    {"V100", 900},  {"A100", 1555},     {"RTX 3060", 360}, {"RTX 4090", 1008}, {"L4", 300},
      {"H100", 3350}, {"B200", 7700}, {"RTX 5090", 1792}, {"Orin", 0},       {"GB10", 0}};
  for (const auto& [name, card] : kCards)
    EXPECT_NEAR(card.nominal_dram_rate() * 1e-9, gigabytes_per_second.at(name), gigabytes_per_second.at(name) / 200)
        << name;
}

TEST(Cards, AnIntegratedGpuCanHaveWhatTheHostCan) {
  EXPECT_EQ(usable_device_bytes(false, 4e9, 100e9), 4e9);
  EXPECT_EQ(usable_device_bytes(true, 4e9, 100e9), 100e9);  // The rest was cached files.
  EXPECT_EQ(usable_device_bytes(true, 100e9, 8e9), 8e9);    // A job's limit.
  EXPECT_EQ(usable_device_bytes(true, 4e9, std::numeric_limits<double>::infinity()), 4e9);
}

}  // namespace
}  // namespace warpmark::test
