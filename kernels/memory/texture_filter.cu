// The texture unit fetches the texels around a point, handles the edges, converts bytes to floats and interpolates,
// all in one instruction. The price is precision: its weights have 8 bits.
#include <warpmark/launch.cuh>

#include "kernels/memory/texture_filter.hpp"

namespace warpmark::texture_filter {
namespace {

/// A block covers 16 × 16 texels, so that what it reads is compact at any angle.
template <int Dims>
__device__ unsigned texel_of_thread() {
  constexpr unsigned kTile = 16;
  constexpr unsigned kTilesAcross = kSide<Dims> / kTile;
  const unsigned y = blockIdx.x / kTilesAcross * kTile + threadIdx.x / kTile;
  return y * kSide<Dims> + blockIdx.x % kTilesAcross * kTile + threadIdx.x % kTile;
}

template <int Dims, typename Texel>
__global__ void by_hand(const Texel* __restrict__ texels, cudaTextureAddressMode edge, float* __restrict__ out) {
  const unsigned texel = texel_of_thread<Dims>();
  out[texel] = interpolate<Dims>(texels, source_of<Dims>(texel), edge);
}

template <int Dims>
__global__ void in_hardware(cudaTextureObject_t texture, float* out) {
  const unsigned texel = texel_of_thread<Dims>();
  const float3 at = source_of<Dims>(texel);
  out[texel] = Dims == 2 ? tex2D<float>(texture, at.x, at.y) : tex3D<float>(texture, at.x, at.y, at.z);
}

__global__ void cubic_by_hand(const float* __restrict__ texels, float* __restrict__ out) {
  const unsigned texel = texel_of_thread<2>();
  out[texel] = interpolate_cubic(texels, source_of<2>(texel));
}

// A linear fetch at the right place between two texels gives them any two positive weights. So four fetches do for 16
// loads (Sigg and Hadwiger, 2005).
__global__ void cubic_in_hardware(cudaTextureObject_t texture, float* out) {
  const unsigned texel = texel_of_thread<2>();
  const float3 at = source_of<2>(texel);
  const CubicTaps x(at.x);
  const CubicTaps y(at.y);
  const auto weight = [](const CubicTaps& taps, int pair) { return taps.weight[2 * pair] + taps.weight[2 * pair + 1]; };
  const auto place = [&](const CubicTaps& taps, int pair) {
    return (taps.first + 2 * pair + 0.5F + __fdividef(taps.weight[2 * pair + 1], weight(taps, pair))) / kSide<2>;
  };
  float sum = 0;
#pragma unroll
  for (int fetch = 0; fetch < 4; ++fetch)
    sum +=
        weight(x, fetch % 2) * weight(y, fetch / 2) * tex2D<float>(texture, place(x, fetch % 2), place(y, fetch / 2));
  out[texel] = sum;
}

}  // namespace

void rotate_cubic_by_hand(const float* texels, float* out, cudaStream_t stream) {
  launch(cubic_by_hand, one_thread_each(kTexels), stream, texels, out);
}

void rotate_cubic_in_hardware(cudaTextureObject_t texture, float* out, cudaStream_t stream) {
  launch(cubic_in_hardware, one_thread_each(kTexels), stream, texture, out);
}

template <int Dims, typename Texel>
void rotate_by_hand(const Texel* texels, cudaTextureAddressMode edge, float* out, cudaStream_t stream) {
  launch(by_hand<Dims, Texel>, one_thread_each(kTexels), stream, texels, edge, out);
}

template <int Dims>
void rotate_in_hardware(cudaTextureObject_t texture, float* out, cudaStream_t stream) {
  launch(in_hardware<Dims>, one_thread_each(kTexels), stream, texture, out);
}

template void rotate_by_hand<2>(const float*, cudaTextureAddressMode, float*, cudaStream_t);
template void rotate_by_hand<3>(const float*, cudaTextureAddressMode, float*, cudaStream_t);
template void rotate_by_hand<2>(const unsigned char*, cudaTextureAddressMode, float*, cudaStream_t);
template void rotate_in_hardware<2>(cudaTextureObject_t, float*, cudaStream_t);
template void rotate_in_hardware<3>(cudaTextureObject_t, float*, cudaStream_t);

}  // namespace warpmark::texture_filter
