#include "bench/harness/device/stream_delay.hpp"

#include <warpmark/detail/driver.hpp>

namespace warpmark {

StreamDelay::StreamDelay()
    : wait_for_(reinterpret_cast<decltype(wait_for_)>(driver::find_function("cuStreamWaitEvent"))),
      is_capturing_(reinterpret_cast<decltype(is_capturing_)>(driver::find_function("cuStreamIsCapturing"))) {}

void StreamDelay::hold(CUstream stream, CUevent until) const {
  // A graph that is being recorded cannot wait for an event outside it.
  CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
  if (is_capturing_(stream, &capture) == CUDA_SUCCESS && capture == CU_STREAM_CAPTURE_STATUS_NONE)
    wait_for_(stream, until, 0);
}

void StreamDelay::start(const Which& which, CUevent first, CUevent second) {
  const std::lock_guard lock(mutex_);
  which_ = which;
  first_ = first;
  second_ = second;
  new_streams_ = 0;
  for (CUstream stream : which.streams) hold(stream, first);
}

void StreamDelay::stop() {
  const std::lock_guard lock(mutex_);
  which_ = {};
}

int StreamDelay::new_streams() const {
  const std::lock_guard lock(mutex_);
  return new_streams_;
}

void StreamDelay::created(CUstream stream) {
  const std::lock_guard lock(mutex_);
  if (new_streams_++ != which_.nth_new) return;
  which_.streams.insert(stream);
  hold(stream, first_);
}

void StreamDelay::recorded_on(CUstream stream) {
  const std::lock_guard lock(mutex_);
  if (which_.streams.contains(stream)) hold(stream, second_);
}

}  // namespace warpmark
