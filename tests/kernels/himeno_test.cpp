#include <gmock/gmock.h>

#include <warpmark/detail/device_code.hpp>

#include "kernels/himeno/checks.hpp"
#include "kernels/himeno/passes.hpp"
#include "kernels/himeno/ports.hpp"
#include "tests/helpers/gpu_test.hpp"

namespace warpmark::himeno {
namespace {

template <typename T>
void expect_reference_field(const Maker<T>& make) {
  // The last has more tiles than an H100 takes at once.
  for (const Grid grid :
       {Grid{3, 3, 3}, Grid{5, 7, 9}, Grid{33, 17, 130}, Grid{4, 70, 5}, Grid{70, 45, 64}, Grid{4, 330, 430}}) {
    for (const int sweeps : {1, 2, 4, 5, 13}) {
      const Problem problem{grid, Start::kRandom};
      EXPECT_EQ(agrees(outcome_of(make(problem), sweeps), outcome_of(cpu_serial<T>(problem), sweeps)).problem(), "")
          << grid.ni << "x" << grid.nj << "x" << grid.nk << ", " << sweeps << " sweeps of " << sizeof(T) << " bytes";
    }
  }
}

template <typename T>
void expect_known_gosa(const Maker<T>& make) {
  for (const StandardSize& size : {kStandardSizes[0], kStandardSizes[1]}) {
    const auto verdict = matches_known_gosa<T>(size.grid, outcome_of(make({size.grid}), 10).gosa);
    EXPECT_EQ(verdict.value().problem(), "") << size.name;
  }
}

void expect_right(const Maker<float>& in_float, const Maker<double>& in_double) {
  expect_reference_field(in_float);
  expect_reference_field(in_double);
  expect_known_gosa(in_float);
  expect_known_gosa(in_double);
}

void expect_right_if_built(const Maker<float>& in_float, const Maker<double>& in_double) {
  try {
    expect_right(in_float, in_double);
  } catch (const CannotRun& why) {
    GTEST_SKIP() << why.what();
  }
}

// The standard start has no b terms, so the known gosa cannot vouch for them. This is the definition, term by term.
TEST(HimenoReference, FollowsTheDefinitionAtOnePoint) {
  const Problem problem{{3, 3, 3}, Start::kRandom};
  const auto p = [&](int di, int dj, int dk) { return problem.pressure<double>(1 + di, 1 + dj, 1 + dk); };
  const auto c = [&](int which) { return problem.coefficient<double>(which, 1, 1, 1); };
  double s = c(kWrk1) + c(kA0) * p(1, 0, 0) + c(kA1) * p(0, 1, 0) + c(kA2) * p(0, 0, 1) + c(kC0) * p(-1, 0, 0) +
             c(kC1) * p(0, -1, 0) + c(kC2) * p(0, 0, -1);
  for (const int u : {-1, 1}) {
    for (const int v : {-1, 1}) s += u * v * (c(kB0) * p(u, v, 0) + c(kB1) * p(0, u, v) + c(kB2) * p(u, 0, v));
  }
  const double r = (s * c(kA3) - p(0, 0, 0)) * c(kBnd);
  ASSERT_NE(r, 0);

  const Outcome<double> outcome = outcome_of(cpu_serial<double>(problem), 1);
  EXPECT_NEAR(outcome.pressure[13], p(0, 0, 0) + 0.8 * r, 1e-15);
  EXPECT_NEAR(outcome.gosa[0], r * r, 1e-15);
  EXPECT_EQ(outcome.pressure[12], p(0, 0, -1));
}

TEST(HimenoReference, HasTheKnownGosa) {
  expect_known_gosa<float>(cpu_serial<float>);
  expect_known_gosa<double>(cpu_serial<double>);
}

TEST(HimenoChecks, CatchOnePointAndOneGosa) {
  const Outcome<float> right = outcome_of(cpu_serial<float>({{5, 7, 9}, Start::kRandom}), 3);
  Outcome<float> wrong = right;
  wrong.pressure[100] += 3e-5F;
  EXPECT_THAT(agrees(wrong, right).problem(), testing::HasSubstr("element 100"));
  wrong = right;
  wrong.gosa[1] *= 1.0001;
  EXPECT_THAT(agrees(wrong, right).problem(), testing::HasSubstr("sweep 2"));
  EXPECT_FALSE(matches_known_gosa<float>(kStandardSizes[0].grid, {6.713857e-03 * 1.006}).value());
}

TEST(HimenoChecks, CatchOneResidualAndOneWriteToTheBoundary) {
  const Problem problem{{5, 7, 9}, Start::kRandom};
  const Layout layout = Layout::of<double>(problem.grid);
  const std::vector<double> after = outcome_of(cpu_serial<double>(problem), 1).pressure;
  std::vector<double> residuals(layout.pressure_size());
  for (int n = 0; n < problem.grid.points(); ++n) {
    const int i = n / 63;
    const int j = n / 9 % 7;
    residuals[layout.at(i, j, n % 9)] = (after[n] - problem.pressure<double>(i, j, n % 9)) / kOmega<double>;
  }
  const std::vector<double> expected = first_residuals<double>(problem.grid);
  EXPECT_EQ(same_field(residuals, expected).problem(), "");
  for (const std::int64_t at : {layout.at(2, 3, 4), layout.at(0, 3, 4)}) {
    std::vector<double> wrong = residuals;
    wrong[at] += 1e-9;
    EXPECT_THAT(same_field(wrong, expected).problem(), testing::HasSubstr(concat("element ", at)));
  }
}

TEST(HimenoChecks, RoundingAfterConvergenceIsNoError) {
  EXPECT_TRUE(agrees<float>({{1}, {2.5e-16}}, {{1}, {0}}));
  EXPECT_FALSE(agrees<float>({{1}, {1e-10}}, {{1}, {0}}));
}

TEST(HimenoOnCpu, CpuParallelIsRight) { expect_right(cpu_parallel<float>, cpu_parallel<double>); }
TEST(HimenoOnCpu, FortranIsRight) { expect_right_if_built(fortran_cpu<float>, fortran_cpu<double>); }
TEST(HimenoOnCpu, TheLoopsThatOpenMpOffloadsAreRight) {
  expect_right_if_built(open_mp_offload_to_host<float>, open_mp_offload_to_host<double>);
}

using HimenoOnGpu = test::GpuTest;

TEST_F(HimenoOnGpu, CublasIsRight) { expect_right(cublas<float>, cublas<double>); }
TEST_F(HimenoOnGpu, SharedTileIsRight) { expect_right(shared_tile<float>, shared_tile<double>); }
TEST_F(HimenoOnGpu, PackedIsRight) { expect_right(packed<float>, packed<double>); }
TEST_F(HimenoOnGpu, FourPointsIsRight) { expect_right(four_points<float>, four_points<double>); }
TEST_F(HimenoOnGpu, FourPointsPackedIsRight) { expect_right(four_points_packed<float>, four_points_packed<double>); }
TEST_F(HimenoOnGpu, TextureIsRight) { expect_right(texture<float>, texture<double>); }
TEST_F(HimenoOnGpu, FusedIsRight) { expect_right(fused<float>, fused<double>); }

TEST_F(HimenoOnGpu, PortableTimeTiledIsRight) {
  expect_right([](const Problem& problem) { return pass_solver(problem, portable_pass<float>()); },
               [](const Problem& problem) { return pass_solver(problem, portable_pass<double>()); });
}

TEST_F(HimenoOnGpu, AsyncTimeTiledIsRightAndIsChosenOnlyWhereItsTilesPay) {
  const auto async = async_pass();
  if (!async) GTEST_SKIP() << "needs a card and a build with cp.async";
  const Maker<float> make = [&](const Problem& problem) { return pass_solver(problem, *async); };
  expect_reference_field(make);
  expect_known_gosa(make);
  const auto note = [](const Grid& grid) { return time_tiled_by<float>(TiledKernel::kPortable, {grid})->note(); };
  EXPECT_EQ(note({40, 1024, 1024}), "4 sweeps a pass, async portable kernel");
  EXPECT_EQ(note({40, 16, 64}), "4 sweeps a pass, portable kernel");
}

TEST_F(HimenoOnGpu, StagedTimeTiledIsRight) {
  if (!staged_pass<float>({9, 40, 40})) GTEST_SKIP() << "needs a card and a build for Hopper";
  expect_right([](const Problem& problem) { return time_tiled_by<float>(TiledKernel::kStaged, problem); },
               [](const Problem& problem) { return time_tiled_by<double>(TiledKernel::kStaged, problem); });
  EXPECT_EQ(time_tiled<float>({{9, 40, 40}})->note(), "6 sweeps a pass, staged kernel");
  EXPECT_EQ(time_tiled<float>({{9, 16, 40}})->note(), "4 sweeps a pass, portable kernel");
}

template <typename T>
void expect_staged_to_be_right_on(const Grid& grid) {
  const Problem problem{grid, Start::kRandom};
  const Outcome<T> staged = outcome_of(time_tiled_by<T>(TiledKernel::kStaged, problem), 13);
  EXPECT_EQ(agrees(staged, outcome_of(cpu_serial<T>(problem), 13)).problem(), "") << grid.nj << "x" << grid.nk;
}

TEST_F(HimenoOnGpu, StagedTimeTiledIsRightWhereSpareBlocksTakeTheLastStrip) {
  if (!staged_pass<float>({9, 40, 40})) GTEST_SKIP() << "needs a card and a build for Hopper";
  for (const Grid grid : {Grid{9, 256, 512}, Grid{12, 237, 503}}) {
    expect_staged_to_be_right_on<float>(grid);
    expect_staged_to_be_right_on<double>(grid);
  }
}

void expect_edges_after_the_first_call(const std::function<PassSolverPtr<float>(const Problem&)>& make) {
  const Problem problem{{130, 512, 1024}, Start::kRandom};  // With enough tiles that a second call pays.
  const Planes planes = problem.grid.interior_planes();
  const Planes inner{planes.first + 6, planes.end - 6};
  const auto outcome_after = [&](const std::vector<Portion>& portions) {
    const PassSolverPtr<float> solver = make(problem);
    solver->begin(3, nullptr);
    for (const Portion& portion : portions) solver->pass(portion, 0, 3, nullptr);
    solver->swap_fields();
    return Outcome<float>{solver->pressure(), solver->gosa()};
  };
  const Outcome<float> in_one = outcome_after({{planes}});
  EXPECT_EQ(agrees(outcome_after({{planes, inner}, {planes, inner, true}}), in_one).problem(), "");
  const Outcome<float> after_first = outcome_after({{planes, inner}});
  if (after_first.pressure == in_one.pressure)
    GTEST_SKIP() << "on this card the plan leaves nothing to the second call";
  for (const Planes edge : {Planes{planes.first, inner.first}, Planes{inner.end, planes.end}}) {
    EXPECT_TRUE(only_planes(after_first, problem.grid, edge).pressure ==
                only_planes(in_one, problem.grid, edge).pressure);
  }
}

TEST_F(HimenoOnGpu, ATiledPassInTwoCallsHasItsEdgesAfterTheFirst) {
  expect_edges_after_the_first_call(time_tiled<float>);
}

TEST_F(HimenoOnGpu, APortablePassInTwoCallsHasItsEdgesAfterTheFirst) {
  expect_edges_after_the_first_call(
      [](const Problem& problem) { return time_tiled_by<float>(TiledKernel::kPortable, problem); });
}

/// In two launches, the second of which finds the first one's rows in its mailboxes.
template <typename T>
void expect_resident_field(const Grid& grid) {
  for (const int sweeps : {1, 2, 13}) {
    const Problem problem{grid, Start::kRandom};
    SolverPtr<T> solver = resident<T>(problem);
    SolverPtr<T> plain = cpu_serial<T>(problem);
    solver->advance(sweeps, nullptr);
    plain->advance(sweeps, nullptr);
    EXPECT_EQ(agrees(outcome_of(std::move(solver), sweeps), outcome_of(std::move(plain), sweeps)).problem(), "")
        << grid.ni << "x" << grid.nj << "x" << grid.nk << ", " << sweeps << " sweeps of " << sizeof(T) << " bytes";
  }
}

TEST_F(HimenoOnGpu, ResidentIsRight) {
  try {
    for (const Grid grid : {Grid{3, 3, 3}, Grid{5, 7, 9}, Grid{7, 11, 64}, Grid{14, 26, 63}, Grid{4, 70, 5}}) {
      expect_resident_field<float>(grid);
      expect_resident_field<double>(grid);
    }
    expect_resident_field<float>({11, 19, 127});
    expect_resident_field<float>(kStandardSizes[1].grid);
    expect_known_gosa<float>(resident<float>);
  } catch (const CannotRun& why) {
    GTEST_SKIP() << why.what();
  }
}

TEST_F(HimenoOnGpu, ResidentRefusesWhatDoesNotFitAndSaysThatItsScoreIsAnotherKind) {
  using testing::HasSubstr;
  EXPECT_THAT(
      [] {
        resident<float>({{9, 9, 129}});
      },
      testing::ThrowsMessage<CannotRun>(HasSubstr("128 points along k")));
  EXPECT_THAT(
      [] {
        resident<float>({{402, 802, 9}});
      },
      testing::ThrowsMessage<CannotRun>(HasSubstr("10000 multiprocessors")));
  EXPECT_THAT(resident<float>({{3, 3, 3}})->note(), HasSubstr("not comparable"));
}

TEST_F(HimenoOnGpu, OpenAccIsRight) { expect_right_if_built(open_acc<float>, open_acc<double>); }
TEST_F(HimenoOnGpu, OpenMpOffloadIsRight) { expect_right_if_built(open_mp_offload<float>, open_mp_offload<double>); }
TEST_F(HimenoOnGpu, FortranOpenAccIsRight) { expect_right_if_built(fortran_open_acc<float>, fortran_open_acc<double>); }

TEST_F(HimenoOnGpu, Grid3dIsRight) {
  for (const BlockShape block : {BlockShape{}, BlockShape{8, 8, 4}}) {
    expect_right([=](const Problem& problem) { return grid3d<float>(problem, block); },
                 [=](const Problem& problem) { return grid3d<double>(problem, block); });
  }
}

TEST_F(HimenoOnGpu, ManagedIsRight) {
  if (std::getenv("WARPMARK_TEST_MANAGED_MEMORY") == nullptr) GTEST_SKIP() << "set WARPMARK_TEST_MANAGED_MEMORY=1";
  expect_right(managed<float>, managed<double>);
}

}  // namespace
}  // namespace warpmark::himeno
