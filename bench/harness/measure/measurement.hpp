// One entry into a row's body: check, warm up, sample, and derive the counters.
#pragma once

#include <benchmark/benchmark.h>

#include <optional>
#include <string>
#include <vector>

#include <warpmark/family.hpp>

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
  void check(const Job& job);
  /// The first time, also decides how many samples the row gets.
  void warm_up(const Job& job);
  double sample(const Job& job);
  double sample_for_profiler(const Job& job);
  Summary take_samples(const Job& job, benchmark::IterationCount count);
  /// Samples as long as the library wants, and tells it the time.
  Summary time_iterations(const Job& job);
  void in_librarys_loop(const std::function<void()>& work);
  void watch_card();
  /// Returns the result, here and on the other ranks.
  double finish(double result);
  void add_rates(const Job& job, const Summary& summary);
  void add_share_of_bound();
  Timer& timer() { return leader_ ? *leader_ : own_timer(); }
  Timer& own_timer() { return instruments_.timer(spec_.needs_gpu); }

  const RowSpec& spec_;
  RowRecord& record_;
  benchmark::State& state_;
  Instruments& instruments_;
  const Options& options_;
  Team& team_;
  std::optional<Leader> leader_;  // For a row on all ranks.
  enum class Loop { kNotEntered, kEntered, kLeft } loop_ = Loop::kNotEntered;
};

/// Empty unless the job claims more bytes from DRAM than the hardware can deliver.
std::string dram_warning(const Job& job, double bytes_per_second, double nominal_bytes_per_second);

}  // namespace warpmark
