// Each rank has a stream for its sweeps and one for its halos, and an event with which either waits for the other.
#include <algorithm>
#include <chrono>
#include <thread>

#include <warpmark/text.hpp>

#include "kernels/himeno/distributed/halo_exchange.hpp"
#include "kernels/himeno/distributed/placement.hpp"
#include "kernels/support/priority_stream.hpp"

namespace warpmark::himeno {
namespace {

/// NCCL's kernels wait for their peers without a limit of their own. The longest sample takes about a second.
constexpr std::chrono::seconds kPatience{120};

/// On the device that is current when it is made.
struct Card {
  int device = current_device();
  Stream sweeps;
  // NCCL copies with kernels, which must not queue behind the blocks of the sweep that is to hide them.
  Owned<cudaStream_t, cudaStreamDestroy> halos = stream_of_highest_priority();
  Event handover{cudaEventDisableTiming};

  void hand_over(cudaStream_t from, cudaStream_t to) const {
    const OnDevice current(device);
    handover.record(from);
    cuda_check(cudaStreamWaitEvent(to, handover, 0));
  }
};

std::vector<GpuIdentity> gathered(Team& team, const GpuIdentity& own) {
  const std::vector<std::string> uuids = team.gather(own.uuid);
  const std::vector<std::string> slots = team.gather(own.slot);
  std::vector<GpuIdentity> all(uuids.size());
  for (std::size_t rank = 0; rank < all.size(); ++rank) all[rank] = {uuids[rank], slots[rank]};
  return all;
}

class GpuRanks final : public Ranks {
 public:
  GpuRanks(Team& team, int count_if_alone) : Ranks(team), count_(team.size() > 1 ? team.size() : count_if_alone) {
    Ports ports;
    std::vector<GpuIdentity> gpus;
    team.together([&] {
      const std::vector<int> devices = count_ == team.size() ? std::vector{current_device()} : usable_gpus();
      for (int n = 0; n < count_ / team.size(); ++n) {
        const OnDevice current(devices[n % devices.size()]);
        const Card& card = cards_[team.rank() + n];
        ports[team.rank() + n] = {card.device, card.halos};
        gpus.push_back(GpuIdentity::of(card.device));
      }
    });
    if (team.size() > 1) gpus = gathered(team, gpus.front());
    gpus_ = count_gpus(gpus);

    const bool wants_nccl = each_has_own_card(gpus);
    const std::vector<std::string> obstacles = team.gather(wants_nccl ? why_no_nccl() : "");
    const std::string obstacle = *std::max_element(obstacles.begin(), obstacles.end());
    const bool use_nccl = wants_nccl && obstacle.empty();
    exchange_ = use_nccl ? nccl_exchange(team, ports, count_) : host_exchange(team, ports);
    route_ = use_nccl ? "NCCL" : concat("the host", obstacle.empty() ? "" : " (" + obstacle + ")");
  }

  [[nodiscard]] int count() const override { return count_; }
  [[nodiscard]] bool is_here(int rank) const override { return cards_.contains(rank); }
  [[nodiscard]] int gpus() const override { return gpus_; }
  [[nodiscard]] std::string route() const override { return route_; }

  void on(int rank, const std::function<void(cudaStream_t)>& work) override {
    const OnDevice current(cards_.at(rank).device);
    work(cards_.at(rank).sweeps);
  }

  void send(const std::vector<Message>& messages) override {
    for (const auto& [rank, card] : cards_) card.hand_over(card.sweeps, card.halos);
    exchange_->start(messages);
  }

  void receive(const std::vector<Message>& messages) override {
    exchange_->complete(messages);
    for (const auto& [rank, card] : cards_) card.hand_over(card.halos, card.sweeps);
  }

  void finish() override {
    const auto deadline = std::chrono::steady_clock::now() + kPatience;
    for (const auto& [rank, card] : cards_) {
      cudaError_t status = cudaSuccess;
      while ((status = cudaStreamQuery(card.sweeps)) == cudaErrorNotReady) {
        if (std::chrono::steady_clock::now() > deadline) {
          throw CudaError(concat("rank ", rank, " has waited ", kPatience.count(), " s for its halos"));
        }
        std::this_thread::yield();
      }
      cuda_check(status);
    }
  }

  void cancel() override { exchange_->cancel(); }

 private:
  int count_;
  int gpus_ = 0;
  std::map<int, Card> cards_;
  std::unique_ptr<HaloExchange> exchange_;
  std::string route_;
};

}  // namespace

std::unique_ptr<Ranks> gpu_ranks(Team& team, int count_if_alone) {
  return std::make_unique<GpuRanks>(team, count_if_alone);
}

}  // namespace warpmark::himeno
