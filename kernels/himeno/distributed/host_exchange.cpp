// Down to pinned memory, across as the CPU's halos go, and up again. It needs no MPI that knows of CUDA.
#include <utility>

#include <warpmark/buffer.hpp>

#include "kernels/himeno/distributed/halo_exchange.hpp"

namespace warpmark::himeno {
namespace {

class HostExchange final : public HaloExchange {
 public:
  HostExchange(Team& team, Ports ports) : ports_(std::move(ports)), across_(cpu_ranks(team)) {}

  void start(const std::vector<Message>& messages) override {
    staged_ = messages;
    for (std::size_t n = 0; n < messages.size(); ++n) {
      const Message& message = messages[n];
      if (message.target != nullptr) staged_[n].target = buffer(2 * n, message.bytes);
      if (message.source == nullptr) continue;
      void* const outgoing = buffer(2 * n + 1, message.bytes);
      copy(message.from, outgoing, message.source, message.bytes);
      staged_[n].source = outgoing;
    }
  }

  void complete(const std::vector<Message>& messages) override {
    // This also waits for the uploads of the last exchange, whose buffers are about to be written again.
    for (const auto& [rank, port] : ports_) cuda_check(cudaStreamSynchronize(port.stream));
    across_->send(staged_);
    across_->receive(staged_);
    for (std::size_t n = 0; n < messages.size(); ++n) {
      const Message& message = messages[n];
      if (message.target != nullptr) copy(message.to, message.target, staged_[n].target, message.bytes);
    }
  }

 private:
  void* buffer(std::size_t slot, std::size_t bytes) {
    return buffers_.try_emplace({slot, bytes}, bytes, cudaHostAllocPortable).first->second.data();
  }

  void copy(int rank, void* to, const void* from, std::size_t bytes) const {
    const OnDevice current(ports_.at(rank).device);
    cuda_check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, ports_.at(rank).stream));
  }

  Ports ports_;
  std::unique_ptr<Ranks> across_;
  std::map<std::pair<std::size_t, std::size_t>, PinnedBuffer<char>> buffers_;
  std::vector<Message> staged_;
};

}  // namespace

std::unique_ptr<HaloExchange> host_exchange(Team& team, const Ports& ports) {
  return std::make_unique<HostExchange>(team, ports);
}

}  // namespace warpmark::himeno
