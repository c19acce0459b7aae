// All that a fixture needs.
#pragma once

#include <warpmark/buffer.hpp>
#include <warpmark/device.hpp>
#include <warpmark/family.hpp>
#include <warpmark/handles.hpp>
#include <warpmark/random.hpp>
#include <warpmark/stream_group.hpp>
#include <warpmark/verify.hpp>
