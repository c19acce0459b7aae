#include "kernels/execution/fast_math.hpp"

#include <algorithm>
#include <cmath>

#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"

namespace warpmark::fast_math {
namespace {

struct Case {
  Function function;
  float low;
  float high;
};

template <typename T, Sum* Kernel, bool Approximate>
struct FastMath : GpuFixture {
  void function_sums(benchmark::State& state, const Case& what) {
    constexpr int kTerms = 256;
    const RandomBuffer<T> arguments(1024, {.low = what.low, .high = what.high - kTerms * kSpacing});
    DeviceBuffer<T> sums(8 * resident_threads());
    const auto expected = periodic(arguments.size(), [&](std::size_t i) {
      double sum = 0;
      T x = arguments[i];
      for (int term = 0; term < kTerms; ++term, x += kSpacing) sum += exact(what.function, x);
      return sum;
    });

    const auto run = [&](cudaStream_t stream) { Kernel(what.function, arguments.view(), kTerms, sums.view(), stream); };
    const auto check = [&] {
      return matches(sums, expected, {.relative = 2e-5, .absolute = 2e-4}) & within_documented_error(state, what);
    };
    const double seconds = measure(state, {.run = run, .check = check});
    state.counters["values_per_second"] = static_cast<double>(sums.size()) * kTerms / seconds;
  }

  /// Single values at a million arguments. Reports the worst error, and fails past what the guide allows.
  Verdict within_documented_error(benchmark::State& state, const Case& what) {
    const RandomBuffer<T> arguments(std::size_t{1} << 20U, {.seed = 2, .low = what.low, .high = what.high});
    DeviceBuffer<T> results(arguments.size());
    Kernel(what.function, arguments.view(), 1, results.view(), nullptr);
    const std::vector<T> values = results.to_host();

    double worst_ulp = 0;
    double worst = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const double rounded = static_cast<T>(exact(what.function, arguments[i]));
      const Tolerance allowed{.absolute = allowed_error(what.function, Approximate, arguments[i])};
      if (!allowed.accepts(values[i], rounded))
        return close_to(concat("f(", arguments[i], ")"), values[i], rounded, allowed);
      worst = std::max(worst, std::abs(values[i] - rounded));
      if (rounded != 0) worst_ulp = std::max(worst_ulp, std::abs(values[i] - rounded) / ulp_at(rounded));
    }
    state.counters["max_error_ulp"] = worst_ulp;
    if (what.function == Function::kSin)
      state.counters["max_error"] = worst;  // Near its zeros, only this says anything.
    return Verdict::right();
  }
};

const Family kFamily(
    {.name = "FastMath",
     .group = "Execution",
     .explanation = "Sets sinf, expf, logf, powf and division against their intrinsics, with the worst error of each. "
                    "An intrinsic is a few instructions in place of dozens, and gives up the last bits for that.",
     .claims = {{.taught = "Intrinsics are faster, as for sin.",
                 .row = "FastMath<float>/Accurate/op:sin",
                 .over = "FastMath<float>/Intrinsic/op:sin",
                 .low = 1.5,
                 .source = source::kRomanenko},
                {.taught = "Intrinsics are less exact, as for exp.",
                 .row = "FastMath<float>/Intrinsic/op:exp",
                 .over = "FastMath<float>/Accurate/op:exp",
                 .metric = "max_error_ulp",
                 .low = 1.5,
                 .source = source::kRomanenko},
                {.taught = "-use_fast_math makes the same source faster, as for sin.",
                 .row = "FastMath<float>/Accurate/op:sin",
                 .over = "FastMath<float>/UseFastMath/op:sin",
                 .low = 1.5,
                 .source = source::kClua},
                {.taught = "-use_fast_math makes it less exact, as for exp.",
                 .row = "FastMath<float>/UseFastMath/op:exp",
                 .over = "FastMath<float>/Accurate/op:exp",
                 .metric = "max_error_ulp",
                 .low = 1.5,
                 .source = source::kClua}},
     .order = 360,
     .counter = "max_error_ulp",
     .code = code_in("kernels/execution/fast_math.cuh", {{"Each function beside its intrinsic", {"evaluate"}}})},
    [](Rows& rows) {
      const Choice<Case> cases("op", {{"sin", {Function::kSin, -3.14159F, 3.14159F}},
                                      {"exp", {Function::kExp, -10, 10}},
                                      {"log", {Function::kLog, 2.01F, 100}},
                                      {"pow", {Function::kPow, 2.01F, 10}},
                                      {"divide", {Function::kDivide, 1, 100}}});
      rows.add("Accurate", &FastMath<float, sum_accurately, false>::function_sums, cases);
      rows.add("Intrinsic", &FastMath<float, sum_by_intrinsics, true>::function_sums, cases);
      rows.add("UseFastMath", &FastMath<float, sum_under_flag, true>::function_sums, cases);
    });

}  // namespace
}  // namespace warpmark::fast_math
