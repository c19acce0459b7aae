#include "kernels/algorithms/convolution.hpp"

#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"

namespace warpmark::convolution {
namespace {

constexpr Random<float> kPixels{.low = 0, .high = 256, .whole = true};

/// By the plain kernel, since the host would take minutes. The host checks 10,000 pixels of it, from corner to corner.
DeviceBuffer<float> convolved_plainly(int size, int side) {
  const RandomBuffer<float> in(std::size_t{1} * size * size, kPixels);
  const DeviceBuffer<float> weights(weights_of(side));
  DeviceBuffer<float> out(in.size());
  convolve(Method::kPlain, {in.data(), out.data(), size, size, side}, weights.data(), nullptr);
  const std::vector<float> pixels = out.to_host();
  constexpr std::size_t kLastSpot = 9'999;
  for (std::size_t spot = 0; spot <= kLastSpot; ++spot) {
    const std::size_t i = spot * (pixels.size() - 1) / kLastSpot;
    require_right(close_to("a pixel of the reference", pixels[i], convolved(in, size, size, side, i)));
  }
  return out;
}

template <typename T>
struct Convolution : GpuFixture {
  void filtering(benchmark::State& state, Method how, int size, int side) {
    const DeviceBuffer<T>& expected = cached_reference(convolved_plainly, size, side);
    const RandomBuffer<T> in(expected.size(), kPixels);
    const DeviceBuffer<T> weights(weights_of(side));
    DeviceBuffer<T> out(in.size());
    set_constant_filter(side);
    const Images images{in.data(), out.data(), size, size, side};
    measure(state, {.work = Work::of(2 * in.size_bytes(), 2 * in.size() * side * side),
                    .bound = side <= 5 || how == Method::kSeparable ? Bound::kDramCopy : kFmaBound<T>,
                    .run = [&](cudaStream_t stream) { convolve(how, images, weights.data(), stream); },
                    .check = [&] { return matches(out, expected); }});
  }
};

Claim gains(const std::string& taught, const std::string& before, const std::string& after,
            const char* by = source::kOurs) {
  return {.taught = taught,
          .row = "Convolution<float>/" + before + "/size:8192/filter:15x15",
          .over = "Convolution<float>/" + after + "/size:8192/filter:15x15",
          .low = 1.1,
          .source = by};
}

const Family kFamily(
    {.name = "Convolution",
     .group = "Algorithms",
     .explanation = "Filters an image, with the weights and the pixels ever nearer to the arithmetic. A small filter "
                    "can be as fast as a copy, and a large one is bound by its multiply-adds unless it is separable.",
     .claims = {gains("Use constant memory where all threads read one address, as for a large filter's weights.",
                      "Plain", "ConstantWeights", source::kSlides),
                gains("For a large filter, a shared tile with its halo beats loads through L1.", "ConstantWeights",
                      "SharedTile"),
                gains("Several pixels a thread save reads of that tile.", "SharedTile", "SeveralPixels"),
                gains("Apply a separable filter in two passes.", "Prefetched", "Separable")},
     .order = 395,
     .counter = "load_requests",
     .code = code_in("kernels/algorithms/convolution.cu",
                     {{"Slow: loads for each multiply-add", {"from_global_memory"}},
                      {"Fast: a tile, and several pixels a thread", {"from_a_tile"}}})},
    [](Rows& rows) {
      const Axis size("size", {8192}, {.high = 1 << 16});
      const Choice<int> filters("filter", {{"3x3", 3}, {"5x5", 5}, {"15x15", 15}});
      const auto add = [&](const char* name, Method how) {
        rows.add(name, &Convolution<float>::filtering, unnamed(how), size, filters);
      };
      add("Plain", Method::kPlain);
      add("ConstantWeights", Method::kConstantWeights);
      add("SharedTile", Method::kSharedTile);
      add("SeveralPixels", Method::kSeveralPixels);
      add("Prefetched", Method::kPrefetched);
      add("Separable", Method::kSeparable);
    });

}  // namespace
}  // namespace warpmark::convolution
