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
template <typename T>
struct Pipeline {
  const T* host_in;
  DeviceSpan<T> device;
  DeviceSpan<T> host_out;
  BusyWork work;
};

/// Cuts the data into a chunk for each stream, whose number must divide it.
template <typename T>
void queue_chunks(const Pipeline<T>& pipeline, Schedule schedule, const StreamGroup& streams);

}  // namespace warpmark::async_streams
