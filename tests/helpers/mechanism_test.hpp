#pragma once

#include <gmock/gmock.h>

#include <string>

#include "tests/helpers/bench_run.hpp"
#include "tests/helpers/gpu_test.hpp"

namespace warpmark::test {

/// Shows by hardware counters, never by time, that a family's rows do what its name says.
class MechanismTest : public GpuTest {
 protected:
  /// Runs the rows of `family`, as in `Pitch<float>`, that match `rows`. False if the test was skipped or has failed.
  bool count(const std::string& family, const std::string& rows, const std::string& more_metrics = "") {
    family_ = family;
    run_ = run_bench("bench", {"--hardware_counters" + (more_metrics.empty() ? "" : "=" + more_metrics),
                               "--benchmark_filter=^" + family + "/(" + rows + ")/manual_time"});
    EXPECT_EQ(run_.exit_code, 0) << run_.out << run_.err;
    for (const char* excuse :
         {"for administrators", "another profiler", "has no CUPTI", "CUPTI 12.6 or later was not"}) {
      if (occurrences(run_.err, excuse) > 0) [&] { GTEST_SKIP() << run_.err; }();
    }
    EXPECT_TRUE(IsSkipped() || occurrences(run_.err, "no hardware counters") == 0) << run_.err;
    return !IsSkipped() && !HasFailure();
  }

  [[nodiscard]] double of(const std::string& row, const std::string& counter) const {
    return run_.value(family_ + "/" + row, counter);
  }
  [[nodiscard]] std::string field_of(const std::string& row, const std::string& field) const {
    return run_.row(family_ + "/" + row).at(field);
  }
  [[nodiscard]] std::string limiter_of(const std::string& row) const { return field_of(row, "limiter"); }

 private:
  std::string family_;
  BenchRun run_;
};

}  // namespace warpmark::test
