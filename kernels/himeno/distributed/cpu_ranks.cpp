#include <cstring>

#include "kernels/himeno/distributed/ranks.hpp"

namespace warpmark::himeno {
namespace {

class CpuRanks final : public Ranks {
 public:
  using Ranks::Ranks;

  [[nodiscard]] int count() const override { return team().size(); }
  [[nodiscard]] bool is_here(int rank) const override { return rank == team().rank(); }
  [[nodiscard]] int gpus() const override { return 0; }
  [[nodiscard]] std::string route() const override { return count() > 1 ? "MPI" : "memory"; }

  void on(int /*rank*/, const std::function<void(cudaStream_t)>& work) override { work(nullptr); }

  void send(const std::vector<Message>& messages) override {
    for (const Message& message : messages) {
      if (message.source == nullptr) {
        team().post_receive(message.from, message.target, message.bytes);
      } else if (message.target == nullptr) {
        team().post_send(message.to, message.source, message.bytes);
      } else {
        std::memcpy(message.target, message.source, message.bytes);
      }
    }
  }

  void receive(const std::vector<Message>& /*messages*/) override { team().wait_for_posted(); }
  void finish() override {}
};

}  // namespace

std::unique_ptr<Ranks> cpu_ranks(Team& team) { return std::make_unique<CpuRanks>(team); }

}  // namespace warpmark::himeno
