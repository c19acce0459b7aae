// One entry into a row's body: check, warm up, sample, and derive the counters.
#pragma once

#include <benchmark/benchmark.h>

#include <optional>
#include <string>
#include <vector>

#include <warpmark/family.hpp>

#include "bench/harness/cli/options.hpp"
#include "bench/harness/measure/instruments.hpp"
#include "bench/harness/measure/record.hpp"
#include "bench/harness/measure/samples.hpp"
#include "bench/harness/ranks/lockstep.hpp"

namespace warpmark {

class Measurement final : public Row {
 public:
  Measurement(const RowSpec& spec, RowRecord& record, benchmark::State& state, Instruments& instruments,
              const Options& options);

  /// Runs the fixture and hands its figures to the library. Throws whatever stops the row.
  void take();

  /// After `take` threw, or in its place: goes through the library's loop as a repetition that worked would have.
  void abandon(const std::string& message);

  double measure(const Job& job) override;
  double relative_time(const Job& job, const std::function<void(cudaStream_t)>& other) override;
  void counter(const std::string& name, double value) override;

 private:
  void check(const Job& job);
  /// The first time, also decides how many samples the row gets.
  void warm_up(const Job& job);
  double sample(const Job& job);
  std::vector<double> take_samples(const Job& job);
  double sample_for_profiler(const Job& job);
  void watch_card();
  /// Returns the result, here and on the other ranks.
  double finish(double result);
  void add_rates(const Job& job, const Summary& summary);
  void add_share_of_bound();
  [[nodiscard]] benchmark::IterationCount iterations() const;
  Timer& timer() { return leader_ ? *leader_ : own_timer(); }
  Timer& own_timer() { return instruments_.timer(spec_.needs_gpu); }

  const RowSpec& spec_;
  RowRecord& record_;
  benchmark::State& state_;
  Instruments& instruments_;
  const Options& options_;
  std::optional<Leader> leader_;  // For a row with ranks.
  enum class Loop { kNotEntered, kEntered, kLeft } loop_ = Loop::kNotEntered;
};

/// Empty unless the job claims more bytes from DRAM than the hardware can deliver.
std::string dram_warning(const Job& job, double bytes_per_second, double nominal_bytes_per_second);

}  // namespace warpmark
