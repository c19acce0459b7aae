// One entry into a row's body: check, warm up, sample, and derive the counters.
#pragma once

#include <benchmark/benchmark.h>

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include <warpmark/family.hpp>

#include "bench/harness/audit/buffer_audit.hpp"
#include "bench/harness/cli/options.hpp"
#include "bench/harness/measure/entry.hpp"
#include "bench/harness/measure/instruments.hpp"
#include "bench/harness/measure/record.hpp"
#include "bench/harness/measure/samples.hpp"
#include "bench/harness/ranks/lockstep.hpp"

namespace warpmark {

class Measurement final : public Entry {
 public:
  Measurement(const RowSpec& spec, RowRecord& record, benchmark::State& state, Instruments& instruments,
              const Options& options, Team& team);

  /// Runs the body and hands its figures to the library. Throws whatever stops the row.
  void take();

  /// After `take` threw, or in its place: goes through the library's loop as a repetition that worked would have.
  void abandon();

  double measure(const Job& job) override;
  double relative_time(const Job& job, const std::function<void(cudaStream_t)>& other) override;

 private:
  /// Returns the audit that it has begun, for a row on one GPU.
  std::optional<BufferAudit> check(const Job& job);
  void audit_interval(const Summary& summary, double wall_seconds);
  void heed(const std::optional<Finding>& finding);
  int count_samples(const Job& job, double run_seconds);
  void warm_up(const Job& job, bool first_entry);
  double sample(const Job& job);
  double sample_for_profiler(const Job& job);
  Summary take_samples(const Job& job, benchmark::IterationCount count);
  Summary take_sustained_samples(const Job& job, benchmark::IterationCount count);
  /// Samples as long as the library wants, and tells it the time.
  Summary time_iterations(const Job& job);
  void in_librarys_loop(const std::function<void()>& work);
  void watch_card();
  /// Returns the result, here and on the other ranks.
  double finish(double result);
  void add_rates(const Job& job, const Summary& summary);
  void add_hardware_counters(const Job& job, double run_seconds);
  void add_share_of_bound();
  [[nodiscard]] bool is_sustained() const { return options_.sustained_seconds > 0; }
  Timer& timer() { return leader_ ? *leader_ : own_timer(); }
  Timer& own_timer() { return instruments_.timer(spec_.needs_gpu); }

  const RowSpec& spec_;
  RowRecord& record_;
  benchmark::State& state_;
  Instruments& instruments_;
  const Options& options_;
  Team& team_;
  std::optional<Leader> leader_;  // For a row on all ranks.
  double least_overhang_seconds_ = std::numeric_limits<double>::infinity();
  enum class Loop { kNotEntered, kEntered, kLeft } loop_ = Loop::kNotEntered;
};

}  // namespace warpmark
