// Tuning points, some of which no card can launch.
#include <warpmark/warpmark.hpp>

namespace warpmark {
namespace {

template <int StaticWords>
__global__ void through_shared(int* out) {
  __shared__ volatile int fixed[StaticWords];
  extern __shared__ volatile int dynamic[];
  if (threadIdx.x > 0) return;
  fixed[0] = StaticWords;
  dynamic[0] = StaticWords;
  *out = fixed[0] - dynamic[0];
}

struct Tuned : GpuFixture {
  void point(benchmark::State& state, void (*kernel)(int*), unsigned threads, std::size_t shared_bytes) {
    DeviceBuffer<int> out(1);
    measure(state, {.run =
                        [&](cudaStream_t on) {
                          launch(kernel, {1, threads, shared_bytes}, on, out.data());
                        },
                    .check = [&] { return matches(out, std::vector{0}); }});
  }
};

const Family kTuned({.name = "Tuned"}, [](Rows& rows) {
  rows.add("Point", &Tuned::point, unnamed(&through_shared<256>), Axis("block", {0, 32, 2048}),
           byte_sizes("shared", {48 * kKiB, kMiB}));
});

}  // namespace
}  // namespace warpmark
