#include "kernels/algorithms/softmax.hpp"

#include <cuda_bf16.h>

#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"

namespace warpmark::softmax {
namespace {

template <typename T>
struct Softmax : GpuFixture {
  /// As many rows as fill `bytes`.
  void normalising(benchmark::State& state, Method how, std::size_t bytes, int columns) {
    const RandomBuffer<T> in(round_up<std::size_t>(bytes / sizeof(T), columns), {.low = -8, .high = 8});
    DeviceBuffer<T> out(in.size());
    measure(state, {.work = Work::moving(2 * in.size_bytes()),
                    .bound = Bound::kDramCopy,
                    .run = [&](cudaStream_t stream) { normalise(how, in.view(), out.data(), columns, stream); },
                    .check = [&] { return matches(out, reference(in.view(), columns), tolerance_of<T>()); }});
  }
};

template <typename T>
void add_rows(Rows& rows) {
  const auto size = byte_sizes("size", {512 * kMiB}, {.high = 2 * kGiB, .multiple_of = sizeof(T)});
  const auto columns = [](std::initializer_list<int> list) { return Axis("columns", list, {.high = 1 << 24}); };
  rows.add("ThreePasses", &Softmax<T>::normalising, unnamed(Method::kThreePasses), size, columns({1024, 8192, 131072}));
  rows.add("Online", &Softmax<T>::normalising, unnamed(Method::kOnline), size, columns({1024, 8192, 131072}));
  rows.add("OneRead", &Softmax<T>::normalising, unnamed(Method::kOneRead), size, columns({1024, 8192}));
  rows.add("Cluster", &Softmax<T>::normalising, unnamed(Method::kCluster), size, columns({131072}));
}

Claim reads_less(const std::string& taught, const std::string& slower, const std::string& faster, int columns) {
  return {.taught = taught,
          .row = concat("Softmax<bf16>/", slower, "/size:512MiB/columns:", columns),
          .over = concat("Softmax<bf16>/", faster, "/size:512MiB/columns:", columns),
          .low = 1.1,
          .source = source::kOurs};
}

const Family kFamily(
    {.name = "Softmax",
     .group = "Algorithms",
     .explanation =
         "Normalises rows in three passes, in two, and from registers after one read, where a long row takes a "
         "cluster of blocks. Only the last can be as fast as a copy, once rows are too long for the caches.",
     .claims = {reads_less("An online softmax beats three passes.", "ThreePasses", "Online", 131072),
                reads_less("Keeping a row in registers beats reading it again.", "Online", "OneRead", 8192),
                reads_less("A cluster lets a long row be read once.", "Online", "Cluster", 131072)},
     .order = 840,
     .counter = "load_requests",
     .code = code_in("kernels/algorithms/softmax.cu",
                     {{"Slow: three reads", {"three_passes"}}, {"Fast: one", {"one_read"}}})},
    add_rows<float>, add_rows<__nv_bfloat16>);

}  // namespace
}  // namespace warpmark::softmax
