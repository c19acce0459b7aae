#include "kernels/support/texture.hpp"

#include <optional>

#include <warpmark/warpmark.hpp>

#include "kernels/memory/texture.hpp"

namespace warpmark::texture {
namespace {

template <Path Through>
void pixels(Row& row, Access access) {
  const Order order{access};
  const RandomBuffer<float> image(kPixels, {});
  DeviceBuffer<float> out(kPixels);
  const TextureObject linear = Through == Path::kTexture1d ? linear_texture(image.view()) : TextureObject();
  std::optional<TextureArray> array;
  if (Through == Path::kTexture2d) array.emplace(image.data(), cudaExtent{kSide, kSide, 0}, cudaTextureDesc{});
  const cudaTextureObject_t texture = array ? array->texture() : linear;

  row.measure(
      {.work = Work::moving(2 * out.size_bytes()),
       .bound = Bound::kDramCopy,
       .run = [&](cudaStream_t stream) { read_pixels(Through, image.data(), texture, out.data(), order, stream); },
       .check = [&] { return matches(out, [&](unsigned i) { return image[order(i)]; }); }});
}

void add_rows(Rows& rows) {
  const Choice<Access> accesses(
      "access", {{"linear", Access::kLinear}, {"local2d", Access::kLocal2d}, {"random", Access::kRandom}});
  rows.add<float>("Plain", pixels<Path::kPlain>, accesses);
  rows.add<float>("ReadOnly", pixels<Path::kReadOnly>, accesses);
  rows.add<float>("Tex1Dfetch", pixels<Path::kTexture1d>, accesses);
  rows.add<float>("Tex2D", pixels<Path::kTexture2d>, accesses);
}

const Family kFamily(
    {.name = "Texture",
     .group = "Memory",
     .explanation = "Reads an image in order, in small patches and at random, by plain loads, read-only loads and "
                    "textures. Textures were once the only cached path, but now all four share one cache.",
     .claims = {{.taught = "A texture beats global memory when access is close in two dimensions but not coalesced.",
                 .row = "Texture<float>/Plain/access:local2d",
                 .over = "Texture<float>/Tex2D/access:local2d",
                 .low = 1.1},
                {.taught = "A texture beats global memory when access is scattered.",
                 .row = "Texture<float>/Plain/access:random",
                 .over = "Texture<float>/Tex1Dfetch/access:random",
                 .low = 1.1}}},
    add_rows);

}  // namespace
}  // namespace warpmark::texture
