#pragma once

#include <functional>

#include <warpmark/job.hpp>

namespace warpmark {

/// One call of a row's body. The library makes one for each trial round and each repetition, and passes the body
/// nothing but its state. So while an entry lives, this is how `measure(state, job)` finds it.
class Entry {
 public:
  Entry() { open = this; }
  Entry(const Entry&) = delete;
  Entry& operator=(const Entry&) = delete;
  virtual ~Entry() { open = nullptr; }

  /// Null between entries.
  static Entry* current() { return open; }

  virtual double measure(const Job& job) = 0;
  virtual double relative_time(const Job& job, const std::function<void(cudaStream_t)>& other) = 0;

 private:
  static inline Entry* open = nullptr;  // NOLINT(readability-identifier-naming): it is static.
};

}  // namespace warpmark
