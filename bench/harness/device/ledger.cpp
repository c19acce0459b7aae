#include "bench/harness/device/ledger.hpp"

#include <bit>

#include <warpmark/allocation.hpp>
#include <warpmark/detail/driver.hpp>

namespace warpmark {
namespace {

template <typename Function>
Function* from_driver(const char* symbol) {
  return reinterpret_cast<Function*>(driver::find_function(symbol));
}

}  // namespace

Ledger::Ledger()
    : set_memory_(from_driver<decltype(cuMemsetD8Async)>("cuMemsetD8Async")),
      wait_for_(from_driver<decltype(cuStreamSynchronize)>("cuStreamSynchronize")),
      is_capturing_(from_driver<decltype(cuStreamIsCapturing)>("cuStreamIsCapturing")) {
  driver::call<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent", &context_);
  driver::call<decltype(cuStreamCreate)>("cuStreamCreate", &own_stream_, CU_STREAM_NON_BLOCKING);
}

void Ledger::allocated(CUdeviceptr address, std::size_t bytes) {
  if (poisons_ && set_memory_(address, detail::kPoison, bytes, own_stream_) == CUDA_SUCCESS) wait_for_(own_stream_);
  add(address, bytes);
}

void Ledger::allocated_on(CUstream stream, CUdeviceptr address, std::size_t bytes) {
  // What a graph allocates exists only while that graph runs.
  CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
  if (is_capturing_(stream, &capture) != CUDA_SUCCESS || capture != CU_STREAM_CAPTURE_STATUS_NONE) return;
  if (poisons_) set_memory_(address, detail::kPoison, bytes, stream);
  add(address, bytes);
}

void Ledger::add(CUdeviceptr address, std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  if (bytes > 0) blocks_[address] = std::make_shared<const Block>(Block{std::bit_cast<unsigned char*>(address), bytes});
}

void Ledger::freed(CUdeviceptr address) {
  const std::lock_guard lock(mutex_);
  blocks_.erase(address);
}

void Ledger::created(CUstream stream) {
  delay_.created(stream);
  const std::lock_guard lock(mutex_);
  streams_.insert(stream);
}

void Ledger::destroyed(CUstream stream) {
  const std::lock_guard lock(mutex_);
  streams_.erase(stream);
}

void Ledger::launched(CUgraphExec graph) {
  const std::lock_guard lock(mutex_);
  if (notes_graphs_) traced_graphs_.insert(graph);
}

void Ledger::destroyed(CUgraphExec graph) {
  const std::lock_guard lock(mutex_);
  traced_graphs_.erase(graph);
}

bool Ledger::has_traced_graphs() const {
  const std::lock_guard lock(mutex_);
  return !traced_graphs_.empty();
}

void Ledger::forget_what_may_be_gone() {
  auto* const range_of = from_driver<decltype(cuMemGetAddressRange)>("cuMemGetAddressRange_v2");
  const std::lock_guard lock(mutex_);
  streams_.clear();
  std::erase_if(blocks_, [&](const auto& block) {
    CUdeviceptr start = 0;
    std::size_t bytes = 0;
    return range_of(&start, &bytes, block.first) != CUDA_SUCCESS || start != block.first ||
           bytes != block.second->bytes;
  });
}

std::vector<std::shared_ptr<const Ledger::Block>> Ledger::blocks() const {
  const std::lock_guard lock(mutex_);
  std::vector<std::shared_ptr<const Block>> all;
  all.reserve(blocks_.size());
  for (const auto& [address, block] : blocks_) all.push_back(block);
  return all;
}

std::set<CUstream> Ledger::streams() const {
  const std::lock_guard lock(mutex_);
  return streams_;
}

}  // namespace warpmark
