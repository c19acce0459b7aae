// The memory, streams and graphs that this process has made on the card, whoever made them: the tracer tells it of
// each.
#pragma once

#include <cuda.h>

#include <atomic>
#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <vector>

#include "bench/harness/device/stream_delay.hpp"

namespace warpmark {

class Ledger {
 public:
  struct Block {
    unsigned char* start;
    std::size_t bytes;

    [[nodiscard]] bool holds(const void* address) const { return address >= start && address < start + bytes; }
  };

  /// For the current context.
  Ledger();
  Ledger(const Ledger&) = delete;
  Ledger& operator=(const Ledger&) = delete;
  ~Ledger() = default;

  [[nodiscard]] CUcontext context() const { return context_; }

  /// Fills what is allocated from now on as a `DeviceBuffer` is filled, so that it cannot hold a right answer by
  /// chance.
  void poison_new_memory(bool on) { poisons_ = on; }
  /// On while a trace is taken.
  void note_graphs(bool on) { notes_graphs_ = on; }
  StreamDelay& delay() { return delay_; }

  // These are called from inside the driver's calls, on any thread, and throw nothing.
  void allocated(CUdeviceptr address, std::size_t bytes);
  void allocated_on(CUstream stream, CUdeviceptr address, std::size_t bytes);
  void freed(CUdeviceptr address);
  void created(CUstream stream);
  void destroyed(CUstream stream);
  void launched(CUgraphExec graph);
  void destroyed(CUgraphExec graph);

  /// After a time in which nobody has told it anything. Streams cannot be asked whether they live, so it forgets all.
  void forget_what_may_be_gone();

  /// A block lives as long as its memory does.
  [[nodiscard]] std::vector<std::shared_ptr<const Block>> blocks() const;
  [[nodiscard]] std::set<CUstream> streams() const;
  [[nodiscard]] bool has_traced_graphs() const;

 private:
  void add(CUdeviceptr address, std::size_t bytes);

  decltype(cuMemsetD8Async)* set_memory_;
  decltype(cuStreamSynchronize)* wait_for_;
  decltype(cuStreamIsCapturing)* is_capturing_;
  CUcontext context_ = nullptr;
  CUstream own_stream_ = nullptr;  // It lasts as long as the context.
  std::atomic<bool> poisons_ = false;
  std::atomic<bool> notes_graphs_ = false;
  StreamDelay delay_;
  mutable std::mutex mutex_;
  std::map<CUdeviceptr, std::shared_ptr<const Block>> blocks_;
  std::set<CUstream> streams_;
  std::set<CUgraphExec> traced_graphs_;
};

}  // namespace warpmark
