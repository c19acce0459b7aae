#pragma once

#include <warpmark/handles.hpp>

namespace warpmark {

/// On a card without priorities, that is the ordinary one.
inline Owned<cudaStream_t, cudaStreamDestroy> stream_of_highest_priority() {
  int lowest = 0;
  int highest = 0;
  cuda_check(cudaDeviceGetStreamPriorityRange(&lowest, &highest));
  Owned<cudaStream_t, cudaStreamDestroy> stream;
  cuda_check(cudaStreamCreateWithPriority(stream.put(), cudaStreamDefault, highest));
  return stream;
}

}  // namespace warpmark
