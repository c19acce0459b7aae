#include "kernels/algorithms/histogram.hpp"

#include <cstdint>

#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"

namespace warpmark::histogram {
namespace {

Random<unsigned> samples_under(unsigned bins, RandomDistribution distribution) {
  return {.low = 0, .high = bins, .distribution = distribution};
}

std::vector<unsigned> counted_on_host(std::size_t samples, unsigned bins, RandomDistribution distribution) {
  const Random<unsigned> sample = samples_under(bins, distribution);
  std::vector<unsigned> counts(bins);
  for (std::size_t i = 0; i < samples; ++i) ++counts[sample(i)];
  return counts;
}

template <typename T>
struct Histogram : GpuFixture {
  void counting(benchmark::State& state, Method how, std::size_t bytes, unsigned bins, RandomDistribution data) {
    DeviceBuffer<T> samples(bytes / sizeof(T));
    draw(samples.view(), samples_under(bins, data));
    samples.freeze();
    DeviceBuffer<unsigned> counts(bins);
    Workspace workspace;
    measure(state,
            {.work = Work::moving(bytes),
             .bound = Bound::kDramRead,
             .run = [&](cudaStream_t stream) { count(how, samples.const_view(), counts.view(), workspace, stream); },
             .check = [&] { return matches(counts, cached_reference(counted_on_host, samples.size(), bins, data)); }});
  }
};

template <typename T>
void add(Rows& rows, const char* name, Method how, std::initializer_list<unsigned> bins) {
  rows.add(name, &Histogram<T>::counting, unnamed(how),
           byte_sizes("size", {256 * kMiB}, {.high = kGiB, .multiple_of = sizeof(std::uint16_t)}),
           Axis("bins", bins, {.high = 1 << 8 * sizeof(T)}),
           Choice<RandomDistribution>(
               "data", {{"uniform", RandomDistribution::kUniform}, {"skewed", RandomDistribution::kSkewed}}));
}

const Family kFamily(
    {.name = "Histogram",
     .group = "Algorithms",
     .explanation = "Counts samples by atomics in global memory, in a block's shared memory, in a cluster's, and by "
                    "CUB. Atomics on one global counter take turns, so counters nearer to the threads are far faster.",
     .claims = {{.taught = "Counting in shared memory first beats atomics in global memory.",
                 .row = "Histogram<uint8>/GlobalAtomics/size:256MiB/bins:256/data:uniform",
                 .over = "Histogram<uint8>/Private/size:256MiB/bins:256/data:uniform",
                 .low = 2,
                 .source = source::kOurs},
                {.taught = "Where samples collide, counters that are too many for a block are better kept in a cluster "
                           "than in one copy in global memory that all blocks share.",
                 .row = "Histogram<uint16>/GlobalAtomics/size:256MiB/bins:65536/data:skewed",
                 .over = "Histogram<uint16>/Cluster/size:256MiB/bins:65536/data:skewed",
                 .low = 1.1,
                 .source = source::kOurs}},
     .order = 860,
     .counter = "busiest_unit_pct",
     .code = code_in("kernels/algorithms/histogram.cu", {{"Slow: all blocks share the counters", {"in_global_memory"}},
                                                         {"Fast: each has its own", {"in_shared_memory"}}})},
    [](Rows& rows) {
      add<std::uint8_t>(rows, "GlobalAtomics", Method::kGlobalAtomics, {256});
      add<std::uint8_t>(rows, "Private", Method::kPrivate, {256});
      add<std::uint8_t>(rows, "PerLane", Method::kPerLane, {256});
      add<std::uint8_t>(rows, "Cub", Method::kCub, {256});
      add<std::uint16_t>(rows, "GlobalAtomics", Method::kGlobalAtomics, {4096, 65536});
      add<std::uint16_t>(rows, "Private", Method::kPrivate, {4096});
      add<std::uint16_t>(rows, "Cluster", Method::kCluster, {4096, 65536});
      add<std::uint16_t>(rows, "Cub", Method::kCub, {4096, 65536});
    });

}  // namespace
}  // namespace warpmark::histogram
