#pragma once

#include <warpmark/span.hpp>

#include "kernels/support/busy_work.hpp"
#include "kernels/support/stream_group.hpp"

namespace warpmark::async_streams {

enum class Schedule {
  kDepthFirst,     ///< All three stages of one chunk are queued, then those of the next.
  kBreadthFirst,   ///< All the copies in, then all the kernels, then all the copies out.
  kDefaultStream,  ///< Depth first, but the kernels were left on the default stream.
  kImplicitSync,   ///< Depth first, with a buffer allocated and freed for each chunk.
};

/// Copy in, compute, copy out.
struct Pipeline {
  const float* host_in;
  DeviceSpan<float> device;
  DeviceSpan<float> host_out;
  BusyWork work;
};

/// Cuts the data into a chunk for each stream, whose number must divide it.
void queue_chunks(const Pipeline& pipeline, Schedule schedule, const StreamGroup& streams);

}  // namespace warpmark::async_streams
