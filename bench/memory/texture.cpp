#include "kernels/memory/texture.hpp"

#include <optional>

#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"
#include "kernels/support/texture.hpp"

namespace warpmark::texture {
namespace {

/// Random pixels, and the object through which a path reads them.
template <typename T>
struct BoundImage {
  BoundImage(Path path, std::size_t side, Random<T> values) : pixels(side * side, values), image{pixels.data(), 0} {
    if (path == Path::kTexture1d) image.object = linear = linear_texture(pixels.view());
    if (path != Path::kTexture2d && path != Path::kSurface) return;
    array.emplace(pixels.data(), cudaExtent{side, side, 0}, cudaTextureDesc{}, path == Path::kSurface);
    image.object = path == Path::kSurface ? array->surface() : array->texture();
  }

  RandomBuffer<T> pixels;
  TextureObject linear;
  std::optional<TextureArray> array;
  Image<T> image;
};

template <typename T>
struct Texture : GpuFixture {
  void once(benchmark::State& state, Path path, Access access) {
    const BoundImage<T> in(path, kSide, {});
    DeviceBuffer<T> out(kPixels);
    measure(state, {.work = Work::moving(2 * out.size_bytes()),
                    .bound = Bound::kDramCopy,
                    .run = [&](cudaStream_t on) { read_pixels(path, in.image, out.data(), {access}, on); },
                    .check = [&] { return matches(out, [&](unsigned i) { return in.pixels[Order{access}(i)]; }); }});
  }

  template <Reuse Pattern>
  void often(benchmark::State& state, Path path) {
    const BoundImage<T> in(path, kSmallSide, {.high = 100, .whole = true});
    DeviceBuffer<T> out(kSmallPixels);
    const auto expected = [&](unsigned thread) {
      Walk<Pattern> walk(thread);
      double sum = 0;
      for (int n = 0; n < kReads; ++n) {
        const uint2 at = walk.next();
        sum += in.pixels[at.y * kSmallSide + at.x];
      }
      return sum;
    };
    measure(state, {.work = Work::moving(out.size_bytes() * kReads),
                    .cache = Cache::kWarm,
                    .run = [&](cudaStream_t on) { sum_pixels<Pattern>(path, in.image, out.data(), on); },
                    .check = [&] { return matches(out, expected); }});
  }
};

template <typename T>
void add_rows(Rows& rows) {
  const std::vector<Named<Path>> paths{{"Plain", Path::kPlain},
                                       {"ReadOnly", Path::kReadOnly},
                                       {"Tex1Dfetch", Path::kTexture1d},
                                       {"Tex2D", Path::kTexture2d},
                                       {"Surface", Path::kSurface}};
  const auto add_paths = [&](auto method, const auto& axis) {
    for (const auto& [variant, path] : paths) rows.add(variant, method, unnamed(path), axis);
  };
  add_paths(&Texture<T>::once,
            Choice<Access>("access",
                           {{"linear", Access::kLinear}, {"local2d", Access::kLocal2d}, {"random", Access::kRandom}}));
  if constexpr (std::is_same_v<T, float>) {
    add_paths(&Texture<T>::template often<Reuse::kFilter>, FixedAxis{"reuse", "filter"});
    add_paths(&Texture<T>::template often<Reuse::kWindow>, FixedAxis{"reuse", "window"});
    add_paths(&Texture<T>::template often<Reuse::kTable>, FixedAxis{"reuse", "table"});
  }
}

const Family kFamily(
    {.name = "Texture",
     .group = "Memory",
     .explanation = "Reads an image once or over and over, by plain loads, read-only loads, textures and a surface. "
                    "Textures were once the only cached path; now all share one cache, and differ in layout and in how "
                    "fast they look addresses up.",
     .claims = {{.taught =
                     "For data that is already in the cache, a texture is slower than a plain load that coalesces.",
                 .row = "Texture<float>/Tex1Dfetch/reuse:filter",
                 .over = "Texture<float>/Plain/reuse:filter",
                 .low = 1.1,
                 .source = source::kOurs},
                {.taught = "A texture wins when threads reuse pixels that are close in two dimensions.",
                 .row = "Texture<float>/Plain/reuse:window",
                 .over = "Texture<float>/Tex2D/reuse:window",
                 .low = 1.1,
                 .source = source::kRomanenko},
                {.taught = "A texture wins for scattered reads of a table that is too large for shared memory.",
                 .row = "Texture<float>/Plain/reuse:table",
                 .over = "Texture<float>/Tex1Dfetch/reuse:table",
                 .low = 1.1,
                 .source = source::kRomanenko}},
     .order = 170,
     .counter = "texture_requests",
     .code = code_in("kernels/memory/texture.cu", {{"Five ways to read a pixel", {"pixel_at"}},
                                                   {"The kernel in which the way matters", {"read_often"}}})},
    add_rows<float>, add_rows<double>);

}  // namespace
}  // namespace warpmark::texture
