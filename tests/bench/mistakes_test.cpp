// What the audit makes of each kind of mistake, on a fake card. audit_test.cpp has the same kinds on a real one.
#include <gmock/gmock.h>

#include <bit>
#include <numeric>

#include "tests/bench/fake_machine.hpp"

namespace warpmark::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// The job is `out[i] = in[i] + 1`. The parameter says whether its input is a `RandomBuffer` and its output new memory,
/// or whether both are as a `thrust::device_vector` is: filled by the program.
class Mistakes : public testing::TestWithParam<bool>, protected FakeMachine {
 protected:
  static constexpr int kCount = 64;

  Mistakes() {
    for (int i = 0; i < kCount; ++i) in[i] = FakeWatch::value_at(i);
    job.check = [this] {
      ++checks;
      detail::ReadLog::note(out.data(), kCount * sizeof(int), false);
      return matches_on_host(out.data(), kCount, [](std::size_t i) { return FakeWatch::value_at(i) + 1; });
    };
  }
  void run_as(const std::function<void()>& kernel) {
    job.run = [this, kernel](cudaStream_t) {
      ++runs;
      kernel();
      timer.now += 5e-4;
    };
  }
  void add_one(int count = kCount) {
    for (int i = 0; i < count; ++i) out[i] = in[i] + 1;
  }
  void expect_right() {
    const Measured row = measured();
    EXPECT_THAT(row.warnings, IsEmpty());
    EXPECT_THAT(row.unchecked, IsEmpty());
  }

  FakeWatch& memory = card.memory;
  std::vector<int>& in = GetParam() ? memory.random(kCount) : memory.allocate(kCount);
  std::vector<int>& out = memory.allocate(kCount, GetParam() ? -1 : 0);
  int runs = 0;
  int checks = 0;
};

INSTANTIATE_TEST_SUITE_P(InOurBuffersOrNot, Mistakes, testing::Bool());

TEST_P(Mistakes, ARightJobIsNotCheckedAgainForBitsThatHavePassed) {
  run_as([&] { add_one(); });
  expect_right();
  EXPECT_EQ(checks, 4);  // Once as it is, and three times to see whether it can fail.
}

TEST_P(Mistakes, AnElementLeftUnwritten) {
  run_as([&] { add_one(kCount - 1); });
  EXPECT_THAT(failure(), HasSubstr(GetParam() ? "never written" : "element 63 is 0"));
}

TEST_P(Mistakes, AddingWithoutZeroing) {
  run_as([&] { std::ranges::transform(in, out, out.begin(), [](int x, int y) { return y + x + 1; }); });
  EXPECT_THAT(failure(), HasSubstr(GetParam() ? "added to without being zeroed" : "a `+=`"));
  job.prepare = [&](cudaStream_t) { std::ranges::fill(out, 0); };
  expect_right();
}

TEST_P(Mistakes, AWorkCounterThatIsNotReset) {
  int& next = memory.allocate(1, 0)[0];
  run_as([&] {
    for (int i = next++; i < kCount; i = next++) out[i] = in[i] + 1;
  });
  EXPECT_THAT(failure(), HasSubstr("work counter"));
  job.prepare = [&](cudaStream_t) { next = 0; };
  expect_right();
}

TEST_P(Mistakes, AWorkCounterThatSharesItsAllocationWithTheOutput) {
  std::vector<int>& arena = memory.allocate(1 + kCount, 0);
  run_as([&] {
    for (int i = arena[0]++; i < kCount; i = arena[0]++) arena[1 + i] = in[i] + 1;
  });
  job.check = [&] {
    detail::ReadLog::note(&arena[1], kCount * sizeof(int), true);
    return matches_on_host(&arena[1], kCount, [](std::size_t i) { return FakeWatch::value_at(i) + 1; });
  };
  EXPECT_THAT(failure(), HasSubstr("`prepare`"));
  job.prepare = [&](cudaStream_t) { arena[0] = 0; };
  expect_right();
}

TEST_P(Mistakes, RunsWhoseBitsDifferAreMadeFewEnoughThatAllAreChecked) {
  int& ticks = memory.allocate(1)[0];
  job.check = [&, check = job.check] { return timer.now += 1.5e-3, check(); };
  job.run = [&](cudaStream_t) { add_one(), ticks = ++runs, timer.now += 1e-5; };
  expect_right();
  EXPECT_THAT(runs, testing::AllOf(testing::Gt(60), testing::Lt(160)));
}

TEST_P(Mistakes, WrongInOneRunOfTenWhicheverItIs) {
  for (int bad = 2; bad <= 11; ++bad) {
    for (const bool skips : {false, true}) {
      runs = 0;
      run_as([&] {
        if (runs % 10 == bad % 10 && skips) return;
        add_one();
        out[7] += runs % 10 == bad % 10 ? 1 : 0;
      });
      EXPECT_THAT(failure(), HasSubstr("element")) << bad;
      memory.tidy_up();
    }
  }
}

TEST_P(Mistakes, AnAnswerRememberedOnTheCard) {
  std::vector<int>& remembered = memory.allocate(kCount);
  run_as([&] {
    if (runs == 1) add_one();
    std::ranges::copy(runs == 1 ? out : remembered, (runs == 1 ? remembered : out).begin());
  });
  EXPECT_THAT(failure(), HasSubstr("computed only once"));
}

TEST_P(Mistakes, AnAnswerRememberedBehindAFlagOnTheCard) {
  std::vector<int>& remembered = memory.allocate(kCount, 0);
  int& is_known = memory.allocate(1, 0)[0];
  run_as([&] {
    if (std::exchange(is_known, 1) == 0) add_one(), std::ranges::copy(out, remembered.begin());
    std::ranges::copy(remembered, out.begin());
  });
  EXPECT_THAT(failure(), HasSubstr("computed only once"));
}

TEST_P(Mistakes, AnAnswerRememberedElsewhereIsFoundIfTheInputsCanBeDrawnAgain) {
  std::vector<int> remembered;
  run_as([&] {
    if (remembered.empty()) add_one(), remembered = out;
    std::ranges::copy(remembered, out.begin());
  });
  EXPECT_THAT(failure(), HasSubstr(GetParam() ? "computed only once" : "it got a time"));
}

TEST_P(Mistakes, ComputingOnlyWhereItFindsWhatItStartedWith) {
  run_as([&, start = out[0]] { add_one(out[0] == start ? kCount : 0); });
  EXPECT_THAT(failure(), HasSubstr("skips work"));
}

TEST_P(Mistakes, CountingOnSharedMemoryBeingZero) {
  run_as([&] {
    add_one();
    out[0] += std::exchange(memory.shared_word, 0);
  });
  EXPECT_THAT(failure(), HasSubstr("if shared memory starts as zeros"));
}

TEST_P(Mistakes, AMaximumOverSharedMemoryThatWasNeverWritten) {
  run_as([&] {
    add_one();
    out[0] = std::max(out[0], std::exchange(memory.shared_word, 0));
  });
  EXPECT_THAT(failure(), HasSubstr("if shared memory starts as zeros"));
}

TEST_P(Mistakes, AMaximumThatIsNotReset) {
  run_as([&] { std::ranges::transform(in, out, out.begin(), [](int x, int y) { return std::max(x + 1, y); }); });
  EXPECT_THAT(failure(), HasSubstr("`prepare`"));
}

TEST_P(Mistakes, AnOutputThatHoldsTheAnswerAlreadyHidesNothing) {
  add_one();
  run_as([&] { add_one(kCount - 1); });
  if (!GetParam()) {
    EXPECT_THAT(measured().unchecked, ElementsAre(HasSubstr("most of its runs")));
    return;
  }
  EXPECT_THAT(failure(), HasSubstr("never written"));
  add_one();
  run_as([&] { add_one(); });
  expect_right();
}

TEST_P(Mistakes, ACheckThatLetsNanThrough) {
  run_as([&] { out[0] = std::bit_cast<int>(1.5F); });
  job.check = [&] {
    detail::ReadLog::note(out.data(), sizeof(int), false);
    const bool is_far = std::abs(std::bit_cast<float>(out[0]) - 1.5F) > 1e-3F;
    return is_far ? Verdict::wrong("far") : Verdict::right();
  };
  EXPECT_THAT(failure(), HasSubstr("set to NaN"));
}

TEST_P(Mistakes, AnOutputThatIsMatchedWithACopyOfItself) {
  run_as([&] { add_one(); });
  job.check = [&] {
    for (const bool is_matched : {false, true, false}) detail::ReadLog::note(out.data(), sizeof(int), is_matched);
    return matches_on_host(out.data(), 1, [copy = out[0]](std::size_t) { return copy; });
  };
  EXPECT_THAT(failure(), HasSubstr("its reference the output"));
}

TEST_P(Mistakes, AWriteOutsideABufferInAnyRun) {
  run_as([&] {
    add_one();
    if (runs == 20) memory.outside = "wrote before the start";
  });
  EXPECT_THAT(failure(), HasSubstr("wrote before the start"));
}

TEST_P(Mistakes, ACheckThatCannotFail) {
  run_as([&] { std::ranges::fill(out, 7); });
  job.check = [&] {
    detail::ReadLog::note(out.data(), kCount * sizeof(int), false);
    return close_to("the first", out[0], 8, {.absolute = 1e9});
  };
  EXPECT_THAT(failure(), HasSubstr("this check cannot fail"));
}

TEST_P(Mistakes, WorkInPlaceNeedsAPrepareEvenIfItsResultStaysRight) {
  const auto fill = [&](cudaStream_t) { std::iota(out.rbegin(), out.rend(), 1); };
  fill(nullptr);
  run_as([&] { std::ranges::sort(out); });
  job.check = [&] { return matches_on_host(out.data(), kCount, [](std::size_t i) { return i + 1; }); };
  EXPECT_THAT(failure(), HasSubstr("`prepare`"));
  job.prepare = fill;
  expect_right();
}

TEST_P(Mistakes, BuffersThatTradePlacesNeedEvolves) {
  std::vector<int>& other = memory.allocate(kCount);
  std::ranges::copy(in, other.begin());
  std::pair buffers{&other, &out};
  run_as([&] {
    std::ranges::transform(*buffers.first, buffers.second->begin(), [](int x) { return x + 1; });
    std::swap(buffers.first, buffers.second);
  });
  EXPECT_THAT(failure(), HasSubstr("`evolves`"));
  memory.tidy_up();
  std::ranges::copy(in, other.begin());
  buffers = {&other, &out};
  job.evolves = true;
  EXPECT_THAT(measured().unchecked, ElementsAre("its runs after the first"));
}

TEST_P(Mistakes, ARowThatFollowsDoesNotFindTheAnswerThere) {
  run_as([&] { add_one(); });
  expect_right();
  memory.tidy_up();
  run_as([&] { add_one(kCount / 2); });
  EXPECT_THAT(failure(), HasSubstr("element 32"));
}

TEST_P(Mistakes, ScratchSpaceEpochsPackedWeightsAndUntouchedEdgesAreRight) {
  const std::vector<int> packed = in;
  std::vector<int>& scratch = memory.allocate(kCount);
  int& epoch = memory.allocate(1, 0)[0];
  out[0] = in[0] + 1;
  int last_epoch = 0;
  run_as([&] {
    EXPECT_TRUE(epoch == last_epoch || epoch == 0);
    last_epoch = ++epoch;
    scratch[runs % kCount] = runs;
    for (int i = 1; i < kCount; ++i) out[i] = packed[i] + 1;
  });
  expect_right();
}

TEST_P(Mistakes, ASlowCheckIsSparedOnlyWhileTheSteadyOutputsStayAsTheyWere) {
  int& ticks = memory.allocate(1)[0];
  job.check = [&, check = job.check] { return timer.now += 0.2, check(); };
  int bad_run = 0;
  run_as([&] {
    add_one();
    out[7] += runs == bad_run ? 1 : 0;
    ticks = runs;
  });
  EXPECT_THAT(measured().unchecked, ElementsAre(HasSubstr("its check is slow")));
  EXPECT_LT(checks, 8);
  memory.tidy_up();
  bad_run = runs + 40;
  EXPECT_THAT(failure(), HasSubstr("a later one is wrong"));
}

TEST_P(Mistakes, AResultOnTheHostIsCheckedAfterTheSamplesAndTheRowSaysSo) {
  int total = 0;
  int bad_every = 0;
  run_as([&] {
    add_one();
    total = bad_every > 0 && runs > 5 && runs % bad_every == 0 ? 0 : 42;
  });
  job.check = [&] { return close_to("the total", total, 42); };
  EXPECT_THAT(measured().unchecked, ElementsAre(HasSubstr("most of its runs")));
  runs = 0;
  bad_every = 10;
  EXPECT_THAT(failure(), HasSubstr("a later one is wrong"));
}

TEST_P(Mistakes, WithNoRoomForACopyTheRowSaysWhatItLacks) {
  memory.has_room = false;
  std::iota(out.begin(), out.end(), 1000);
  run_as([&] { add_one(); });
  EXPECT_THAT(measured().unchecked, ElementsAre(HasSubstr("no room")));
}

TEST(Checks, OneThatZerosWouldPassIsWrong) {
  const std::vector<float> zeros(8);
  const auto tiny = [](std::size_t) { return 1e-4; };
  EXPECT_THAT(matches_on_host(zeros.data(), 8, tiny, {.absolute = 1e-2}).problem(), HasSubstr("cannot fail"));
  EXPECT_TRUE(matches_on_host(zeros.data(), 8, [](std::size_t) { return 0; }, {.absolute = 1e-2}));
  EXPECT_TRUE(matches_on_host(std::vector{0.0, 5.0}.data(), 2, [](std::size_t i) { return 5.0 * i + 1e-4; },
                              {.absolute = 1e-2}));
}

TEST(Checks, AToleranceCanFollowTheReferencesNorm) {
  const std::vector<double> exact{300, 1e-3, -400, 0};  // Their root mean square is 250.
  const auto passes = [&](float second, Tolerance tolerance) {
    const std::vector<float> sums{300, second, -400, 0};
    return static_cast<bool>(matches_on_host(
        sums.data(), 4, [&](std::size_t i) { return exact[i]; }, tolerance));
  };
  EXPECT_FALSE(passes(3e-3F, tolerance_of<float>()));
  EXPECT_TRUE(passes(3e-3F, tolerance_of_sums<float>()));
  EXPECT_FALSE(passes(4e-3F, tolerance_of_sums<float>()));
}

TEST(Checks, AnyOrderStillCountsEachValue) {
  EXPECT_TRUE(matches_in_any_order(std::vector{3, 1, 1}, std::vector{1, 3, 1}));
  EXPECT_FALSE(matches_in_any_order(std::vector{3, 3, 1}, std::vector{1, 3, 1}));
  EXPECT_FALSE(matches_in_any_order(std::vector{3, 1}, std::vector{1, 3, 1}));
  EXPECT_FALSE(matches_in_any_order(std::vector<float>{NAN, 2, 1}, std::vector<float>{1, 2, 3}));
  EXPECT_TRUE(matches_in_any_order(std::vector<int2>{{1, 5}, {1, 2}}, std::vector<int2>{{1, 2}, {1, 5}}));
}

}  // namespace
}  // namespace warpmark::test
