#include "bench/harness/measure/session.hpp"

#include <new>
#include <utility>

#include <warpmark/device.hpp>

#include "bench/harness/measure/measurement.hpp"

namespace warpmark {
namespace {

Session* running_session = nullptr;  // The library calls a benchmark with nothing but its state.

template <typename Error>
bool is(const std::exception& error) {
  return dynamic_cast<const Error*>(&error) != nullptr;
}

}  // namespace

Session::Session(Options options, GpuSearch search, Team& team, std::vector<std::string> names, std::size_t runnable)
    : options_(std::move(options)),
      search_(std::move(search)),
      team_(team),
      instruments_(search_.gpu, options_.own_metrics),
      references_(search_.gpu.has_value()),
      order_(options_.interleaved ? std::vector<std::string>() : std::move(names)),
      progress_(runnable * options_.repetitions) {
  running_session = this;
}

Session::~Session() { running_session = nullptr; }

Session& Session::current() {
  if (running_session != nullptr) return *running_session;
  static Team alone;
  static Session under_another_main({}, open_gpu(visible_devices() > 0 ? current_device() : 0), alone, {}, 0);
  return under_another_main;
}

void Session::enter(const RowSpec& spec, benchmark::State& state) {
  const RowRecord fresh{.counting = options_.counting, .family = spec.family};
  run_entry(spec, family_records_.try_emplace(spec.name, fresh).first->second, state);
}

void Session::enter_registered(RowSpec spec, Stopwatch stopwatch, benchmark::State& state) {
  RowRecord fresh{.counting = Counting::kLibrary, .stopwatch = stopwatch};
  if (order_.running() == nullptr) return run_entry(spec, fresh, state);
  spec.name = *order_.running();
  if (!library::has_own_iterations(spec.name))
    fresh.counting = library::has_own_min_time(spec.name) ? Counting::kAtLeast : options_.counting;
  run_entry(spec, order_.record(fresh), state);
}

void Session::run_entry(const RowSpec& spec, RowRecord& record, benchmark::State& state) {
  const bool has_hardware = search_.gpu || !spec.needs_gpu;
  if (must_stop()) end_row(record, Status::kDropped, "not run, as the run had to stop");
  if (!spec.why_not.empty()) end_row(record, Status::kSkipped, spec.why_not);
  if (!has_hardware) end_row(record, Status::kSkipped, "no usable GPU: " + search_.why_not);

  if (record.status == Status::kRight && !spec.name.empty()) progress_.show(entries_done_, spec.name);
  // With --benchmark_min_time, the library also enters a row for trial rounds. They are not progress.
  if (++record.entries <= options_.repetitions && has_hardware) ++entries_done_;
  Measurement measurement(spec, record, state, instruments_, options_, team_);
  try {
    references_.before_row_of(spec.family);
    if (record.status == Status::kRight) measurement.take();
  } catch (const std::exception& error) {
    end_row(record, error);
  }
  if (record.status != Status::kRight) measurement.abandon();
  clear_progress();
}

void Session::end_row(RowRecord& record, Status status, const std::string& message) {
  if (record.status != Status::kRight) return;
  record.status = status;
  record.message = message;
  endings_[message] = status;
}

void Session::end_row(RowRecord& record, const std::exception& error) {
  if (is<CannotRun>(error)) return end_row(record, Status::kSkipped, error.what());
  if (is<std::bad_alloc>(error)) return end_row(record, Status::kSkipped, "not enough host memory");
  if (is<CudaError>(error) && !search_.gpu)
    return end_row(record, Status::kSkipped, "no usable GPU: " + search_.why_not);
  end_row(record, Status::kFailed, error.what());
  context_lost_ = search_.gpu && context_is_lost();
}

const RowRecord* Session::record_of(const library::Run& run) {
  const RowRecord* const registered = order_.reported(run);
  const auto found = family_records_.find(run.run_name.function_name);
  return found == family_records_.end() ? registered : &found->second;
}

Status Session::judge(const library::Run& run, const RowRecord* record) {
  Status status = Status::kRight;
  if (record != nullptr && record->status == Status::kFailed) {
    status = Status::kFailed;  // Also in the repetitions before the one that failed, and in their aggregates.
  } else if (const auto ending = library::ending_of(run)) {
    status = ending->is_error ? Status::kFailed : Status::kSkipped;
    if (const auto ours = endings_.find(ending->message); ours != endings_.end()) status = ours->second;
  }
  if (status == Status::kFailed) failed_.insert(run.run_name.str());
  measured_ = measured_ || status == Status::kRight;
  return status;
}

library::Run Session::blame_current_row(const std::exception& error) {
  RowRecord record;
  end_row(record, error);
  library::Run run;
  run.run_name.function_name = order_.running() == nullptr ? "one of the interleaved rows" : *order_.running();
  run.family_index = run.per_family_instance_index = run.repetition_index = 0;
  run.repetitions = 1;
  library::set_error(run, record.message);
  order_.abandon_running();
  return run;
}

int Session::exit_code() const {
  if (context_lost_) say("a CUDA error left the GPU unusable for this process, so the run stopped early");
  if (stop_signal() != 0) say("interrupted; the rows so far are reported");
  if (!failed_.empty()) {
    say(concat(failed_.size(), failed_.size() == 1 ? " row" : " rows", " failed"));
    return kExitWrong;
  }
  if (stop_signal() != 0) return 128 + stop_signal();  // As a shell reports a process that the signal ended.
  if (measured_) return kExitRight;
  say("nothing was measured: every selected row was skipped");
  return kExitUsage;
}

}  // namespace warpmark
