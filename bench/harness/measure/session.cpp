#include "bench/harness/measure/session.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "bench/harness/measure/measurement.hpp"

namespace warpmark {

using Fate = RowRecord::Fate;

Session::Session(Options options, GpuSearch search, std::size_t entries)
    : options_(std::move(options)), search_(std::move(search)), instruments_(search_.gpu), progress_(entries) {}

void Session::enter(const RowSpec& spec, benchmark::State& state) {
  RowRecord& record = records_[spec.name];
  const auto end_as = [&](Fate fate, const std::string& message) {
    if (record.fate != Fate::kRunning) return;
    record.fate = fate;
    record.message = message;
  };
  if (context_lost_ || stop_signal() != 0) end_as(Fate::kDropped, "not run");
  if (spec.needs_gpu && !search_.gpu) end_as(Fate::kSkipped, "no usable GPU: " + search_.why_not);

  if (record.fate == Fate::kRunning) progress_.show(entries_done_, spec.name);
  // With --benchmark_min_time, the library also enters a row for trial rounds. They are not progress.
  if (++record.entries <= options_.repetitions && (search_.gpu || !spec.needs_gpu)) ++entries_done_;
  Measurement measurement(spec, record, state, instruments_, options_);
  try {
    if (record.fate == Fate::kRunning) measurement.take();
  } catch (const CannotRun& why) {
    end_as(Fate::kSkipped, why.what());
  } catch (const std::bad_alloc&) {
    end_as(Fate::kSkipped, "not enough host memory");
  } catch (const std::exception& error) {
    end_as(Fate::kFailed, error.what());
    context_lost_ = spec.needs_gpu && context_is_lost();
  }
  if (record.fate != Fate::kRunning) measurement.abandon(record.message);
  clear_progress();
}

int Session::exit_code() const {
  const auto count = [&](const auto& predicate) {
    return std::count_if(records_.begin(), records_.end(), [&](const auto& entry) { return predicate(entry.second); });
  };
  const auto failed = count([](const RowRecord& record) { return record.fate == Fate::kFailed; });
  if (context_lost_) say("a CUDA error left the GPU unusable for this process, so the run stopped early");
  if (stop_signal() != 0) say("interrupted; the rows so far are reported");
  if (failed > 0) {
    say(concat(failed, failed == 1 ? " row" : " rows", " failed"));
    return kExitWrong;
  }
  if (stop_signal() != 0) return 128 + stop_signal();  // As a shell reports a process that the signal ended.
  if (count([](const RowRecord& record) { return record.measured; }) > 0) return kExitRight;
  say("nothing was measured: every selected row was skipped");
  return kExitUsage;
}

}  // namespace warpmark
