// All that a fixture needs, and under nvcc all that a kernel does. What is in `detail` may change; the rest stays.
#pragma once

#include <warpmark/buffer.hpp>
#include <warpmark/device.hpp>
#include <warpmark/family.hpp>
#include <warpmark/fixture.hpp>
#include <warpmark/handles.hpp>
#include <warpmark/random.hpp>
#include <warpmark/reference.hpp>
#include <warpmark/verify.hpp>

#ifdef __CUDACC__
#include <warpmark/launch.cuh>
#endif
