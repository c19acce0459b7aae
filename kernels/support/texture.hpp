#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

#include <warpmark/handles.hpp>
#include <warpmark/span.hpp>

namespace warpmark {

using Texture = Owned<cudaTextureObject_t, cudaDestroyTextureObject>;

/// A texture for `tex1Dfetch` over plain device memory. Textures have no `double`: fetch `int2` for it.
/// Throws `CannotRun` if the array is longer than the card's textures can be.
Texture linear_texture(DeviceSpan<const float> values);
Texture linear_texture(DeviceSpan<const double> values);

}  // namespace warpmark
