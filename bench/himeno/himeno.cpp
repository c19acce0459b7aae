#include <algorithm>
#include <regex>

#include "bench/himeno/sweeps.hpp"

namespace warpmark::himeno {
namespace {

template <typename T>
struct Variant {
  Maker<T> make;
  /// Another variant, to check this one against on grids that are too large to wait for the plain CPU loops.
  Maker<T> reference_solver;
  Clock clock = Clock::kEvents;
};

template <typename T>
Verdict agrees_on_random_coefficients(const Variant<T>& variant, const Grid& grid) {
  constexpr std::int64_t kQuickOnCpu = 1 << 20;
  const Problem problem{grid, Start::kRandom};
  const bool use_plain_loops = variant.clock != Clock::kHost && grid.points() <= kQuickOnCpu;
  const Outcome<T> expected =
      outcome_of(use_plain_loops ? cpu_serial<T>(problem) : variant.reference_solver(problem), kCheckSweeps);
  return agrees(outcome_of(variant.make(problem), kCheckSweeps), expected);
}

template <typename T>
void sweeps(Row& row, const Variant<T>& variant, const Problem& problem) {
  const bool on_cpu = variant.clock == Clock::kHost;
  const int count = on_cpu ? kCpuSweeps : kGpuSweeps;
  const Work work = work_of_a_sweep<T>(problem.grid);
  SolverPtr<T> solver = variant.make(problem);
  const bool fits_l2 = !on_cpu && work.bytes < 8.0 * device_attribute(cudaDevAttrL2CacheSize);

  const auto check = [&] {
    Verdict verdict = check_gosa<T>(row, problem, solver->gosa());
    solver.reset();  // So that the check needs no more memory than the row.
    verdict = verdict & agrees_on_random_coefficients(variant, problem.grid);
    solver = variant.make(problem);
    return verdict;
  };

  row.measure({.work = work,
               .bound = on_cpu ? Bound::kHostRead : Bound::kDramRead,
               .operations = static_cast<double>(count),
               .clock = variant.clock,
               .reuses_on_chip = solver->sweeps_per_pass() > 1 || fits_l2,
               .note = solver->note(),
               .run = [&](cudaStream_t stream) { solver->advance(count, stream); },
               .check = check});
}

/// Adds the variants for one problem, in the order of the ladder.
template <typename T>
class Ladder {
 public:
  Ladder(Rows& rows, Case problem) : rows_(rows), case_(std::move(problem)) {}

  void add_lower_rungs(bool every_block) {
    const Maker<T> plain_3d = [](const Problem& problem) { return grid3d<T>(problem, {}); };
    add("CpuSerial", {cpu_serial<T>, cpu_parallel<T>, Clock::kHost});
    add("CpuParallel", {cpu_parallel<T>, cpu_serial<T>, Clock::kHost});
    add("OpenAcc", {open_acc<T>, cublas<T>});
    add("Cublas", {cublas<T>, plain_3d});
    std::vector<BlockShape> blocks{{8, 8, 4}, {64, 4, 1}, {128, 2, 2}};
    if (every_block) blocks.insert(blocks.end(), {{16, 16, 1}, {32, 4, 2}, {32, 8, 4}, {256, 1, 1}});
    for (const BlockShape block : blocks) {
      add("Grid3d", {[block](const Problem& problem) { return grid3d<T>(problem, block); }, cublas<T>},
          concat("/block:", block.k, "x", block.j, "x", block.i));
    }
    add("SharedTile", {shared_tile<T>, cublas<T>});
    add("Packed", {packed<T>, cublas<T>});
    add("Texture", {texture<T>, cublas<T>});
    if (rows_.managed_memory()) add("Managed", {managed<T>, plain_3d});
  }

  void add_top_rungs(bool with_portable) {
    add("Fused", {fused<T>, cublas<T>, Clock::kGatedEvents});
    add("TimeTiled", {time_tiled<T>, cublas<T>, Clock::kGatedEvents});
    if (!with_portable) return;
    const Maker<T> portable = [](const Problem& problem) { return time_tiled_by<T>(TiledKernel::kPortable, problem); };
    add("TimeTiled", {portable, cublas<T>, Clock::kGatedEvents}, "/kernel:portable");
  }

 private:
  void add(const std::string& name, const Variant<T>& variant, const std::string& tuning = "") {
    const auto fixture = [variant, problem = case_.problem](Row& row) { sweeps(row, variant, problem); };
    if (variant.clock == Clock::kHost) {
      rows_.add_cpu<T>(name + case_.axes + tuning, fixture);
    } else {
      rows_.add<T>(name + case_.axes + tuning, fixture);
    }
  }

  Rows& rows_;
  Case case_;
};

Named<Grid> parse_grid(const std::string& text) {
  constexpr std::size_t kLongestText = 32;
  std::smatch sides;
  if (text.size() > kLongestText || !std::regex_match(text, sides, std::regex(R"((\d{1,9})x(\d{1,9})x(\d{1,9}))"))) {
    throw UsageError(concat("--himeno_grid takes three sides, as in 250x250x500, not '", text, "'"));
  }
  const Grid grid{std::stoi(sides[1]), std::stoi(sides[2]), std::stoi(sides[3])};
  const auto [shortest, longest] = std::minmax({grid.ni, grid.nj, grid.nk});
  if (shortest < Grid::kMinSide || longest > Grid::kMaxSide) {
    throw UsageError(concat("--himeno_grid=", text, ": each side needs from ", Grid::kMinSide, " to ", Grid::kMaxSide,
                            " points, the boundary included"));
  }
  return {concat(grid.ni, "x", grid.nj, "x", grid.nk), grid};
}

Start parse_start(const std::string& text) {
  if (text == "standard") return Start::kStandard;
  if (text == "random") return Start::kRandom;
  throw UsageError(concat("--himeno_start takes standard or random, not '", text, "'"));
}

template <typename T>
void add_rows(Rows& rows) {
  constexpr bool kFloat = std::is_same_v<T, float>;
  const bool all = rows.flag("himeno_all").has_value();
  const auto own_grid = rows.flag("himeno_grid");
  const Start start = parse_start(rows.flag("himeno_start").value_or("standard"));

  std::vector<Named<Grid>> sizes;
  sizes.reserve(kStandardSizes.size());
  for (const StandardSize& size : kStandardSizes) sizes.push_back({std::string(size.name), size.grid});
  if (own_grid) sizes = {parse_grid(*own_grid)};

  for (const Named<Grid>& size : sizes) {
    // By default: the ladder in float up to L, its top at L and XL, and in double at L. A user's grid counts as L.
    const auto in_float_at = [&](std::initializer_list<std::string_view> labels) {
      return all || (kFloat && (own_grid || std::count(labels.begin(), labels.end(), size.label) > 0));
    };
    const Case base{{size.value, start}, concat("/size:", size.label, start == Start::kRandom ? "/start:random" : "")};
    Ladder<T> ladder(rows, base);
    if (in_float_at({"S", "M", "L"})) ladder.add_lower_rungs(all);
    if (in_float_at({"S", "M", "XL"}) || own_grid || size.label == "L") ladder.add_top_rungs(all || size.label == "L");
    if (in_float_at({"M"})) {
      for (const Scaling scaling : {Scaling::kStrong, Scaling::kWeak}) add_cpu_distributed<T>(rows, base, scaling);
    }
    // On a lone GPU, checking the slabs of XL would take nearly as long as all the other rows together.
    if (is_scaling_run(rows) ? in_float_at({"XL"}) : in_float_at({})) add_distributed<T>(rows, base, Scaling::kStrong);
    if (in_float_at({"L"})) add_distributed<T>(rows, base, Scaling::kWeak);
  }
}

const Family kHimeno(
    {.name = "Himeno",
     .group = "Himeno",
     .explanation = "Jacobi sweeps of a 19-point stencil, bound by memory, with each classic optimisation tried in "
                    "turn. One pass a sweep must move 14 words a point, so only several sweeps a pass can beat the "
                    "DRAM's bound.",
     .headline = true,
     .tuning_axes = {"block", "kernel", "overlap"},
     .claims = {{.taught = "A shared-memory tile does little for a stencil, since L1 already does the same.",
                 .row = "Himeno<float>/SharedTile/size:L",
                 .over = "Himeno<float>/Grid3d/size:L/block:64x4x1",
                 .low = 0.85,
                 .high = 1.15},
                {.taught = "Packing each plane's coefficients together has a large effect.",
                 .row = "Himeno<float>/Grid3d/size:L/block:64x4x1",
                 .over = "Himeno<float>/Packed/size:L",
                 .low = 1.2},
                {.taught = "Optimising the first port makes it 1.3 to 1.9 times as fast.",
                 .row = "Himeno<float>/Cublas/size:M",
                 .over = "Himeno<float>/Fused/size:M",
                 .low = 1.3}},
     .flags = {{"himeno_all", "", "Every Himeno variant, at every size, in both precisions."},
               {"himeno_grid", "IxJxK", "Run Himeno on this grid, boundary included, in place of XS to XL."},
               {"himeno_start", "KIND", "Time Himeno on 'random' coefficients in place of the 'standard' ones."}}},
    [](Rows& rows) {
      add_rows<float>(rows);
      add_rows<double>(rows);
    });

}  // namespace
}  // namespace warpmark::himeno
