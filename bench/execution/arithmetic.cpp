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
    // The host has none of the approximations, so those are compared with the exact functions.
    constexpr bool kApproximate = Operation == Op::kRsqrt || Operation == Op::kFastSin || Operation == Op::kFastLog ||
                                  Operation == Op::kFastExp || Operation == Op::kFastDivide;
    const Tolerance tolerance{.relative = kApproximate ? 1e-5 : 0};
    const Job job{.work = Work::computing(kFloating ? steps * (Operation == Op::kFma ? 2 : 1) : 0),
                  .bound = kFloating && Operation == Op::kFma ? kFmaBound<T> : Bound::kNone,
                  .run = [&](cudaStream_t stream) { run_on_card<Operation>(out.view(), stream); },
                  .check = [&] { return matches(out, periodic(kKinds, run_chains<Operation, T>), tolerance); }};
    state.counters["steps_per_second"] = steps / measure(state, job);
  }
};

constexpr const char* kAdd = "Arithmetic<float>/Throughput/op:add";

/// The range allows a quarter either way.
Claim takes_cycles(const char* what, const char* type, const char* op, double cycles) {
  return {.taught = concat(what, " takes ", cycles, " cycles where an add takes 4."),
          .row = concat("Arithmetic<", type, ">/Throughput/op:", op),
          .over = kAdd,
          .low = 0.75 * cycles / 4,
          .high = 1.25 * cycles / 4,
          .source = source::kRomanenko};
}

Claim in_double(const char* taught, double low, double high, Claim::Cards cards) {
  return {.taught = taught,
          .row = "Arithmetic<double>/Throughput/op:add",
          .over = kAdd,
          .low = low,
          .high = high,
          .cards = cards,
          .source = source::kAoyama};
}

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
  if constexpr (std::is_same_v<T, float>) {
    add("fast_sin", &Arithmetic<T, Op::kFastSin>::throughput);
    add("fast_log", &Arithmetic<T, Op::kFastLog>::throughput);
    add("fast_exp", &Arithmetic<T, Op::kFastExp>::throughput);
    add("fast_divide", &Arithmetic<T, Op::kFastDivide>::throughput);
  }
}

const Family kFamily(
    {.name = "Arithmetic",
     .group = "Execution",
     .explanation =
         "Runs the same number of each operation, in independent chains on every lane. Float adds and multiplies have "
         "a unit for each lane, special functions share a few, and a division is a short program.",
     .claims = {takes_cycles("A reciprocal square root", "float", "rsqrt", 16),
                takes_cycles("__logf", "float", "fast_log", 16),
                takes_cycles("An integer multiply (taught for compute capability 1.x)", "int", "multiply", 16),
                takes_cycles("__fdividef", "float", "fast_divide", 20), takes_cycles("__sinf", "float", "fast_sin", 32),
                takes_cycles("__expf", "float", "fast_exp", 32), takes_cycles("A square root", "float", "sqrt", 32),
                takes_cycles("A division", "float", "divide", 32),
                in_double("On consumer cards double is 24 to 32 times slower than float.", 21, 36,
                          Claim::Cards::kConsumer),
                in_double("On the large data-centre chips, such as the P100 and V100, double is half as fast as float.",
                          1.75, 2.25, Claim::Cards::kDataCentre)},
     .order = 350,
     .counter = "instructions",
     .code = code_in("kernels/execution/arithmetic.cu", {{"One kernel for every operation", {"chains_kernel"}}})},
    add_rows<float>, add_rows<double>, add_rows<int>);

}  // namespace
}  // namespace warpmark::arithmetic
