#include "kernels/algorithms/rms_norm.hpp"

#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"
#include "kernels/support/all_cores.hpp"

namespace warpmark::rms_norm {
namespace {

constexpr Random<Bf16> kInput{.seed = 1, .low = -4, .high = 4};
constexpr Random<Bf16> kResidual{.seed = 2, .low = -4, .high = 4};
constexpr Random<Bf16> kWeights{.seed = 3};

float value_at(std::size_t i, bool adds) {
  return adds ? Bf16(static_cast<float>(kInput(i)) + static_cast<float>(kResidual(i))) : kInput(i);
}

/// On the card, since the rows of a job share it.
DeviceBuffer<float> normalised_on_host(std::size_t rows, std::size_t columns, bool adds) {
  require_host_memory(static_cast<double>(rows * columns * sizeof(float)));
  std::vector<float> values(rows * columns);
  on_all_cores(rows, [&](std::size_t row) {
    float* const own = &values[row * columns];
    for (std::size_t i = 0; i < columns; ++i) own[i] = value_at(row * columns + i, adds);
    const auto factor = static_cast<float>(factors_of([&](std::size_t i) { return own[i]; }, 1, columns)[0]);
    for (std::size_t i = 0; i < columns; ++i) own[i] *= factor * static_cast<float>(kWeights(i));
  });
  return DeviceBuffer<float>(values);
}

template <typename T>
struct RmsNorm : GpuFixture {
  void alone(benchmark::State& state, Method how, int rows, int columns) {
    const RandomBuffer<T> in(std::size_t{1} * rows * columns, kInput);
    const RandomBuffer<T> weights(columns, kWeights);
    DeviceBuffer<T> out(in.size());
    const Norm norm{in.data(), weights.data(), out.data(), rows, columns};
    measure(state, {.work = Work::moving(2 * in.size_bytes()),
                    .bound = bound_for(in.size_bytes()),
                    .run = [&](cudaStream_t stream) { normalise(how, norm, stream); },
                    .check =
                        [&] {
                          return matches(out, cached_reference(normalised_on_host, rows, columns, false),
                                         tolerance_of<T>());
                        }});
  }

  void after_adding(benchmark::State& state, bool fused, int rows, int columns) {
    const RandomBuffer<T> in(std::size_t{1} * rows * columns, kInput);
    const RandomBuffer<T> residual(in.size(), kResidual);
    const RandomBuffer<T> weights(columns, kWeights);
    DeviceBuffer<T> sum(in.size());
    DeviceBuffer<T> out(in.size());
    const Norm norm{in.data(), weights.data(), out.data(), rows, columns};
    const auto check = [&] {
      return matches(sum, [](std::size_t i) { return value_at(i, true); }) &
             matches(out, cached_reference(normalised_on_host, rows, columns, true), tolerance_of<T>());
    };
    measure(state,
            {.work = Work::moving(4 * in.size_bytes()),
             .bound = bound_for(in.size_bytes()),
             .run = [&](cudaStream_t stream) { add_and_normalise(fused, norm, residual.data(), sum.data(), stream); },
             .check = check});
  }

  static Bound bound_for(std::size_t bytes) { return bytes >= 256 * kMiB ? Bound::kDramCopy : Bound::kNone; }
};

const Family kFamily(
    {.name = "RmsNorm",
     .group = "Algorithms",
     .explanation =
         "Divides rows by their root mean square, from one row to many, alone and after a residual add. Many "
         "rows are bound by DRAM, and a few by the latency of the loads that wait for each other.",
     .claims = {{.taught = "Small batches are bound by latency: 32 rows take at most twice as long as one.",
                 .row = "RmsNorm<bf16>/Registers/rows:32/columns:8192",
                 .over = "RmsNorm<bf16>/Registers/rows:1/columns:8192",
                 .high = 2,
                 .source = source::kOurs},
                {.taught = "Large batches are bound by DRAM.",
                 .row = "RmsNorm<bf16>/Registers/rows:16384/columns:8192",
                 .metric = "pct_of_bound",
                 .low = 85,
                 .source = source::kOurs},
                {.taught = "Fusing the residual add saves one pass of five.",
                 .row = "RmsNorm<bf16>/Separate/op:residual/rows:16384/columns:8192",
                 .over = "RmsNorm<bf16>/Fused/op:residual/rows:16384/columns:8192",
                 .low = 1.15,
                 .high = 1.35,
                 .source = source::kOurs}},
     .order = 845,
     .counter = "load_requests",
     .code = code_in("kernels/algorithms/rms_norm.cu",
                     {{"Slow: two reads", {"two_reads"}}, {"Fast: one", {"one_read"}}})},
    [](Rows& rows) {
      const Axis batches("rows", {1, 32, 16384}, {.high = 1 << 20});
      const Axis columns("columns", {8192}, {.high = kMostColumns, .multiple_of = 8});
      rows.add("Scalar", &RmsNorm<Bf16>::alone, unnamed(Method::kScalar), batches, columns);
      rows.add("WideLoads", &RmsNorm<Bf16>::alone, unnamed(Method::kWideLoads), batches, columns);
      rows.add("Registers", &RmsNorm<Bf16>::alone, unnamed(Method::kRegisters), batches, columns);
      rows.add("SeveralBlocks", &RmsNorm<Bf16>::alone, unnamed(Method::kSeveralBlocks),
               Axis("rows", {1, 32}, batches.limits), columns);
      const FixedAxis residual{"op", "residual"};
      const Axis ends("rows", {1, 16384}, batches.limits);
      rows.add("Separate", &RmsNorm<Bf16>::after_adding, unnamed(false), residual, ends, columns);
      rows.add("Fused", &RmsNorm<Bf16>::after_adding, unnamed(true), residual, ends, columns);
    });

}  // namespace
}  // namespace warpmark::rms_norm
