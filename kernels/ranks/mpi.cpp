// The team over MPI. No call's result is looked at: by default MPI answers an error by ending every rank.
#include <mpi.h>
#include <omp.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include <warpmark/units.hpp>

#include "kernels/ranks/launcher.hpp"

namespace warpmark {
namespace {

constexpr std::size_t kLargestPiece = kGiB;  // MPI counts in `int`.

/// Or each rank on a host would start a thread for every core that it may use.
void share_cores(int ranks_on_host) {
  if (std::getenv("OMP_NUM_THREADS") != nullptr) return;
  const int share = static_cast<int>(std::thread::hardware_concurrency()) / ranks_on_host;
  omp_set_num_threads(std::clamp(share, 1, omp_get_num_procs()));
}

bool is_done(MPI_Request& request) {
  int done = 0;
  MPI_Test(&request, &done, MPI_STATUS_IGNORE);
  return done != 0;
}

class MpiTeam final : public Team {
 public:
  MpiTeam() {
    int threading = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm host = MPI_COMM_NULL;
    int ranks_on_host = 0;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &host);
    MPI_Comm_size(host, &ranks_on_host);
    MPI_Comm_rank(host, &local_rank_);
    MPI_Comm_free(&host);
    share_cores(ranks_on_host);
  }
  ~MpiTeam() override { MPI_Finalize(); }

  [[nodiscard]] int size() const override { return size_; }
  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int local_rank() const override { return local_rank_; }

  std::string from_leader(const std::string& text) override {
    int length = static_cast<int>(text.size());
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ibcast(&length, 1, MPI_INT, 0, MPI_COMM_WORLD, &request);
    // A blocking call would spin, and take a core from the rows that the leader measures alone.
    while (!is_done(request)) std::this_thread::sleep_for(std::chrono::microseconds(200));
    std::string received = text;
    received.resize(length);
    MPI_Bcast(received.data(), length, MPI_CHAR, 0, MPI_COMM_WORLD);
    return received;
  }

  std::vector<std::string> gather(const std::string& text) override {
    const int width = 1 + static_cast<int>(max(static_cast<double>(text.size())));
    std::string all(static_cast<std::size_t>(width) * size_, '\0');
    text.copy(&all[static_cast<std::size_t>(width) * rank_], text.size());
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_CHAR, all.data(), width, MPI_CHAR, MPI_COMM_WORLD);
    std::vector<std::string> texts;
    for (std::size_t at = 0; at < all.size(); at += width) texts.emplace_back(&all[at]);
    return texts;
  }

  double max(double value) override {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return value;
  }

  void sum(std::vector<double>& values) override {
    MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  }

  void post_send(int to, const void* data, std::size_t bytes) override {
    post(MPI_Isend, to, static_cast<const char*>(data), bytes);
  }
  void post_receive(int from, void* data, std::size_t bytes) override {
    post(MPI_Irecv, from, static_cast<char*>(data), bytes);
  }
  void wait_for_posted() override {
    MPI_Waitall(static_cast<int>(posted_.size()), posted_.data(), MPI_STATUSES_IGNORE);
    posted_.clear();
  }

  [[noreturn]] void abort(int exit_code) override {
    MPI_Abort(MPI_COMM_WORLD, exit_code);
    std::_Exit(exit_code);
  }

 private:
  template <typename Call, typename Byte>
  void post(Call call, int peer, Byte* data, std::size_t bytes) {
    for (std::size_t at = 0; at < bytes; at += kLargestPiece) {
      const int count = static_cast<int>(std::min(bytes - at, kLargestPiece));
      call(data + at, count, MPI_BYTE, peer, 0, MPI_COMM_WORLD, &posted_.emplace_back());
    }
  }

  int size_ = 0;
  int rank_ = 0;
  int local_rank_ = 0;
  std::vector<MPI_Request> posted_;
};

}  // namespace

std::unique_ptr<Team> launched_team() {
  if (!started_with_others()) return std::make_unique<Team>();
  auto team = std::make_unique<MpiTeam>();
  if (team->size() > 1 || processes_started().value_or(1) <= 1) return team;
  throw CannotRun(
      "the launcher is not that of this build's MPI, so its processes cannot find each other: use the mpiexec "
      "that came with the MPI it was built with");
}

}  // namespace warpmark
