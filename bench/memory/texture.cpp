#include "kernels/memory/texture.hpp"

#include <optional>

#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"
#include "kernels/support/texture.hpp"

namespace warpmark::texture {
namespace {

template <typename T, Path Through>
struct Texture : GpuFixture {
  void pixels(benchmark::State& state, Access access) {
    const RandomBuffer<T> image(kPixels, {});
    DeviceBuffer<T> out(kPixels);
    const TextureObject linear = Through == Path::kTexture1d ? linear_texture(image.view()) : TextureObject();
    std::optional<TextureArray> array;
    if (Through == Path::kTexture2d) array.emplace(image.data(), cudaExtent{kSide, kSide, 0}, cudaTextureDesc{});
    const cudaTextureObject_t texture = array ? array->texture() : linear;
    measure(state,
            {.work = Work::moving(2 * out.size_bytes()),
             .bound = Bound::kDramCopy,
             .run = [&](cudaStream_t on) { read_pixels(Through, image.data(), texture, out.data(), {access}, on); },
             .check = [&] { return matches(out, [&](unsigned i) { return image[Order{access}(i)]; }); }});
  }
};

template <typename T>
void add_rows(Rows& rows) {
  const Choice<Access> accesses(
      "access", {{"linear", Access::kLinear}, {"local2d", Access::kLocal2d}, {"random", Access::kRandom}});
  rows.add("Plain", &Texture<T, Path::kPlain>::pixels, accesses);
  rows.add("ReadOnly", &Texture<T, Path::kReadOnly>::pixels, accesses);
  rows.add("Tex1Dfetch", &Texture<T, Path::kTexture1d>::pixels, accesses);
  rows.add("Tex2D", &Texture<T, Path::kTexture2d>::pixels, accesses);
}

const Family kFamily(
    {.name = "Texture",
     .group = "Memory",
     .explanation = "Reads an image in order, in small patches and at random, by plain loads, read-only loads and "
                    "textures. Textures were once the only cached path, but now all four share one cache.",
     .claims = {{.taught = "A texture beats global memory when access is close in two dimensions but not coalesced.",
                 .row = "Texture<float>/Plain/access:local2d",
                 .over = "Texture<float>/Tex2D/access:local2d",
                 .low = 1.1,
                 .era = era::kTeslaOn},
                {.taught = "A texture beats global memory when access is scattered.",
                 .row = "Texture<float>/Plain/access:random",
                 .over = "Texture<float>/Tex1Dfetch/access:random",
                 .low = 1.1,
                 .era = era::kTeslaOn}},
     .order = 170,
     .counter = "texture_requests",
     .code = code_in("kernels/memory/texture.cu", {{"Four ways to read a pixel", {"read_kernel"}}})},
    add_rows<float>, add_rows<double>);

}  // namespace
}  // namespace warpmark::texture
