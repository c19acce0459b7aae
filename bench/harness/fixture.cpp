#include <stdexcept>

#include <warpmark/fixture.hpp>
#include <warpmark/row.hpp>

#include "bench/harness/library.hpp"
#include "bench/harness/measure/entry.hpp"
#include "bench/harness/measure/session.hpp"

namespace warpmark {
namespace {

/// Ends the row if it is one of several threads, which would time each other's work.
bool refuse_threads(benchmark::State& state) {
  if (state.threads() > 1) state.SkipWithError("a job is measured from one thread: register it without Threads()");
  return state.threads() > 1;
}

Entry& open_entry() {
  if (Entry::current() == nullptr) throw std::logic_error("only a running benchmark can time work");
  return *Entry::current();
}

}  // namespace

double measure(benchmark::State& state, const Job& job) {
  if (refuse_threads(state)) return 0;
  if (Entry::current() != nullptr) return Entry::current()->measure(job);
  Session& session = Session::current();
  double seconds = 0;
  session.enter_registered({.needs_gpu = job.clock != Clock::kHost || session.search().gpu,
                            .body = [&](benchmark::State&) { seconds = open_entry().measure(job); }},
                           Stopwatch::kPerhapsLibrarys, state);
  return library::has_ended(state) ? 0 : seconds;
}

void GpuFixture::Run(benchmark::State& state) {
  if (refuse_threads(state)) return;
  const auto body = [this](benchmark::State& own) { run_case(own, [&] { BenchmarkCase(own); }); };
  Session::current().enter_registered({.needs_gpu = needs_gpu(), .body = body}, Stopwatch::kManual, state);
}

void GpuFixture::run_case(benchmark::State& state, const std::function<void()>& body) {
  SetUp(state);
  try {
    if (!library::has_ended(state)) body();
  } catch (...) {
    TearDown(state);
    throw;
  }
  TearDown(state);
}

double GpuFixture::relative_time(const Job& job, const std::function<void(cudaStream_t)>& other) {
  return open_entry().relative_time(job, other);
}

double detail::StateRow::measure(const Job& job) { return warpmark::measure(state_, job); }

double detail::StateRow::relative_time(const Job& job, const std::function<void(cudaStream_t)>& other) {
  return open_entry().relative_time(job, other);
}

}  // namespace warpmark
