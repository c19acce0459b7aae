#include "kernels/memory/bank_conflicts.hpp"

#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"

namespace warpmark::bank_conflicts {
namespace {

template <typename T, bool Stores = false>
struct BankConflicts : GpuFixture {
  void strided(benchmark::State& state, int stride) {
    const RandomBuffer<T> in(kWarpSize * kWidestStride, {});
    DeviceBuffer<unsigned> out(resident_threads());
    const auto expected = periodic(kWarpSize, [&](std::size_t lane) {
      return Stores ? bits_of(in[lane ^ 1U]) : kAccesses * bits_of(in[lane * stride]);
    });
    const auto kernel = Stores ? store_strided<T> : load_strided<T>;
    measure(state, {.work = Work::moving(out.size() * kAccesses * sizeof(T)),
                    .run = [&](cudaStream_t stream) { kernel(in.data(), out.view(), stride, stream); },
                    .check = [&] { return matches(out, expected); }});
  }
};

template <typename T>
void add_rows(Rows& rows) {
  const Axis strides("stride", {1, 2, 4, 8, 16, 32, 33}, {.high = kWidestStride});
  rows.add("Strided", &BankConflicts<T>::strided, strides);
  rows.add("Broadcast", &BankConflicts<T>::strided, unnamed(0));
  rows.add("Strided", &BankConflicts<T, true>::strided, FixedAxis{"op", "store"}, strides);
}

const Family kFamily(
    {.name = "BankConflicts",
     .group = "Memory",
     .explanation = "Loads and stores shared memory with a warp's lanes 1 to 33 words apart. Lanes that fall into the "
                    "same one of the 32 banks take turns, unless they want the very same word.",
     .tuning_axes = {"stride"},
     .claims = {{.taught = "Stores to one bank are served one after another.",
                 .row = "BankConflicts<float>/Strided/op:store/stride:32",
                 .over = "BankConflicts<float>/Strided/op:store/stride:1",
                 .low = 24,
                 .high = 40,
                 .source = source::kClua},
                {.taught = "Loads from one bank are no bottleneck (here of different words).",
                 .row = "BankConflicts<float>/Strided/stride:32",
                 .over = "BankConflicts<float>/Strided/stride:1",
                 .high = 1.1,
                 .source = source::kClua},
                {.taught = "A broadcast from shared memory is free.",
                 .row = "BankConflicts<float>/Broadcast",
                 .over = "BankConflicts<float>/Strided/stride:1",
                 .high = 1.1,
                 .source = source::kOurs}},
     .order = 140,
     .counter = "bank_conflicts_per_request",
     .code = code_in("kernels/memory/bank_conflicts.cu",
                     {{"Loads: slow at stride 32, fast at 1 or 33", {"load_kernel"}},
                      {"Stores: the same", {"store_kernel"}}})},
    add_rows<float>, add_rows<double>);

}  // namespace
}  // namespace warpmark::bank_conflicts
