#pragma once

#include <cstddef>
#include <vector>

#include <warpmark/handles.hpp>

namespace warpmark {

/// Streams that fork from the timed one and join it again, so that its two events enclose the work of all.
class StreamGroup {
 public:
  explicit StreamGroup(std::size_t count) : branches_(count) {}

  [[nodiscard]] std::size_t size() const { return branches_.size(); }
  /// Goes round, so that any number of pieces can be dealt out.
  cudaStream_t operator[](std::size_t piece) const { return branches_[piece % size()].stream; }

  /// What `queue_work` puts on the group's streams starts after all that is on `trunk`, and ends before what follows.
  template <typename QueueWork>
  void branch_from(cudaStream_t trunk, const QueueWork& queue_work) const {
    fork_.record(trunk);
    for (const Branch& branch : branches_) cuda_check(cudaStreamWaitEvent(branch.stream, fork_, 0));
    queue_work();
    for (const Branch& branch : branches_) branch.done.record(branch.stream);
    for (const Branch& branch : branches_) cuda_check(cudaStreamWaitEvent(trunk, branch.done, 0));
  }

 private:
  struct Branch {
    Stream stream;
    Event done{cudaEventDisableTiming};
  };

  std::vector<Branch> branches_;
  Event fork_{cudaEventDisableTiming};
};

}  // namespace warpmark
