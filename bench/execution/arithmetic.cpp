#include "kernels/execution/arithmetic.hpp"

#include <warpmark/warpmark.hpp>

namespace warpmark::arithmetic {
namespace {

template <typename T, Op Operation>
void throughput(Row& row) {
  DeviceBuffer<T> out(8 * resident_threads());
  const double steps = static_cast<double>(out.size()) * kChains * kSteps;
  constexpr bool kFloating = std::is_floating_point_v<T>;
  // The host has no __sinf or rsqrt, so those two are compared with the exact functions.
  const Tolerance tolerance{.relative = Operation == Op::kFastSin || Operation == Op::kRsqrt ? 1e-5 : 0};
  const double seconds =
      row.measure({.work = Work::computing(kFloating ? steps * (Operation == Op::kFma ? 2 : 1) : 0),
                   .bound = kFloating ? kFmaBound<T> : Bound::kNone,
                   .run = [&](cudaStream_t stream) { run_on_card<Operation>(out.view(), stream); },
                   .check = [&] { return matches(out, periodic(kKinds, run_chains<Operation, T>), tolerance); }});
  row.counter("steps_per_second", steps / seconds);
}

template <typename T>
void add_rows(Rows& rows) {
  rows.add<T>("Throughput/op:add", throughput<T, Op::kAdd>);
  rows.add<T>("Throughput/op:multiply", throughput<T, Op::kMultiply>);
  rows.add<T>("Throughput/op:fma", throughput<T, Op::kFma>);
  rows.add<T>("Throughput/op:divide", throughput<T, Op::kDivide>);
  if constexpr (std::is_integral_v<T>) {
    rows.add<T>("Throughput/op:modulo", throughput<T, Op::kModulo>);
    rows.add<T>("Throughput/op:mul24", throughput<T, Op::kMul24>);
  } else {
    rows.add<T>("Throughput/op:reciprocal", throughput<T, Op::kReciprocal>);
    rows.add<T>("Throughput/op:sqrt", throughput<T, Op::kSqrt>);
    rows.add<T>("Throughput/op:rsqrt", throughput<T, Op::kRsqrt>);
    rows.add<T>("Throughput/op:minimum", throughput<T, Op::kMinimum>);
    rows.add<T>("Throughput/op:convert", throughput<T, Op::kConvert>);
  }
  if constexpr (std::is_same_v<T, float>) rows.add<T>("Throughput/op:fast_sin", throughput<T, Op::kFastSin>);
}

Claim against_add(const char* taught, const char* row, double low, double high) {
  return {.taught = taught, .row = row, .over = "Arithmetic<float>/Throughput/op:add", .low = low, .high = high};
}

constexpr double kNoLimit = std::numeric_limits<double>::infinity();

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
                against_add("double costs far more than float.", "Arithmetic<double>/Throughput/op:add", 8, kNoLimit)}},
    [](Rows& rows) {
      add_rows<float>(rows);
      add_rows<double>(rows);
      add_rows<int>(rows);
    });

}  // namespace
}  // namespace warpmark::arithmetic
