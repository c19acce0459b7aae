#include "kernels/matmul/tensor_cores.hpp"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"

namespace warpmark::tensor_cores {
namespace {

template <typename T>
struct TensorCores : GpuFixture {
  void multiplying(benchmark::State& state, Instruction instruction) {
    constexpr std::size_t kLength = kRowBytes / sizeof(T);
    const Random<T> of_a{.seed = 1, .low = -1, .high = 2, .whole = true};
    const Random<T> of_b{.seed = 2, .low = -1, .high = 2, .whole = true};
    const RandomBuffer<T> a(kRowsOfA * kLength, of_a);
    const RandomBuffer<T> b(kRowsOfB * kLength, of_b);
    const std::size_t blocks = std::size_t{24} * multiprocessors();  // Whole waves, and long enough to hide the launch.
    DeviceBuffer<float> totals(blocks * kThreads);
    const auto expected = [&](std::size_t thread) { return total_of(thread, of_a, of_b); };
    measure(
        state,
        {.work = Work::computing(2 * blocks * kRounds * kRowsOfA * kRowsOfB * kLength),
         .bound = kTensorBound<T>,
         .run = [&](cudaStream_t stream) { multiply_often(instruction, a.data(), b.data(), totals.view(), stream); },
         .check = [&] { return matches(totals, periodic(kThreads, expected)); }});
  }

  void multiply_adding(benchmark::State& state) {
    constexpr std::size_t kValues = kChains * sizeof(float) / sizeof(T);  // Of a thread.
    const RandomBuffer<T> starts(kThreads * kValues, {.low = 0, .high = 1000, .whole = true});
    DeviceBuffer<float> totals(8 * resident_threads());
    const auto expected = [&](std::size_t thread) {
      double total = 0;
      for (std::size_t n = 0; n < kValues; ++n) total += detail::as_double(starts[thread * kValues + n]) + kSteps;
      return total;
    };
    measure(state, {.work = Work::computing(2 * totals.size() * kValues * kSteps),
                    .bound = kFmaBound<T>,
                    .run = [&](cudaStream_t stream) { multiply_add_often(starts.data(), totals.view(), stream); },
                    .check = [&] { return matches(totals, periodic(kThreads, expected)); }});
  }
};

template <typename T>
void add_rows(Rows& rows) {
  rows.add("Mma", &TensorCores<T>::multiplying, unnamed(Instruction::kMma));
  rows.add("Wgmma", &TensorCores<T>::multiplying, unnamed(Instruction::kWgmma));
  if constexpr (std::is_same_v<T, float> || std::is_same_v<T, __half>)
    rows.add("Fma", &TensorCores<T>::multiply_adding, FixedAxis{"op", "chains"});
}

Claim doubles(const std::string& taught, const std::string& narrow, const std::string& wide) {
  return {.taught = taught,
          .row = "TensorCores" + narrow,
          .over = "TensorCores" + wide,
          .metric = "flops_per_second",
          .low = 1.8,
          .high = 2.2,
          .source = source::kOurs};
}

const Family kFamily(
    {.name = "TensorCores",
     .group = "Matrix products",
     .explanation = "The peak rate of the tensor instructions in each type, where float stands for tf32, and of plain "
                    "multiply-adds. An instruction takes a fixed number of bytes, so narrower types get more flops.",
     .claims = {doubles("Tensor cores are twice as fast in bf16 as in tf32.", "<bf16>/Mma", "<float>/Mma"),
                doubles("They are twice as fast again in fp8, by wgmma.", "<fp8_e4m3>/Wgmma", "<bf16>/Wgmma"),
                {.taught =
                     "On the large data-centre chips, half2 does about twice the multiply-adds of float, or more.",
                 .row = "TensorCores<half>/Fma/op:chains",
                 .over = "TensorCores<float>/Fma/op:chains",
                 .metric = "flops_per_second",
                 .low = 1.8,
                 .cards = Claim::Cards::kDataCentre,
                 .source = source::kOurs},
                {.taught = "On Hopper, mma leaves a third of the tensor cores' rate unused.",
                 .row = "TensorCores<bf16>/Mma",
                 .over = "TensorCores<bf16>/Wgmma",
                 .metric = "flops_per_second",
                 .low = 0.55,
                 .high = 0.75,
                 .source = source::kOurs}},
     .order = 810,
     .counter = "instructions",
     .code = code_in("kernels/matmul/tensor_cores.cu",
                     {{"A warp at a time", {"by_mma"}},
                      {"Four warps at a time", {"by_wgmma"}, "kernels/matmul/hopper/tensor_cores.cu"}})},
    add_rows<float>, add_rows<__half>, add_rows<__nv_bfloat16>, add_rows<__nv_fp8_e4m3>, add_rows<signed char>);

}  // namespace
}  // namespace warpmark::tensor_cores
