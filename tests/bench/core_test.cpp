// The core, on a fake machine.
#include <gmock/gmock.h>

#include "bench/harness/measure/derive.hpp"
#include "tests/bench/fake_machine.hpp"

namespace warpmark {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Core : public testing::Test, protected test::FakeMachine {
 protected:
  /// Four operations of 0.5 ms, each of which moves 500 MB.
  Core() {
    job = {.work = Work::moving(5e8),
           .bound = Bound::kDramCopy,
           .operations = 4,
           .run = [this](cudaStream_t) { ++runs, timer.now += 2e-3; },
           .check = [this] { return ++checks, Verdict::right(); }};
  }

  int runs = 0;
  int checks = 0;
};

TEST_F(Core, ARowHasTheFiguresOfOneOperation) {
  const Row row = measured().row;
  EXPECT_NEAR(row.centre("real_time").value(), 5e-4, 1e-12);
  EXPECT_NEAR(row.centre("bytes_per_second").value(), 1e12, 1e3);
  EXPECT_NEAR(row.centre("samples").value(), 25, 1);
  EXPECT_EQ(row.centre("sm_clock_mhz"), 1000);
  EXPECT_EQ(row.clock + " " + row.depends_on + " " + row.bound, "gated_events device dram_copy");
  EXPECT_EQ(derive_share(job.bound, 2, {{"bytes_per_second", 1e12}}, card).figures.at("pct_of_bound"), 25);
}

TEST_F(Core, TheNoiseIsAtLeastOneTickOfTheEvents) {
  EXPECT_NEAR(measured().row.centre("noise_pct").value(), 0, 1e-6);
  card.tick = smallest_step({4.096e-6, 3.072e-6, 3.0720001e-6, 8.192e-6});
  EXPECT_NEAR(measured().row.centre("noise_pct").value(), 100 * 1.024e-6 / 2e-3, 1e-6);
}

TEST_F(Core, AWrongJobIsNeverSampled) {
  job.check = [] { return Verdict::wrong("41"); };
  EXPECT_THAT(failure(), HasSubstr("41"));
  EXPECT_EQ(runs, 1);
}

TEST_F(Core, OnlyTheFirstRepetitionIsPlannedAndCountedAndOfAJobThatEvolvesChecked) {
  job.evolves = true;
  const Measured first = measured({.hardware_counters = true});
  timer.flushes = 0;
  const Measured second = measured({.hardware_counters = true}, {.plan = first.plan});
  EXPECT_EQ(checks, 1);
  EXPECT_EQ(timer.flushes, first.plan.samples);
  EXPECT_EQ(first.row.centre("busiest_unit_pct"), 90);
  EXPECT_EQ(second.row.centre("dram_bytes"), std::nullopt);
}

TEST_F(Core, TheCallerCanAskForMoreOperationsOrForJustSoMany) {
  EXPECT_EQ(measured({}, {.least_operations = 401}).row.centre("samples"), 101);
  EXPECT_EQ(measured({}, {.least_operations = 8, .is_counted = true}).row.centre("samples"), 2);
}

TEST_F(Core, ABatchIsTimedWarmAndGivesTheTimeOfOneRun) {
  const Row row = measured({.batch = 10}).row;
  EXPECT_NEAR(row.centre("real_time").value(), 5e-4, 1e-12);
  EXPECT_EQ(row.label, "10 runs back to back");
  EXPECT_EQ(timer.flushes, 0);
}

TEST_F(Core, SustainedKeepsAHotCardBusyAndABurstRestsIt) {
  card.is_hot = true;
  EXPECT_THAT(measured({.mode = Mode::kSustained, .sustained_seconds = 4}).warnings,
              ElementsAre(HasSubstr("no joules")));
  EXPECT_NEAR(timer.now, 4, 0.1);
  EXPECT_EQ(std::exchange(card.steps, ""), "undisturbed ");
  EXPECT_THAT(measured().warnings, ElementsAre("throttled"));
  EXPECT_EQ(card.steps, "rest ");
}

TEST_F(Core, ASustainedSampleIsLongThoughEachRunWaitsForItsTurnOnTheCard) {
  timer.wait_for_turn = 15e-3;
  job.run = [this](cudaStream_t) { timer.now += 1.9e-3; };
  EXPECT_EQ(measured({.mode = Mode::kSustained, .sustained_seconds = 4}).row.label, "10 runs back to back");
}

TEST_F(Core, AProfilerSeesOneRunWithNoFlush) {
  EXPECT_EQ(measured({.mode = Mode::kProfile}).row.clock, "events");
  EXPECT_EQ(card.steps, "rest undisturbed on off ");
  EXPECT_EQ(timer.flushes, 0);
}

TEST_F(Core, WhatDisturbsARowIsSaid) {
  EXPECT_THAT(measured().warnings, IsEmpty());
  job.work = Work::moving(5e9);
  timer.blocking_times_out = true;
  const Measured disturbed = measured();
  EXPECT_THAT(disturbed.warnings, ElementsAre(HasSubstr("faster than the DRAM's 3000 GB/s")));
  EXPECT_THAT(disturbed.row.label, HasSubstr("no blocking kernel"));
  EXPECT_EQ(disturbed.row.depends_on, "launches");
  job.reuses_on_chip = true;
  EXPECT_THAT(measured().warnings, IsEmpty());
}

TEST_F(Core, ARateFarAboveACeilingOfArithmeticIsDoubted) {
  EXPECT_THAT(derive_share(Bound::kFmaFloat, 1, {{"flops_per_second", 2.08e12}}, card).warnings, IsEmpty());
  EXPECT_THAT(derive_share(Bound::kFmaFloat, 1, {{"flops_per_second", 3.58e12}}, card).warnings,
              ElementsAre(HasSubstr("far above")));
}

TEST_F(Core, ARowThatCannotBeBatchedSaysWhy) {
  job.prepare = [](cudaStream_t) {};
  EXPECT_EQ(measured({.batch = 10}).row.label, "not batched, as it has a `prepare`");
  EXPECT_EQ(measured().row.label, "");
}

}  // namespace
}  // namespace warpmark
