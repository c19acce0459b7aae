#include "bench/harness/measure/measurement.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include <warpmark/device.hpp>
#include <warpmark/kernel_log.hpp>

// The runtime always has these two, but their header comes in a package of its own.
#if __has_include(<cuda_profiler_api.h>)
#include <cuda_profiler_api.h>
#else
extern "C" cudaError_t cudaProfilerStart();
extern "C" cudaError_t cudaProfilerStop();
#endif

#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#else
static int nvtxRangePushA(const char* /*name*/) { return 0; }
static int nvtxRangePop() { return 0; }
#endif

namespace warpmark {
namespace {

std::string label_of(const Job& job, Clock clock) {
  if (clock != Clock::kHost) return job.note;
  return job.note.empty() ? "host clock" : job.note + "; host clock";
}

}  // namespace

std::string dram_warning(const Job& job, double bytes_per_second, double nominal_bytes_per_second) {
  const bool from_dram = (job.bound == Bound::kDramRead || job.bound == Bound::kDramCopy) && !job.reuses_on_chip;
  if (!from_dram || nominal_bytes_per_second <= 0 || bytes_per_second <= nominal_bytes_per_second) return "";
  return concat("faster than the DRAM's ", std::lround(nominal_bytes_per_second * 1e-9),
                " GB/s: a cache served it, or work was optimised away");
}

Measurement::Measurement(const RowSpec& spec, RowRecord& record, benchmark::State& state, Instruments& instruments,
                         const Options& options)
    : spec_(spec), record_(record), state_(state), instruments_(instruments), options_(options) {}

void Measurement::take() {
  if (has_ranks(spec_)) leader_.emplace(spec_, own_timer());
  try {
    spec_.fixture(*this);
    if (loop_ != Loop::kLeft) throw std::logic_error("the fixture measured nothing");
  } catch (const std::exception& error) {
    abort_unless_known_to_all(spec_, error);
    throw;
  }
  add_share_of_bound();  // Only now, when the fixture has freed the memory that measuring a ceiling needs.
  for (const auto& [name, value] : record_.counters) state_.counters[name] = value;
  record_.measured = true;
}

void Measurement::abandon(const std::string& message) {
  if (loop_ != Loop::kLeft) {
    while (state_.KeepRunningBatch(iterations())) {
    }
  }
  state_.SkipWithError(message.c_str());
}

double Measurement::measure(const Job& job) {
  if (loop_ != Loop::kNotEntered) throw std::logic_error("a fixture may measure only once");
  if (!job.run || !job.check) throw std::logic_error("a job needs both a run and a check");
  if (!(job.operations > 0)) throw std::logic_error("a job needs at least one operation");
  record_.bound = job.bound;
  record_.devices = job.devices;
  record_.clock = timer().closest(record_.blocking_timed_out || (options_.profile && job.clock == Clock::kGatedEvents)
                                      ? Clock::kEvents
                                      : job.clock);

  const bool first_entry = !record_.checked;
  if (first_entry) check(job);
  warm_up(job);
  const Summary summary = summarize(take_samples(job));
  if (!(summary.seconds > 0)) throw std::runtime_error("the work was too short for the clock to see");
  state_.SetIterationTime(summary.seconds / job.operations * static_cast<double>(iterations()));
  state_.SetLabel(label_of(job, record_.clock));
  add_rates(job, summary);

  // The counters' passes would run the job on this rank alone.
  if (first_entry && options_.hardware_counters && record_.clock != Clock::kHost && !leader_) {
    for (const auto& [name, value] : instruments_.count(job)) counter(name, value);
  }
  return finish(summary.seconds / job.operations);
}

double Measurement::relative_time(const Job& job, const std::function<void(cudaStream_t)>& other) {
  if (loop_ != Loop::kLeft) throw std::logic_error("a fixture must measure before it times other work");
  const Job both = taking_turns(job, other);
  const Clock clock = job.clock == Clock::kHost ? Clock::kHost : Clock::kEvents;  // `other` has had no first launch.
  std::vector<double> ratios(2 * record_.samples + 1);
  for (double& ratio : ratios) {
    const double of_job = timer().sample(both, clock).value();
    ratio = timer().sample(both, clock).value() / of_job;
  }
  return finish(summarize(ratios).median_seconds);
}

double Measurement::finish(double result) {
  if (leader_) Leader::release(result);
  return result;
}

void Measurement::counter(const std::string& name, double value) {
  if (!std::isfinite(value)) throw std::runtime_error(concat("the counter ", name, " is ", value));
  record_.counters[name] = value;
}

void Measurement::check(const Job& job) {
  timer().prepare(job, Cache::kWarm);
  {
    const detail::KernelLog log;
    timer().time_plainly(job);
    if (const auto kernel = log.main_kernel()) {
      counter("registers", kernel->registers);
      counter("occupancy_pct", kernel->occupancy_pct);
      counter("stack_bytes", static_cast<double>(kernel->local_bytes));
    }
  }
  if (leader_) {
    Leader::check(job);
  } else {
    require_right(job.check());
  }
  record_.checked = true;
}

void Measurement::warm_up(const Job& job) {
  double wall_seconds = host_seconds([&] { timer().run_plainly(job); });
  if (record_.samples > 0) return;
  // A sample on the card costs its flush and blocking kernel too, so one is tried out.
  if (record_.clock != Clock::kHost) wall_seconds = host_seconds([&] { sample(job); });
  record_.samples = options_.profile ? 1 : samples_for(wall_seconds);
}

double Measurement::sample(const Job& job) {
  if (const auto seconds = timer().sample(job, record_.clock)) return *seconds;
  record_.blocking_timed_out = true;
  record_.clock = Clock::kEvents;
  record_.warnings.insert("the blocking kernel timed out, so the times include the host's launch jitter");
  return timer().sample(job, record_.clock).value();
}

double Measurement::sample_for_profiler(const Job& job) {
  timer().prepare(job, Cache::kWarm);
  if (spec_.needs_gpu) {
    cuda_check(cudaDeviceSynchronize());
    cuda_check(cudaProfilerStart());
  }
  nvtxRangePushA(spec_.name.c_str());
  const double seconds = timer().time_plainly(job);
  nvtxRangePop();
  if (spec_.needs_gpu) cuda_check(cudaProfilerStop());
  return seconds;
}

benchmark::IterationCount Measurement::iterations() const {
  if (options_.exact_iterations) return state_.max_iterations;
  return std::max<benchmark::IterationCount>(record_.samples, state_.max_iterations);
}

std::vector<double> Measurement::take_samples(const Job& job) {
  // Past this many, more samples of a very short row add nothing but memory and waiting.
  constexpr benchmark::IterationCount kMostSamples = 1'000'000;
  const auto count = static_cast<std::size_t>(std::min(iterations(), kMostSamples));
  std::vector<double> samples;
  samples.reserve(count);
  while (state_.KeepRunningBatch(iterations())) {
    loop_ = Loop::kEntered;
    while (samples.size() < count) {
      samples.push_back(options_.profile ? sample_for_profiler(job) : sample(job));
      if (samples.size() == count || samples.size() == count / 2) watch_card();
    }
  }
  loop_ = Loop::kLeft;
  return samples;
}

void Measurement::watch_card() {
  const auto& monitor = instruments_.monitor();
  if (!spec_.needs_gpu || !monitor) return;
  for (const auto& [name, value] : monitor->readings()) {
    // A reading that only some repetitions have would upset the library's statistics.
    if (!record_.measured || record_.counters.contains(name)) counter(name, value);
  }
  for (const std::string& disturbance : monitor->disturbances()) record_.warnings.insert(disturbance);
}

void Measurement::add_rates(const Job& job, const Summary& summary) {
  const double per_second = job.operations / summary.seconds;
  if (job.work.bytes > 0) counter("bytes_per_second", job.work.bytes * per_second);
  if (job.work.flops > 0) counter("flops_per_second", job.work.flops * per_second);
  counter("noise_pct", summary.noise_pct);
  if (!spec_.needs_gpu) return;
  const std::string warning =
      dram_warning(job, job.work.bytes * per_second, job.devices * nominal_dram_bytes_per_second());
  if (!warning.empty()) record_.warnings.insert(warning);
}

void Measurement::add_share_of_bound() {
  if (record_.bound == Bound::kNone || options_.profile) return;
  if (record_.measured && !record_.counters.contains("pct_of_bound")) return;
  const auto rate =
      record_.counters.find(name_of(record_.bound).counts_flops ? "flops_per_second" : "bytes_per_second");
  if (rate == record_.counters.end()) throw std::logic_error("a job with a bound must declare its work");
  if (const auto ceiling = instruments_.ceilings().get(record_.bound, own_timer())) {
    counter("pct_of_bound", 100 * rate->second / (*ceiling * record_.devices));
  } else {
    record_.warnings.insert("no pct_of_bound: too little memory is free to measure the ceiling");
  }
}

}  // namespace warpmark
