// All that differs between Google Benchmark 1.7.1 and 1.9.
#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <map>
#include <optional>
#include <string>

namespace warpmark::library {

using Run = benchmark::BenchmarkReporter::Run;

template <typename State = benchmark::State>
inline constexpr bool kIsSince18 = requires(State& state) {
  state.SkipWithMessage("");
};

/// `--benchmark_min_time` wants a unit since 1.8, and refuses one before.
inline std::string min_time_value(const std::string& seconds) { return kIsSince18<> ? seconds + "s" : seconds; }

/// What was passed to `SkipWithError`, if anything was.
template <typename AnyRun>
std::optional<std::string> error_of(const AnyRun& run) {
  if constexpr (requires { run.skip_message; }) {
    return run.skipped ? std::optional(run.skip_message) : std::nullopt;
  } else {
    return run.error_occurred ? std::optional(run.error_message) : std::nullopt;
  }
}

inline void register_row(const std::string& name, std::function<void(benchmark::State&)> body) {
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns what it registers.
  benchmark::RegisterBenchmark(name.c_str(), std::move(body))->UseManualTime();
}

/// What `--benchmark_context` and `AddCustomContext` have set.
inline std::map<std::string, std::string> custom_context() {
  const auto* const context = benchmark::internal::GetGlobalContext();
  return context == nullptr ? std::map<std::string, std::string>{} : *context;
}

}  // namespace warpmark::library
