#include "kernels/execution/arithmetic.hpp"

#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"

namespace warpmark::arithmetic {
namespace {

template <typename T, Op Operation>
struct Arithmetic : GpuFixture {
  void throughput(benchmark::State& state) {
    DeviceBuffer<T> out(8 * resident_threads());
    const double steps = static_cast<double>(out.size()) * kChains * kSteps;
    constexpr bool kFloating = std::is_floating_point_v<T>;
    // The host has no __sinf or rsqrt, so those two are compared with the exact functions.
    const Tolerance tolerance{.relative = Operation == Op::kFastSin || Operation == Op::kRsqrt ? 1e-5 : 0};
    const Job job{.work = Work::computing(kFloating ? steps * (Operation == Op::kFma ? 2 : 1) : 0),
                  .bound = kFloating ? kFmaBound<T> : Bound::kNone,
                  .run = [&](cudaStream_t stream) { run_on_card<Operation>(out.view(), stream); },
                  .check = [&] { return matches(out, periodic(kKinds, run_chains<Operation, T>), tolerance); }};
    state.counters["steps_per_second"] = steps / measure(state, job);
  }
};

Claim against_add(const char* taught, const char* row, double low, double high) {
  return {.taught = taught,
          .row = row,
          .over = "Arithmetic<float>/Throughput/op:add",
          .low = low,
          .high = high,
          .era = era::kTesla,
          .range_is_taught = true};
}

constexpr double kNoLimit = std::numeric_limits<double>::infinity();

template <typename T>
void add_rows(Rows& rows) {
  const auto add = [&](const char* op, auto method) { rows.add("Throughput", method, FixedAxis{"op", op}); };
  add("add", &Arithmetic<T, Op::kAdd>::throughput);
  add("multiply", &Arithmetic<T, Op::kMultiply>::throughput);
  add("fma", &Arithmetic<T, Op::kFma>::throughput);
  add("divide", &Arithmetic<T, Op::kDivide>::throughput);
  if constexpr (std::is_integral_v<T>) {
    add("modulo", &Arithmetic<T, Op::kModulo>::throughput);
    add("mul24", &Arithmetic<T, Op::kMul24>::throughput);
  } else {
    add("reciprocal", &Arithmetic<T, Op::kReciprocal>::throughput);
    add("sqrt", &Arithmetic<T, Op::kSqrt>::throughput);
    add("rsqrt", &Arithmetic<T, Op::kRsqrt>::throughput);
    add("minimum", &Arithmetic<T, Op::kMinimum>::throughput);
    add("convert", &Arithmetic<T, Op::kConvert>::throughput);
  }
  if constexpr (std::is_same_v<T, float>) add("fast_sin", &Arithmetic<T, Op::kFastSin>::throughput);
}

const Family kFamily(
    {.name = "Arithmetic",
     .group = "Execution",
     .explanation = "Runs the same number of each operation, in independent chains on every lane. Adds and multiplies "
                    "have a unit for each lane, special functions share a few, and a division is a short program.",
     .claims = {against_add("A reciprocal takes 16 cycles where an add takes 4.",
                            "Arithmetic<float>/Throughput/op:reciprocal", 3, 5),
                against_add("__sinf takes 32 cycles where an add takes 4.", "Arithmetic<float>/Throughput/op:fast_sin",
                            6, 10),
                against_add("A division costs far more than an add.", "Arithmetic<float>/Throughput/op:divide", 8,
                            kNoLimit),
                against_add("double costs far more than float.", "Arithmetic<double>/Throughput/op:add", 8, kNoLimit)},
     .order = 350,
     .counter = "instructions",
     .code = code_in("kernels/execution/arithmetic.cu", {{"One kernel for every operation", {"chains_kernel"}}})},
    add_rows<float>, add_rows<double>, add_rows<int>);

}  // namespace
}  // namespace warpmark::arithmetic
