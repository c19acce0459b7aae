// Taking one sample of a job.
#pragma once

#include <array>
#include <chrono>
#include <optional>
#include <set>

#include <warpmark/buffer.hpp>
#include <warpmark/handles.hpp>
#include <warpmark/job.hpp>
#include <warpmark/random.hpp>

#include "bench/harness/device/probes.hpp"
#include "bench/harness/device/tracer.hpp"
#include "bench/harness/process/supervisor.hpp"

namespace warpmark {

template <typename Function>
double host_seconds(const Function& function) {
  const auto start = std::chrono::steady_clock::now();
  function();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// A job that runs `job.run` the first time, `other` the second, and so on. Both must outlive it.
inline Job taking_turns(const Job& job, const std::function<void(cudaStream_t)>& other) {
  Job both = job;
  both.run = [&job, &other, turn = 0](cudaStream_t stream) mutable { (turn++ % 2 == 0 ? job.run : other)(stream); };
  return both;
}

class Timer {
 public:
  Timer() = default;
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  virtual ~Timer() = default;

  /// What comes before `run`, untimed. It is queued, not waited for.
  virtual void prepare(const Job& job, Cache cache) = 0;

  /// The seconds of one `run`, which has finished on return. None if the blocking kernel timed out.
  virtual std::optional<double> time(const Job& job, Clock clock) = 0;

  /// The clock that comes closest to the wanted one here.
  [[nodiscard]] virtual Clock closest(Clock wanted) const = 0;

  /// Calls `samples`, and returns what the card did meanwhile. None, with no call, if there is no tracing.
  virtual std::optional<std::vector<Activity>> trace(const std::function<void()>& /*samples*/) { return std::nullopt; }
  /// Called at the start of a traced run, it makes one stream's work late by so many seconds.
  using Delay = std::function<void(double seconds)>;
  /// Together they cover these streams of the last trace.
  virtual std::vector<Delay> delays_for(const std::set<std::uint32_t>& /*streams*/) { return {}; }

  /// By the host's clock.
  virtual double wall_seconds(const std::function<void()>& work) { return host_seconds(work); }

  /// Prepares and times as the job asks. None if the blocking kernel timed out.
  std::optional<double> sample(const Job& job, Clock clock) {
    sign_of_life();
    prepare(job, clock == Clock::kHost ? Cache::kWarm : job.cache);
    return time(job, clock);
  }

  /// Without blocking kernel or flush. A first launch must go this way: loading its module waits for every running
  /// kernel.
  double run_plainly(const Job& job) {
    sign_of_life();
    prepare(job, Cache::kWarm);
    return time_plainly(job);
  }
  double time_plainly(const Job& job) {
    return time(job, job.clock == Clock::kHost ? Clock::kHost : Clock::kEvents).value();
  }
};

/// For rows that use no GPU.
class CpuTimer final : public Timer {
 public:
  void prepare(const Job& job, Cache cache) override;
  std::optional<double> time(const Job& job, Clock clock) override;
  [[nodiscard]] Clock closest(Clock /*wanted*/) const override { return Clock::kHost; }
};

class GpuTimer final : public Timer {
 public:
  /// `tracer` may be null.
  explicit GpuTimer(Tracer* tracer);
  void prepare(const Job& job, Cache cache) override;
  std::optional<double> time(const Job& job, Clock clock) override;
  [[nodiscard]] Clock closest(Clock wanted) const override;

  std::optional<std::vector<Activity>> trace(const std::function<void()>& samples) override;
  std::vector<Delay> delays_for(const std::set<std::uint32_t>& streams) override;

  /// The addresses of its buffers on the card.
  [[nodiscard]] std::set<const void*> own_memory() const { return {flush_.data(), sink_.data()}; }

  /// The card's clock at this moment. 0 under a tool, which would report the kernel that measures it.
  double clock_hertz();

 private:
  Delay delay_of(const StreamDelay::Which& which);

  Stream stream_;
  Event start_;
  Event stop_;
  Owned<cudaStream_t, cudaStreamDestroy> for_delays_;
  std::array<Event, 2> delay_ends_;
  PinnedBuffer<probes::BlockingFlags> flags_{1};
  PinnedBuffer<double> hertz_{1};
  RandomBuffer<unsigned> flush_;
  DeviceBuffer<unsigned> sink_{1};
  bool can_block_;
  Tracer* tracer_;
  bool marks_runs_ = false;
};

}  // namespace warpmark
