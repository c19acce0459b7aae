#include "kernels/memory/texture_filter.hpp"

#include <algorithm>

#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"
#include "kernels/support/texture.hpp"

namespace warpmark::texture_filter {
namespace {

template <typename Texel>
cudaTextureDesc linear_sampling(cudaTextureAddressMode edge) {
  cudaTextureDesc sampling{};
  std::fill_n(sampling.addressMode, 3, edge);
  sampling.filterMode = cudaFilterModeLinear;
  sampling.readMode = std::is_integral_v<Texel> ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
  sampling.normalizedCoords = 1;
  return sampling;
}

template <typename Texel, int Dims, bool InHardware, bool Cubic = false>
struct TextureFilter : GpuFixture {
  void rotation(benchmark::State& state, cudaTextureAddressMode edge) {
    const Random<Texel> random{.low = 0, .high = std::is_integral_v<Texel> ? 255 : 1};
    std::vector<Texel> texels(kTexels);
    for (unsigned i = 0; i < kTexels; ++i) texels[i] = random(i);
    const DeviceBuffer<Texel> plain(texels);
    const TextureArray array(plain.data(), {kSide<Dims>, kSide<Dims>, Dims == 2 ? 0 : kSide<Dims>},
                             linear_sampling<Texel>(edge));
    DeviceBuffer<float> out(kTexels);

    const auto run = [&](cudaStream_t stream) {
      if constexpr (InHardware) {
        (Cubic ? rotate_cubic_in_hardware : rotate_in_hardware<Dims>)(array.texture(), out.data(), stream);
      } else if constexpr (Cubic) {
        rotate_cubic_by_hand(plain.data(), out.data(), stream);
      } else {
        rotate_by_hand<Dims>(plain.data(), edge, out.data(), stream);
      }
    };
    const auto expected = [&](unsigned i) {
      if constexpr (Cubic) return interpolate_cubic(texels.data(), source_of<2>(i));
      return interpolate<Dims>(texels.data(), source_of<Dims>(i), edge);
    };
    // Each axis has a weight in steps of 1/256 in hardware, and by hand a coordinate that is rounded to float.
    const Tolerance tolerance{.absolute = Dims * (InHardware ? 1.0 / 256 : 0) + 2e-3};
    measure(state, {.work = Work::moving(plain.size_bytes() + out.size_bytes()),
                    .bound = Bound::kDramCopy,
                    .reuses_on_chip = true,
                    .run = run,
                    .check = [&] { return matches(out, expected, tolerance); }});
  }
};

template <typename Texel, int Dims>
void add_pair(Rows& rows, const Choice<cudaTextureAddressMode>& edges) {
  rows.add("Hardware", &TextureFilter<Texel, Dims, true>::rotation, FixedAxis{"dims", concat(Dims)}, edges);
  rows.add("ByHand", &TextureFilter<Texel, Dims, false>::rotation, FixedAxis{"dims", concat(Dims)}, edges);
}

const Family kFamily(
    {.name = "TextureFilter",
     .group = "Memory",
     .explanation = "Rotates an image or a volume, interpolating in the texture unit or by hand. The hardware also "
                    "handles the edges and converts bytes, but its weights have only 8 bits.",
     .claims = {{.taught = "Interpolating in the texture unit beats doing the same by hand.",
                 .row = "TextureFilter<float>/ByHand/dims:2/edge:clamp",
                 .over = "TextureFilter<float>/Hardware/dims:2/edge:clamp",
                 .low = 1.1,
                 .source = source::kOurs},
                {.taught = "Four linear fetches make a cubic filter faster than 16 loads do.",
                 .row = "TextureFilter<float>/ByHand/filter:cubic",
                 .over = "TextureFilter<float>/Hardware/filter:cubic",
                 .low = 1.1,
                 .source = source::kOurs}},
     .order = 180,
     .counter = "texture_requests",
     .code = code_in("kernels/memory/texture_filter.cu", {{"Slow: four or eight loads, and their weights", {"by_hand"}},
                                                          {"Fast: one fetch", {"in_hardware"}}})},
    [](Rows& rows) {
      const Named<cudaTextureAddressMode> clamp{"clamp", cudaAddressModeClamp};
      add_pair<float, 2>(rows, {"edge", {clamp, {"wrap", cudaAddressModeWrap}, {"mirror", cudaAddressModeMirror}}});
      add_pair<float, 3>(rows, {"edge", {clamp}});
      add_pair<unsigned char, 2>(rows, {"edge", {clamp}});
      const FixedAxis cubic{"filter", "cubic"};
      rows.add("Hardware", &TextureFilter<float, 2, true, true>::rotation, cubic, unnamed(clamp.value));
      rows.add("ByHand", &TextureFilter<float, 2, false, true>::rotation, cubic, unnamed(clamp.value));
    });

}  // namespace
}  // namespace warpmark::texture_filter
