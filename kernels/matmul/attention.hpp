#pragma once

#include <cuda_bf16.h>
#include <cuda_runtime_api.h>

#include <cstddef>

#include <warpmark/units.hpp>
#include <warpmark/verdict.hpp>

namespace warpmark::attention {

using Bf16 = __nv_bfloat16;

inline constexpr int kHeadSize = 128;
inline constexpr float kScale = 0.08838835F;  ///< 1 / √128

/// out = softmax(q kᵀ × `kScale`) v, for each head of each sequence. All four are [heads][length][kHeadSize].
struct Heads {
  const Bf16* q;
  const Bf16* k;
  const Bf16* v;
  Bf16* out;
  int heads;
  int length;
  bool is_causal;  ///< A query then sees no later key.

  [[nodiscard]] WARPMARK_HOST_DEVICE std::size_t at(int head, int token) const {
    return (std::size_t{1} * head * length + token) * kHeadSize;
  }
  /// How many keys a query sees.
  [[nodiscard]] WARPMARK_HOST_DEVICE int keys_of(int query) const {
    return is_causal && query < length ? query + 1 : length;
  }
};

/// `scores` and `weights` each have room for heads × length × length values.
void through_memory(const Heads& heads, float* scores, Bf16* weights, cudaStream_t stream);
void in_tiles(const Heads& heads, cudaStream_t stream);
void by_mma(const Heads& heads, cudaStream_t stream);
/// If it `overlaps`, each softmax runs beside the next product.
void by_wgmma(const Heads& heads, bool overlaps, cudaStream_t stream);

/// By the definition, in `float`.
void reference(const Heads& heads, float* out);

/// For values within ±1. The weights are rounded to bf16 before the second product, and the result after it.
inline constexpr Tolerance kTolerance{.relative = 0x1p-7, .absolute = 0x1p-8};

}  // namespace warpmark::attention
