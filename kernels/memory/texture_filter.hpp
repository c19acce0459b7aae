// Rotating an image or each slice of a volume, with linear interpolation between texels.
#pragma once

#include <cuda_runtime_api.h>

#include <cmath>
#include <type_traits>

#include <warpmark/units.hpp>

namespace warpmark::texture_filter {

/// 2^24 texels either way.
template <int Dims>
inline constexpr int kSide = Dims == 2 ? 4096 : 256;
inline constexpr unsigned kTexels = 1U << 24U;

/// Where an output texel comes from, with the image running from 0 to 1. The corners come from outside it.
template <int Dims>
WARPMARK_HOST_DEVICE float3 source_of(unsigned texel) {
  constexpr float kCos = 0.8F;
  constexpr float kSin = 0.6F;
  constexpr unsigned kN = kSide<Dims>;
  const auto centre = [](unsigned index) { return (static_cast<float>(index % kN) + 0.5F) / kN - 0.5F; };
  const float x = centre(texel);
  const float y = centre(texel / kN);
  // A volume also moves along z by a part of a texel, so that there is something to interpolate.
  return {kCos * x - kSin * y + 0.5F, kSin * x + kCos * y + 0.5F, centre(texel / kN / kN) + 0.5F + 0.25F / kN};
}

/// The texel that stands in for one beyond the edge.
template <int Side>
WARPMARK_HOST_DEVICE int inside(int index, cudaTextureAddressMode edge) {
  if (edge == cudaAddressModeClamp) return index < 0 ? 0 : index - (index >= Side ? index - Side + 1 : 0);
  if (edge == cudaAddressModeWrap) return index & (Side - 1);
  const int folded = index & (2 * Side - 1);
  return folded < Side ? folded : 2 * Side - 1 - folded;
}

/// What the texture unit does, by hand: the weighted mean of the 4 or 8 texels around a point. Bytes count as 0 to 1.
template <int Dims, typename Texel>
WARPMARK_HOST_DEVICE float interpolate(const Texel* texels, float3 at, cudaTextureAddressMode edge) {
  constexpr int kN = kSide<Dims>;
  const float place[] = {at.x * kN - 0.5F, at.y * kN - 0.5F, at.z * kN - 0.5F};
  float sum = 0;
  for (int corner = 0; corner < 1 << Dims; ++corner) {
    float weight = 1;
    int index = 0;
    for (int axis = Dims - 1; axis >= 0; --axis) {
      const int far = corner >> axis & 1;
      const float below = floorf(place[axis]);
      weight *= far == 1 ? place[axis] - below : 1 - (place[axis] - below);
      index = index * kN + inside<kN>(static_cast<int>(below) + far, edge);
    }
    sum += weight * texels[index];
  }
  return std::is_integral_v<Texel> ? sum * (1.0F / 255) : sum;
}

/// Along one axis: the four texels around a point, and their weights under a cubic B-spline.
struct CubicTaps {
  WARPMARK_HOST_DEVICE explicit CubicTaps(float coordinate) {
    const float place = coordinate * kSide<2> - 0.5F;
    const float t = place - floorf(place);
    const float u = 1 - t;
    first = static_cast<int>(floorf(place)) - 1;
    weight[0] = u * u * u * (1.0F / 6);
    weight[1] = 2.0F / 3 - t * t * (2 - t) / 2;
    weight[2] = 2.0F / 3 - u * u * (2 - u) / 2;
    weight[3] = t * t * t * (1.0F / 6);
  }

  int first;
  float weight[4];
};

/// Cubic interpolation by hand: 16 loads. The edges are clamped.
WARPMARK_HOST_DEVICE float interpolate_cubic(const float* texels, float3 at) {
  const CubicTaps x(at.x);
  const CubicTaps y(at.y);
  float sum = 0;
  WARPMARK_UNROLL
  for (int tap = 0; tap < 16; ++tap) {
    const int row = inside<kSide<2>>(y.first + tap / 4, cudaAddressModeClamp);
    const int column = inside<kSide<2>>(x.first + tap % 4, cudaAddressModeClamp);
    sum += y.weight[tap / 4] * x.weight[tap % 4] * texels[row * kSide<2> + column];
  }
  return sum;
}

template <int Dims, typename Texel>
void rotate_by_hand(const Texel* texels, cudaTextureAddressMode edge, float* out, cudaStream_t stream);

/// `texture` must filter linearly, and take normalised coordinates.
template <int Dims>
void rotate_in_hardware(cudaTextureObject_t texture, float* out, cudaStream_t stream);

/// The same two with a cubic filter, for an image with clamped edges.
void rotate_cubic_by_hand(const float* texels, float* out, cudaStream_t stream);
void rotate_cubic_in_hardware(cudaTextureObject_t texture, float* out, cudaStream_t stream);

}  // namespace warpmark::texture_filter
