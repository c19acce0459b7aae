#include "bench/harness/measure/timer.hpp"

#include <cstdlib>
#include <string_view>

#include <warpmark/device.hpp>

#include "bench/harness/device/gpu.hpp"

namespace warpmark {
namespace {

constexpr double kGateTimeoutSeconds = 0.5;  // Far longer than queueing takes, and shorter than a display's watchdog.
constexpr std::size_t kFlushInCaches = 3;  // Replacement is not strictly oldest first, so one cache's worth is too few.

/// Holds a stream while it lives, so that all of a sample is queued before any of it starts.
class ClosedGate {
 public:
  ClosedGate(volatile probes::Gate* gate, cudaStream_t stream) : gate_(gate) {
    gate_->open = 0;
    probes::wait_at_gate(gate_, kGateTimeoutSeconds, stream);
  }
  ClosedGate(const ClosedGate&) = delete;
  ClosedGate& operator=(const ClosedGate&) = delete;
  ~ClosedGate() { gate_->open = 1; }

 private:
  volatile probes::Gate* gate_;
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

GpuTimer::GpuTimer()
    : flush_(kFlushInCaches * device_attribute(cudaDevAttrL2CacheSize) / sizeof(unsigned), {}),
      can_gate_(!launches_block() && !under_cuda_tool()) {}

Clock GpuTimer::closest(Clock wanted) const {
  return wanted == Clock::kGatedEvents && !can_gate_ ? Clock::kEvents : wanted;
}

void GpuTimer::prepare(const Job& job, Cache cache) {
  if (job.prepare) job.prepare(stream_);
  // By reading: lines that a flush had written would be written back on the row's time.
  if (cache == Cache::kFlushed) probes::read(flush_.view(), sink_.data(), stream_);
}

std::optional<double> GpuTimer::time(const Job& job, Clock clock) {
  // Without the gate the host's own time counts, and must not hide behind a flush that is still running.
  if (clock != Clock::kGatedEvents) cuda_check(cudaDeviceSynchronize());
  if (clock == Clock::kHost) {
    const double seconds = host_seconds([&] { job.run(stream_); });
    cuda_check(cudaDeviceSynchronize());
    return seconds;
  }

  volatile probes::Gate* const gate = gate_.data();
  gate->timed_out = 0;
  {
    std::optional<ClosedGate> closed;
    if (clock == Clock::kGatedEvents) closed.emplace(gate, stream_);
    start_.record(stream_);
    job.run(stream_);
    cuda_check(cudaGetLastError());  // For fixtures that launch with <<<…>>> themselves.
    stop_.record(stream_);
  }
  cuda_check(cudaDeviceSynchronize());
  return gate->timed_out == 0 ? std::optional(stop_.seconds_since(start_)) : std::nullopt;
}

}  // namespace warpmark
