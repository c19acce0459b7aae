#include "bench/harness/measure/timer.hpp"

#include <cstdlib>
#include <string_view>
#include <vector>

#include <warpmark/detail/cuda_tool.hpp>
#include <warpmark/device.hpp>

namespace warpmark {
namespace {

constexpr double kLongestBlockSeconds = 0.5;  // Far longer than queueing takes, and under a display's watchdog.
constexpr std::size_t kFlushInCaches = 3;  // Replacement is not strictly oldest first, so one cache's worth is too few.

/// Holds a stream while it lives, so that all of a sample is queued before any of it starts.
class BlockedStream {
 public:
  BlockedStream(volatile probes::BlockingFlags* flags, cudaStream_t stream) : flags_(flags) {
    flags_->released = 0;
    probes::block_stream(flags_, kLongestBlockSeconds, stream);
  }
  BlockedStream(const BlockedStream&) = delete;
  BlockedStream& operator=(const BlockedStream&) = delete;
  ~BlockedStream() { flags_->released = 1; }

 private:
  volatile probes::BlockingFlags* flags_;
};

bool launches_block() {
  const char* const value = std::getenv("CUDA_LAUNCH_BLOCKING");
  return value != nullptr && std::string_view(value) == "1";
}

}  // namespace

void CpuTimer::prepare(const Job& job, Cache /*cache*/) {
  if (job.prepare) job.prepare(nullptr);
}

std::optional<double> CpuTimer::time(const Job& job, Clock /*clock*/) {
  return host_seconds([&] { job.run(nullptr); });
}

GpuTimer::GpuTimer(Tracer* tracer)
    : flush_(kFlushInCaches * device_attribute(cudaDevAttrL2CacheSize) / sizeof(unsigned), {}),
      can_block_(!launches_block() && !under_cuda_tool()),
      tracer_(tracer) {
  if (tracer == nullptr) return;
  cuda_check(cudaStreamCreateWithFlags(for_delays_.put(), cudaStreamNonBlocking));
  // A kernel's first launch waits for the card, so it must not be behind the blocking kernel.
  probes::mark_start(stream_);
  probes::mark_end(stream_);
  probes::hold(0, stream_);
}

Clock GpuTimer::closest(Clock wanted) const {
  return wanted == Clock::kGatedEvents && !can_block_ ? Clock::kEvents : wanted;
}

void GpuTimer::prepare(const Job& job, Cache cache) {
  if (job.prepare) job.prepare(stream_);
  // By reading: lines that a flush had written would be written back on the row's time.
  if (cache == Cache::kFlushed) probes::read(flush_.view(), sink_.data(), stream_);
}

std::optional<double> GpuTimer::time(const Job& job, Clock clock) {
  // Without the blocking kernel the host's own time counts, and must not hide behind a flush that is still running.
  if (clock != Clock::kGatedEvents) cuda_check(cudaDeviceSynchronize());
  if (clock == Clock::kHost) {
    const double seconds = host_seconds([&] { job.run(stream_); });
    cuda_check(cudaDeviceSynchronize());
    return seconds;
  }

  volatile probes::BlockingFlags* const flags = flags_.data();
  flags->timed_out = 0;
  {
    std::optional<BlockedStream> blocked;
    if (clock == Clock::kGatedEvents) blocked.emplace(flags, stream_);
    if (marks_runs_) probes::mark_start(stream_);
    start_.record(stream_);
    job.run(stream_);
    cuda_check(cudaGetLastError());  // For fixtures that launch with <<<…>>> themselves.
    stop_.record(stream_);
    if (marks_runs_) probes::mark_end(stream_);
  }
  cuda_check(cudaDeviceSynchronize());
  return flags->timed_out == 0 ? std::optional(stop_.seconds_since(start_)) : std::nullopt;
}

std::optional<std::vector<Activity>> GpuTimer::trace(const std::function<void()>& samples) {
  if (tracer_ == nullptr) return std::nullopt;
  marks_runs_ = true;
  try {
    std::vector<Activity> activities = tracer_->trace(samples);
    marks_runs_ = false;
    return activities;
  } catch (...) {
    marks_runs_ = false;
    throw;
  }
}

Timer::Delay GpuTimer::delay_of(const StreamDelay::Which& which) {
  return [this, which](double seconds) {
    constexpr double kToMakeAStreamSeconds = 5e-3;
    for (const Event& end : delay_ends_) {
      probes::hold(seconds + (which.nth_new < 0 ? 0 : kToMakeAStreamSeconds), for_delays_);
      end.record(for_delays_);
    }
    tracer_->ledger().delay().start(which, delay_ends_[0], delay_ends_[1]);
  };
}

std::vector<Timer::Delay> GpuTimer::delays_for(const std::set<std::uint32_t>& streams) {
  std::vector<Delay> delays;
  std::set<CUstream> rest{cudaStreamPerThread};  // NOLINT(performance-no-int-to-ptr): the runtime's own constant.
  for (CUstream stream : tracer_->ledger().streams()) {
    if (stream == stream_ || stream == for_delays_) continue;
    const std::optional<std::uint32_t> id = tracer_->id_of(stream);
    if (id && streams.contains(*id)) {
      delays.push_back(delay_of({{stream}}));
    } else {
      rest.insert(stream);
    }
  }
  for (int n = 0; n < tracer_->ledger().delay().new_streams(); ++n) delays.push_back(delay_of({.nth_new = n}));
  // A graph's branches, for one, are traced under streams that nobody has made.
  if (delays.size() < streams.size()) delays.push_back(delay_of({rest}));
  return delays;
}

double GpuTimer::clock_hertz() {
  if (under_cuda_tool()) return 0;
  probes::measure_clock(hertz_.data(), stream_);
  cuda_check(cudaStreamSynchronize(stream_));
  return *hertz_.data();
}

}  // namespace warpmark
