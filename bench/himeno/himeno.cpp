#include <algorithm>
#include <cstdio>

#include "bench/himeno/sweeps.hpp"
#include "bench/teaching.hpp"
#include "kernels/himeno/variants.hpp"

namespace warpmark::himeno {
namespace {

constexpr double kFlopsOfResidual = 30;  // The sum of the squares and the update take two each.

/// What a variant makes of random coefficients. It is a plain function, so that rows can share its result.
template <typename T>
using Reference = Outcome<T> (*)(Grid);

template <auto Make>
auto outcome_by(Grid grid) {
  return outcome_of(Make({grid, Start::kRandom}), kCheckSweeps);
}

template <typename T>
constexpr Reference<T> kPlainLoops = outcome_by<cpu_serial<T>>;
template <typename T>
constexpr Reference<T> kAllCores = outcome_by<cpu_parallel<T>>;
template <typename T>
constexpr Reference<T> kFirstPort = outcome_by<cublas<T>>;
template <typename T>
constexpr Reference<T> kSecondPort = outcome_by<usual_grid3d<T>>;

/// Another variant, to check this one against. On large grids the plain loops would take too long.
template <typename T>
Reference<T> reference_for(const Variant<T>& variant, const Grid& grid) {
  constexpr std::int64_t kQuickOnCpu = 1 << 20;
  if (!variant.needs_gpu()) return variant.name == "CpuParallel" ? kPlainLoops<T> : kAllCores<T>;
  if (grid.points() <= kQuickOnCpu) return kPlainLoops<T>;
  return variant.name == "Cublas" || variant.name == "Managed" ? kSecondPort<T> : kFirstPort<T>;
}

Clock clock_for(Runs runs) {
  if (runs == Runs::kOnCpu) return Clock::kHost;
  return runs == Runs::kOnCard ? Clock::kGatedEvents : Clock::kEvents;
}

template <typename T>
struct Himeno : GpuFixture {
  void sweeps(benchmark::State& state, Grid grid, Start start, const Variant<T>& variant) {
    const Problem problem{grid, start};
    const bool on_cpu = !variant.needs_gpu();
    const int count = on_cpu ? kCpuSweeps : kGpuSweeps;
    const Work work = work_of_a_sweep<T>(grid);
    SolverPtr<T> solver = variant.make(problem);
    const bool fits_l2 = !on_cpu && work.bytes < 8.0 * device_attribute(cudaDevAttrL2CacheSize);

    const auto check = [&] {
      Verdict verdict = check_gosa<T>(state, problem, solver->gosa());
      solver.reset();  // So that the check needs no more memory than the row.
      verdict = verdict & agrees_on_random_coefficients(variant, grid);
      solver = variant.make(problem);
      return verdict;
    };

    measure(state, {.work = work,
                    .bound = on_cpu ? Bound::kNone : Bound::kDramRead,
                    .operations = static_cast<double>(count),
                    .clock = clock_for(variant.runs),
                    .reuses_on_chip = solver->sweeps_per_pass() > 1 || fits_l2,
                    .note = solver->note(),
                    .run = [&](cudaStream_t stream) { solver->advance(count, stream); },
                    .check = check,
                    .evolves = true});
  }

  /// A port's first kernel, without the cuBLAS calls and the wait that all ports share. It is timed on random
  /// coefficients, so that the check sees every indexing error.
  void stencil(benchmark::State& state, Grid grid, const PortMaker<T>& make) {
    const PortPtr<T> port = make({grid, Start::kRandom});
    const auto& expected = cached_reference(first_residuals<T>, grid);
    Work work = work_of_a_sweep<T>(grid);
    work.flops *= kFlopsOfResidual / kFlopsPerPoint;
    measure(state, {.work = work,
                    .bound = Bound::kDramRead,
                    .run = [&](cudaStream_t stream) { port->store_residuals(stream); },
                    .check = [&] { return same_field(port->residuals().to_host(), expected); }});
  }

  static Verdict agrees_on_random_coefficients(const Variant<T>& variant, const Grid& grid) {
    const Outcome<T>& expected = cached_reference(reference_for(variant, grid), grid);
    if (variant.name == "CpuSerial")
      return agrees(cached_reference(kPlainLoops<T>, grid), expected);  // Others need it too.
    return agrees(outcome_of(variant.make({grid, Start::kRandom}), kCheckSweeps), expected);
  }
};

template <typename T>
void add(Rows& rows, const Case& base, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    const Variant<T> variant = variant_named<T>(name);
    if (variant.needs_gpu()) rows.add(name, &Himeno<T>::sweeps, base.size, base.start, unnamed(variant));
    if (!variant.needs_gpu()) rows.add_cpu(name, &Himeno<T>::sweeps, base.size, base.start, unnamed(variant));
  }
}

/// A variant with another setting than its usual one.
template <typename T>
void add_tuned(Rows& rows, const Case& base, const char* name, const FixedAxis& setting, const Maker<T>& make) {
  Variant<T> variant = variant_named<T>(name);
  variant.make = make;
  rows.add(name, &Himeno<T>::sweeps, base.size, base.start, unnamed(variant), setting);
}

template <typename T>
void add_lower_rungs(Rows& rows, const Case& base, bool all) {
  add<T>(rows, base, {"CpuSerial", "CpuParallel", "OpenAcc", "Cublas"});
  std::vector<BlockShape> blocks{{8, 8, 4}, {64, 4, 1}, {128, 2, 2}};
  if (all) blocks.insert(blocks.end(), {{16, 16, 1}, {32, 4, 2}, {32, 8, 4}, {256, 1, 1}});
  for (const BlockShape block : blocks) {
    add_tuned<T>(rows, base, "Grid3d", {"block", concat(block.k, "x", block.j, "x", block.i)},
                 [block](const Problem& problem) { return grid3d<T>(problem, block); });
  }
  add<T>(rows, base, {"SharedTile", "Packed"});
  if (all) add<T>(rows, base, {"FourPoints", "FourPointsPacked"});
  add<T>(rows, base, {"Texture"});
  if (rows.managed_memory()) add<T>(rows, base, {"Managed"});
}

template <typename T>
void add_stencils(Rows& rows, const Choice<Grid>& size) {
  const auto add_port = [&](const char* name, const PortMaker<T>& make) {
    rows.add(name, &Himeno<T>::stencil, size, FixedAxis{"op", "stencil"}, unnamed(make));
  };
  add_port("Cublas", cublas<T>);
  add_port("Grid3d", usual_grid3d<T>);
  add_port("SharedTile", shared_tile<T>);
  add_port("Packed", packed<T>);
  add_port("FourPoints", four_points<T>);
  add_port("FourPointsPacked", four_points_packed<T>);
}

template <typename T>
void add_top_rungs(Rows& rows, const Case& base, bool with_portable) {
  add<T>(rows, base, {"Fused", "TimeTiled"});
  if (!with_portable) return;
  add_tuned<T>(rows, base, "TimeTiled", {"kernel", "portable"},
               [](const Problem& problem) { return time_tiled_by<T>(TiledKernel::kPortable, problem); });
}

Named<Grid> parse_grid(const std::string& text) {
  Grid grid{};
  char more = 0;
  if (std::sscanf(text.c_str(), "%9dx%9dx%9d%c", &grid.ni, &grid.nj, &grid.nk, &more) != 3)
    throw UsageError(concat("--himeno_grid takes three sides, as in 250x250x500, not '", text, "'"));
  const auto [shortest, longest] = std::minmax({grid.ni, grid.nj, grid.nk});
  if (shortest < Grid::kMinSide || longest > Grid::kMaxSide) {
    throw UsageError(concat("--himeno_grid=", text, ": each side needs from ", Grid::kMinSide, " to ", Grid::kMaxSide,
                            " points, the boundary included"));
  }
  return {concat(grid.ni, "x", grid.nj, "x", grid.nk), grid};
}

Choice<Start> parse_start(const std::string& text) {
  if (text == "standard") return unnamed(Start::kStandard);
  if (text == "random") return {"start", {{text, Start::kRandom}}};
  throw UsageError(concat("--himeno_start takes standard or random, not '", text, "'"));
}

template <typename T>
void add_rows(Rows& rows) {
  constexpr bool kFloat = std::is_same_v<T, float>;
  const bool all = rows.flag("himeno_all").has_value();
  const auto own_grid = rows.flag("himeno_grid");
  const Choice<Start> start = parse_start(rows.flag("himeno_start").value_or("standard"));

  std::vector<Named<Grid>> sizes;
  sizes.reserve(kStandardSizes.size());
  for (const StandardSize& size : kStandardSizes) sizes.push_back({std::string(size.name), size.grid});
  if (own_grid) sizes = {parse_grid(*own_grid)};

  for (const Named<Grid>& size : sizes) {
    // By default: the ladder in float up to L, its top at L and XL, and in double at L. A user's grid counts as L.
    const auto in_float_at = [&](std::initializer_list<std::string_view> labels) {
      return all || (kFloat && (own_grid || std::count(labels.begin(), labels.end(), size.label) > 0));
    };
    const Case base{{"size", {size}}, start};
    if (in_float_at({"S", "M", "L"})) add_lower_rungs<T>(rows, base, all);
    if (in_float_at({"M"})) add<T>(rows, base, {"OpenMpOffload", "FortranCpu", "FortranOpenAcc"});
    if (in_float_at({"S", "M", "XL"}) || own_grid || size.label == "L")
      add_top_rungs<T>(rows, base, all || size.label == "L");
    if (in_float_at({"S"})) add<T>(rows, base, {"Resident"});
    if (in_float_at({"M"})) {
      add_stencils<T>(rows, base.size);
      add_cpu_distributed<T>(rows, base, Scaling::kStrong);
      add_cpu_distributed<T>(rows, base, Scaling::kWeak);
    }
    // On a lone GPU, checking the slabs of XL would take nearly as long as all the other rows together.
    if (is_scaling_run(rows) ? in_float_at({"XL"}) : in_float_at({})) add_distributed<T>(rows, base, Scaling::kStrong);
    if (in_float_at({"L"})) add_distributed<T>(rows, base, Scaling::kWeak);
  }
}

const double kBytesOfAWordAtM = sizeof(float) * static_cast<double>(kStandardSizes[2].grid.interior_points());

const Family kHimeno(
    {.name = "Himeno",
     .group = "Himeno",
     .explanation = "Jacobi sweeps of a 19-point stencil, bound by memory, with each classic optimisation tried in "
                    "turn. One pass a sweep must move 14 words a point, so only several sweeps a pass can beat the "
                    "DRAM's bound.",
     .headline = true,
     .tuning_axes = {"block", "kernel", "overlap"},
     .claims =
         {{.taught = "A shared-memory tile does little for a stencil, since L1 already does the same.",
           .row = "Himeno<float>/SharedTile/size:M/op:stencil",
           .over = "Himeno<float>/Grid3d/size:M/op:stencil",
           .low = 0.85,
           .high = 1.15,
           .source = source::kAoyama},
          {.taught = "Packing each plane's coefficients together has a large effect.",
           .row = "Himeno<float>/Grid3d/size:M/op:stencil",
           .over = "Himeno<float>/Packed/size:M/op:stencil",
           .low = 1.2,
           .source = source::kAoyama},
          {.taught = "A point moves between 14 words, if its neighbours are reused, and 32.",
           .row = "Himeno<float>/Cublas/size:M/op:stencil",
           .metric = "dram_bytes",
           .low = 13 * kBytesOfAWordAtM,  // The word that is written may stay in L2.
           .high = 32 * kBytesOfAWordAtM,
           .source = source::kAoyama},
          {.taught = "A shared tile with four points a thread, and packing, speed up the first port (here its stencil "
                     "alone).",
           .row = "Himeno<float>/Cublas/size:M/op:stencil",
           .over = "Himeno<float>/FourPointsPacked/size:M/op:stencil",
           .low = 1.1,
           .source = source::kAoyama},
          {.taught = "Fusing the first port's three passes gains as much as Aoyama's optimised port did by other "
                     "means: 1.3 to 1.9 times.",
           .row = "Himeno<float>/Cublas/size:M",
           .over = "Himeno<float>/Fused/size:M",
           .low = 1.3,
           .high = 1.9,
           .source = source::kOurs},
          {.taught = "OpenACC reaches 60 to 100% of the speed of a first CUDA port (here in C++, by GCC, and in one "
                     "pass where that port makes three).",
           .row = "Himeno<float>/Cublas/size:M",
           .over = "Himeno<float>/OpenAcc/size:M",
           .low = 0.6,
           .high = 1.01,
           .range_is_taught = true,
           .source = source::kAoyama},
          {.taught = "With the same loops, Fortran and C++ are about equally fast. (Aoyama's Fortran is 1.9 to 3.5 "
                     "times as fast as his C, which also divides to find i, j and k.)",
           .row = "Himeno<float>/CpuSerial/size:M",
           .over = "Himeno<float>/FortranCpu/size:M",
           .low = 1 / 1.5,
           .high = 1.5,
           .judges_host = true,
           .source = source::kOurs},
          {.taught = "Computing the interior meanwhile hides the halo exchange between two GPUs.",
           .row = "Himeno<float>/Distributed/size:L/scaling:weak/ranks:2/kernel:fused/overlap:on",
           .over = "Himeno<float>/Distributed/size:L/scaling:weak/ranks:2/kernel:fused/overlap:off",
           .metric = "exposed_communication_pct",
           .high = 0.5,
           .source = source::kAoyama}},
     .flags = {{"himeno_all", "", "Every Himeno variant, at every size, in both precisions."},
               {"himeno_grid", "IxJxK", "Run Himeno on this grid, boundary included, in place of XS to XL."},
               {"himeno_start", "KIND", "Time Himeno on 'random' coefficients in place of the 'standard' ones."}},
     .order = 700,
     .counter = "dram_bytes",
     .code = code_in("kernels/himeno/ports.cu",
                     {{"Slow: the first port, before cuBLAS sums and adds", {"residual_flat"}},
                      {"Fast: one kernel for a whole sweep", {"update_pack"}, "kernels/himeno/fused.cu"}}),
     .quoted_variant = "Fused"},
    add_rows<float>, add_rows<double>);

}  // namespace
}  // namespace warpmark::himeno
