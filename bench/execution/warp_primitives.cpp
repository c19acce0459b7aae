#include "kernels/execution/warp_primitives.hpp"

#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"

namespace warpmark::warp_primitives {
namespace {

template <typename T>
struct WarpPrimitives : GpuFixture {
  void combining(benchmark::State& state, Op op, Through through) {
    const Random<T> values{.high = ~0U};
    const RandomBuffer<T> own(kBlockThreads, values);
    DeviceBuffer<T> totals(4 * resident_threads());
    const auto expected = [&](std::size_t thread) { return total_of(op, thread, values); };
    measure(state, {.run = [&](cudaStream_t stream) { combine_often(op, through, own.data(), totals.view(), stream); },
                    .check = [&] { return matches(totals, periodic(kBlockThreads, expected)); }});
  }

  void counting(benchmark::State& state, bool aggregated, unsigned counters) {
    const RandomBuffer<T> keys(4 * kMiB, {.low = 0, .high = counters});
    DeviceBuffer<T> counts(counters);
    const auto check = [&] {
      std::vector<T> expected(counters);
      for (std::size_t i = 0; i < keys.size(); ++i) ++expected[keys[i]];
      return matches(counts, expected);
    };
    measure(state, {.prepare = [&](cudaStream_t stream) { counts.zero(stream); },
                    .run = [&](cudaStream_t stream) { count_keys(aggregated, keys.view(), counts.data(), stream); },
                    .check = check});
  }
};

void add_rows(Rows& rows) {
  const auto add = [&](const char* variant, const Named<Op>& op, Through through) {
    rows.add(variant, &WarpPrimitives<unsigned>::combining, Choice<Op>("op", {op}), unnamed(through));
  };
  add("SharedMemory", {"sum", Op::kSum}, Through::kSharedMemory);
  add("Shuffle", {"sum", Op::kSum}, Through::kIntrinsic);
  add("Redux", {"sum", Op::kSum}, Through::kRedux);
  add("SharedMemory", {"vote", Op::kVote}, Through::kSharedMemory);
  add("Vote", {"vote", Op::kVote}, Through::kIntrinsic);
  add("SharedMemory", {"match", Op::kMatch}, Through::kSharedMemory);
  add("Match", {"match", Op::kMatch}, Through::kIntrinsic);
  const Axis counters("counters", {4U}, {.high = 1 << 24});
  rows.add("Atomics", &WarpPrimitives<unsigned>::counting, unnamed(false), counters);
  rows.add("AggregatedAtomics", &WarpPrimitives<unsigned>::counting, unnamed(true), counters);
}

Claim beats(const std::string& taught, const std::string& fast, const std::string& slow) {
  return {.taught = taught,
          .row = "WarpPrimitives<uint32>/" + slow,
          .over = "WarpPrimitives<uint32>/" + fast,
          .low = 1.02,
          .source = source::kOurs};
}

const Family kFamily(
    {.name = "WarpPrimitives",
     .group = "Execution",
     .explanation =
         "A warp sums, votes and finds equal values, through shared memory and by the instructions made for that. "
         "Lanes with equal keys can also share one atomic.",
     .claims = {beats("Shuffles beat shared memory within a warp.", "Shuffle/op:sum", "SharedMemory/op:sum"),
                beats("One redux beats five shuffles.", "Redux/op:sum", "Shuffle/op:sum"),
                beats("A vote beats shared memory.", "Vote/op:vote", "SharedMemory/op:vote"),
                beats("A match beats shared memory.", "Match/op:match", "SharedMemory/op:match"),
                beats("Aggregating a warp's atomics relieves contention.", "AggregatedAtomics/counters:4",
                      "Atomics/counters:4")},
     .order = 880,
     .counter = "shared_requests",
     .code = code_in("kernels/execution/warp_primitives.cu",
                     {{"Slow: through shared memory", {"sum_in_shared_memory"}},
                      {"Fast: from register to register", {"sum_by_shuffles"}}})},
    add_rows);

}  // namespace
}  // namespace warpmark::warp_primitives
