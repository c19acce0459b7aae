// Makes a stream late, so that a trace shows whether anything waits for it.
#pragma once

#include <cuda.h>

#include <mutex>
#include <set>

namespace warpmark {

class StreamDelay {
 public:
  struct Which {
    std::set<CUstream> streams{};
    int nth_new = -1;  ///< Of the streams that are made after `start`, from 0.
  };

  StreamDelay();

  /// Their work waits for `first`. What follows an event on them waits for `second`: a join by that event misses it.
  void start(const Which& which, CUevent first, CUevent second);
  void stop();

  /// How many streams have been made since the last `start`.
  [[nodiscard]] int new_streams() const;

  // These are called from inside the driver's calls, on any thread, and throw nothing.
  void created(CUstream stream);
  void recorded_on(CUstream stream);

 private:
  void hold(CUstream stream, CUevent until) const;

  decltype(cuStreamWaitEvent)* wait_for_;
  decltype(cuStreamIsCapturing)* is_capturing_;
  mutable std::mutex mutex_;
  Which which_;
  CUevent first_ = nullptr;
  CUevent second_ = nullptr;
  int new_streams_ = 0;
};

}  // namespace warpmark
