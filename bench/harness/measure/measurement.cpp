#include "bench/harness/measure/measurement.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <stdexcept>

#include <warpmark/device.hpp>
#include <warpmark/kernel_log.hpp>

#include "bench/harness/library.hpp"
#include "bench/harness/measure/batch.hpp"
#include "bench/harness/measure/power_meter.hpp"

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

bool has_own_ceiling(const Job& job) { return job.ceiling.bytes != 0 || job.ceiling.flops != 0; }

double least_seconds(const Work& work, const Work& ceiling) {
  return std::max(ceiling.bytes > 0 ? work.bytes / ceiling.bytes : 0,
                  ceiling.flops > 0 ? work.flops / ceiling.flops : 0);
}

void require_whole(const Job& job) {
  if (!job.run || !job.check) throw std::logic_error("a job needs both a run and a check");
  if (!(job.operations > 0)) throw std::logic_error("a job needs at least one operation");
  if (!has_own_ceiling(job)) return;
  if (job.bound != Bound::kNone) throw std::logic_error("a job has a bound or a ceiling of its own, not both");
  if (!(least_seconds(job.work, job.ceiling) > 0))
    throw std::logic_error("a job with a ceiling must declare its work, in the same unit");
}

void spin_for(double seconds) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
  while (std::chrono::steady_clock::now() < end) {
  }
}

}  // namespace

Measurement::Measurement(const RowSpec& spec, RowRecord& record, benchmark::State& state, Instruments& instruments,
                         const Options& options, Team& team)
    : spec_(spec), record_(record), state_(state), instruments_(instruments), options_(options), team_(team) {}

void Measurement::take() {
  if (spec_.on_all_ranks) leader_.emplace(team_, spec_, own_timer());
  try {
    spec_.body(state_);
    if (library::has_ended(state_)) return;
    if (loop_ != Loop::kLeft) throw std::logic_error("the fixture measured nothing: it must call measure(state, job)");
  } catch (const std::exception& error) {
    if (spec_.on_all_ranks) team_.abort_unless_known_to_all(error);
    throw;
  }
  add_share_of_bound();  // Only now, when the fixture has freed the memory that measuring a ceiling needs.
  state_.counters.insert(record_.counters.begin(), record_.counters.end());  // Those that only the first entry sets.
  // One that only later repetitions have would upset the library's statistics.
  if (record_.measured)
    std::erase_if(state_.counters, [&](const auto& counter) { return !record_.counters.contains(counter.first); });
  for (const auto& [name, counter] : state_.counters) {
    if (!std::isfinite(counter.value)) throw std::runtime_error(concat("the counter ", name, " is ", counter.value));
  }
  record_.counters = state_.counters;
  record_.measured = true;
}

void Measurement::abandon() {
  if (library::has_ended(state_)) return;
  record_.iterations = std::max(record_.iterations, state_.max_iterations);
  if (loop_ == Loop::kEntered || state_.iterations() == 0) in_librarys_loop([] {});
  if (record_.status == Status::kFailed) {
    state_.SkipWithError(record_.message.c_str());
  } else {
    library::skip(state_, record_.message);
  }
}

double Measurement::measure(const Job& job) {
  if (library::has_ended(state_)) return 0;
  if (state_.iterations() > 0) throw std::logic_error("a fixture may measure only once, and in no loop of its own");
  require_whole(job);
  record_.has_own_ceiling = has_own_ceiling(job);
  record_.bound = job.bound;
  record_.devices = job.devices;
  record_.crosses_link = job.crosses_link || job.bound == Bound::kHostToDevice || job.bound == Bound::kDeviceToHost;
  const bool unblocked =
      job.clock == Clock::kGatedEvents && (record_.blocking_timed_out || options_.profile || is_sustained());
  record_.clock = timer().closest(unblocked ? Clock::kEvents : job.clock);

  const bool first_entry = !record_.checked;
  std::optional<BufferAudit> audit = first_entry ? check(job) : std::nullopt;
  if (spec_.needs_gpu && !is_sustained()) instruments_.cool_down().wait();
  timer().prepare(job, Cache::kWarm);
  const double run_seconds = host_seconds([&] { timer().time_plainly(job); });

  // The other ranks know only the job itself.
  if (first_entry) record_.batch = leader_ ? 1 : batch_for(job, options_, run_seconds);
  const Job timed = batched(job, record_.batch);
  if (first_entry) record_.samples = count_samples(timed, run_seconds * record_.batch);
  warm_up(timed, first_entry);
  const Summary summary = time_iterations(timed);
  if (audit) audit_interval(summary, run_seconds);
  if (const std::string label = label_of(timed, record_.clock); !label.empty()) state_.SetLabel(label);
  add_rates(timed, summary);

  // The counters' passes would run the job on this rank alone.
  if (first_entry && options_.hardware_counters && record_.clock != Clock::kHost && !leader_)
    add_hardware_counters(job, summary.seconds / record_.batch);
  if (audit) heed(audit->after_last_sample([&](const Job& again) { sample(again); }));
  return finish(summary.seconds / timed.operations);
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
  if (leader_) leader_->release(result);
  return result;
}

std::optional<BufferAudit> Measurement::check(const Job& job) {
  timer().prepare(job, Cache::kWarm);
  std::optional<BufferAudit> audit;
  if (spec_.needs_gpu && !leader_) audit.emplace(job);
  {
    const detail::KernelLog log;
    timer().time_plainly(job);
    if (const auto kernel = log.main_kernel()) {
      state_.counters["registers"] = kernel->registers;
      state_.counters["occupancy_pct"] = kernel->occupancy_pct;
      state_.counters["stack_bytes"] = static_cast<double>(kernel->local_bytes);
    }
  }
  if (audit) audit->after_first_run();
  if (leader_) {
    leader_->check(job);
  } else {
    require_right(job.check());
  }
  if (audit) audit->after_check();
  record_.checked = true;
  return audit;
}

void Measurement::audit_interval(const Summary& summary, double wall_seconds) {
  if (record_.clock == Clock::kHost || options_.profile) return;
  if (const auto empty = instruments_.gpu_timer().empty_interval())
    heed(judge_interval({summary.seconds, least_overhang_seconds_}, *empty, wall_seconds));
}

void Measurement::heed(const std::optional<Finding>& finding) {
  if (finding && finding->is_certain) throw std::runtime_error(finding->message);
  if (finding) record_.warnings.insert(finding->message);
}

int Measurement::count_samples(const Job& job, double run_seconds) {
  if (options_.profile) return 1;
  // A sample costs its `prepare`, flush and blocking kernel too, so one is tried out.
  const bool costs_more = record_.clock != Clock::kHost || job.prepare;
  const double wall_seconds = costs_more ? host_seconds([&] { sample(job); }) : run_seconds;
  if (is_sustained()) return static_cast<int>(std::clamp(options_.sustained_seconds / 2 / wall_seconds, 3.0, 1e9));

  // Longer samples are steady anyway, and the noise of the host or the link does not average out.
  constexpr double kShortSeconds = 1e-3;
  if (record_.clock != Clock::kGatedEvents || record_.crosses_link || wall_seconds > kShortSeconds)
    return samples_for(wall_seconds);
  std::vector<double> pilot(16);
  for (double& seconds : pilot) seconds = sample(job);
  return samples_for(wall_seconds, summarize(pilot).noise_pct);
}

void Measurement::warm_up(const Job& job, bool first_entry) {
  // Where the library counts, it does the warming up that its flag asks for.
  const double asked = first_entry && record_.counting == Counting::kHarness ? options_.warmup_seconds : 0;
  for (double done = 0; done < std::max(asked, options_.sustained_seconds / 2);)
    done += host_seconds([&] { timer().run_plainly(job); });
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

Summary Measurement::take_samples(const Job& job, benchmark::IterationCount count) {
  constexpr benchmark::IterationCount kMostKept = 1'000'000;  // More would add nothing but memory.
  const benchmark::IterationCount keep_every = ceil_div(count, kMostKept);
  std::vector<double> kept;
  kept.reserve(ceil_div(count, keep_every));
  for (benchmark::IterationCount taken = 1; taken <= count; ++taken) {
    const double seconds = options_.profile ? sample_for_profiler(job) : sample(job);
    if (record_.clock != Clock::kHost)
      least_overhang_seconds_ = std::min(least_overhang_seconds_, instruments_.gpu_timer().overhang_seconds());
    if (taken % keep_every == 0) kept.push_back(seconds);
    if (taken == count || taken == count / 2) watch_card();
  }
  const Summary summary = summarize(std::move(kept));
  if (!(summary.seconds > 0)) throw std::runtime_error("the work was too short for the clock to see");
  return summary;
}

Summary Measurement::take_sustained_samples(const Job& job, benchmark::IterationCount count) {
  // The other ranks' cards draw power too.
  if (!spec_.needs_gpu || job.devices > 1) return take_samples(job, count);
  Summary summary;
  double seconds = 0;
  const auto watts = watts_during([&] { seconds = host_seconds([&] { summary = take_samples(job, count); }); },
                                  [&] { return instruments_.monitor()->joules(); });
  if (watts) {
    const double joules = *watts * seconds / static_cast<double>(count) / job.operations;
    state_.counters["joules_per_operation"] = joules;
    if (job.work.flops > 0) state_.counters["flops_per_joule"] = job.work.flops / joules;
  } else {
    record_.warnings.insert("no joules_per_operation: the card's energy counter did not move");
  }
  return summary;
}

Summary Measurement::time_iterations(const Job& job) {
  const double wanted = std::ceil(static_cast<double>(state_.max_iterations) / job.operations);
  const double samples = std::max<double>(wanted, record_.counting == Counting::kLibrary ? 1 : record_.samples);
  record_.iterations =
      std::max<benchmark::IterationCount>(state_.max_iterations, std::llround(samples * job.operations));
  state_.counters["samples"] = samples;

  Summary summary;
  const auto take = [&] {
    summary =
        is_sustained() ? take_sustained_samples(job, std::llround(samples)) : take_samples(job, std::llround(samples));
  };
  const auto total_seconds = [&] { return summary.seconds / job.operations * static_cast<double>(record_.iterations); };
  if (record_.stopwatch == Stopwatch::kManual) {
    in_librarys_loop(take);
  } else {
    take();
    in_librarys_loop([&] { spin_for(total_seconds()); });  // So that the library's own clocks read the same.
  }
  state_.SetIterationTime(total_seconds() * record_.time_scale());
  return summary;
}

void Measurement::in_librarys_loop(const std::function<void()>& work) {
  while (state_.KeepRunningBatch(record_.iterations)) {
    loop_ = Loop::kEntered;
    work();
  }
  loop_ = Loop::kLeft;
}

void Measurement::watch_card() {
  const auto& monitor = instruments_.monitor();
  if (!spec_.needs_gpu || !monitor) return;
  for (const auto& [name, value] : monitor->readings()) state_.counters[name] = value;
  const std::string cause = monitor->throttle_cause();
  // A card that is always throttled has no better clock to be compared with than its nominal one.
  const double least_hertz = cause.empty() ? 0 : 0.9 * 1e3 * device_attribute(cudaDevAttrClockRate);
  if (instruments_.cool_down().is_throttled(least_hertz) && !is_sustained() && !record_.throttled) {
    record_.throttled = true;
    record_.warnings.insert("the card was throttled" + (cause.empty() ? "" : " by " + cause));
  }
  if (monitor->compute_processes() > 1) record_.warnings.insert("another process is using the card");
}

void Measurement::add_rates(const Job& job, const Summary& summary) {
  const double per_second = job.operations / summary.seconds;
  if (job.work.bytes > 0) state_.counters["bytes_per_second"] = job.work.bytes * per_second;
  if (job.work.flops > 0) state_.counters["flops_per_second"] = job.work.flops * per_second;
  state_.counters["noise_pct"] = summary.noise_pct;
  if (record_.has_own_ceiling)
    state_.counters["pct_of_bound"] = 100 * per_second * least_seconds(job.work, job.ceiling);
  if (!spec_.needs_gpu) return;
  const std::string warning =
      dram_warning(job, job.work.bytes * per_second, job.devices * nominal_dram_bytes_per_second());
  if (!warning.empty()) record_.warnings.insert(warning);
}

void Measurement::add_hardware_counters(const Job& job, double run_seconds) {
  Job as_timed = job;
  if (record_.batch > 1) as_timed.cache = Cache::kWarm;
  const Counted counted = instruments_.count(as_timed, run_seconds);
  for (const auto& [name, value] : counted.counters) state_.counters[name] = value;
  if (record_.crosses_link || !counted.limiter) return;  // The counters do not see the link.
  record_.limiter = counted.limiter;
  state_.counters["busiest_unit_pct"] = counted.limiter->busy_pct;
}

void Measurement::add_share_of_bound() {
  if (record_.bound == Bound::kNone || options_.profile) return;
  const auto rate = state_.counters.find(name_of(record_.bound).counts_flops ? "flops_per_second" : "bytes_per_second");
  if (rate == state_.counters.end()) throw std::logic_error("a job with a bound must declare its work");
  try {
    const double ceiling = instruments_.ceiling(record_.bound, spec_.needs_gpu) * record_.devices;
    const double pct = state_.counters["pct_of_bound"] = 100 * rate->second / ceiling;
    if (name_of(record_.bound).counts_flops) heed(judge_share_of_arithmetic(pct));
  } catch (const CannotRun& why) {
    record_.warnings.insert(concat("no pct_of_bound, as there is no ceiling: ", why.what()));
  }
}

}  // namespace warpmark
