#include "bench/harness/measure/audit.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "bench/harness/measure/plan.hpp"

namespace warpmark {
namespace {

using Watched = JobMemory::Watched;

/// In turn. A run that looks for one of them, to see whether there is work to do, is wrong with the others.
constexpr std::array<unsigned char, 3> kSpoilers{0, detail::kPoison, kHuge};

struct WrongOutput {
  unsigned char byte;
  const char* why;
};

/// What a check must reject. As a float of any width, 0x01 is next to zero and not zero.
constexpr std::array kWrongOutputs{
    WrongOutput{0x01, "values next to zero. Is its tolerance wider than they are large, or its reference the output?"},
    WrongOutput{detail::kPoison,
                "NaN, which `>` and `max` let through. Use `matches`, or ask whether `error <= limit`"}};

/// What a row may spend on checking runs whose bits are known to differ, as those of float atomics do.
constexpr double kCheckBudgetSeconds = 0.25;

constexpr const char* kCure =
    "Reset that in `prepare`; or, if runs are meant to go on from each other, set `evolves` in the job";

std::runtime_error wrong_later(const std::string& problem) {
  return std::runtime_error(concat("the first run was right, but a later one is wrong: ", problem,
                                   ". Is there a race? Or does it build on what the last run has left? ", kCure));
}

/// A check may well throw on what it never expected to see.
bool passes(const Job& job) {
  try {
    return static_cast<bool>(job.check());
  } catch (const CudaError&) {
    throw;
  } catch (const std::exception&) {
    return false;
  }
}

}  // namespace

Audit::Audit(const Job& job, Timer& timer, Watch& watch, bool only_first)
    : job_(job), timer_(timer), watch_(watch), only_first_(only_first), unchecked_(watch.blind_spots()) {
  Reads reads = check_first_run("");
  if (poison_old_answers(reads))
    reads = check_first_run(" (Its output held the right answer before `measure`, and so was overwritten first.)");
  memory_->accept(true);
  if (only_first) return;
  sees_outputs_ = !crosses_link(job) && check_sees_outputs(reads);
  for (const auto& read : reads) memory_->note_result(read.address, read.bytes);
  memory_->settle_unchanged();
  if (std::ranges::any_of(memory_->all(), [](const Watched& each) { return each.is_changed && !each.start; }))
    unchecked_.insert("whether each run writes its outputs anew, as there is no room to copy them");
  if (std::ranges::none_of(memory_->all(), &Watched::is_changed)) return;
  // The second run finds all that the first has left, and shows which regions vary.
  timer.prepare(job, Cache::kWarm);
  watch.fill_shared_memory(kHuge);
  timer.time_plainly(job);
  check_later_run(true);
  require_bounds_kept("Is there a counter that `prepare` should reset?");
}

Audit::Reads Audit::check_first_run(const std::string& remark) {
  timer_.prepare(job_, Cache::kWarm);
  memory_.emplace(watch_, !only_first_);
  first_.emplace(job_, timer_, watch_, *memory_, !only_first_);
  watch_.stop_poisoning();
  require_bounds_kept("Is a bounds check missing? --sanitize names the line");
  const detail::ReadLog log;
  if (const Verdict verdict = job_.check(); !verdict) {
    const std::string mistake = first_->likely_mistake();
    require_right(Verdict::wrong(verdict.problem() + (mistake.empty() ? "" : ". " + mistake) + remark));
  }
  return log.reads();
}

bool Audit::poison_old_answers(const Reads& reads) {
  Reads old = reads;
  std::erase_if(old, [&](const auto& read) { return !first_->found_its_result_at(read.address); });
  if (old.empty()) return false;
  memory_->put_back();
  for (const auto& read : old) {
    auto* const first = static_cast<unsigned char*>(const_cast<void*>(read.address));
    watch_.put_back({{first, read.bytes}, {}}, {.byte = detail::kPoison});
  }
  return true;
}

bool Audit::check_sees_outputs(const Reads& reads) {
  std::size_t matched_bytes = 0;
  std::size_t copied_bytes = 0;  // `matches` copies what it compares, once at most.
  for (const auto& read : reads) {
    const auto is_output = [&](const Watched& each) { return each.is_changed && each.region.holds(read.address); };
    if (std::ranges::any_of(memory_->all(), is_output)) (read.is_matched ? matched_bytes : copied_bytes) += read.bytes;
  }
  if (matched_bytes > 0 && copied_bytes <= matched_bytes) return true;
  const bool reads_output = copied_bytes > 0;
  bool accepts_wrong = false;
  for (const WrongOutput& wrong : kWrongOutputs) {
    if (!memory_->while_overwritten(wrong.byte, [&] { accepts_wrong = passes(job_); })) accepts_wrong = !reads_output;
    if (accepts_wrong && reads_output)
      throw std::runtime_error(concat("this check cannot fail: it passed when the outputs were set to ", wrong.why));
    if (accepts_wrong) return false;
  }
  require_right(job_.check());  // It may set counters, which must be those of the right outputs.
  return true;
}

void Audit::prepare(const Job& job, Cache cache) {
  if (!only_first_) memory_->spoil(kSpoilers[spoiled_runs_++ % kSpoilers.size()]);
  timer_.prepare(job, cache);
}

std::optional<double> Audit::time(const Job& job, Clock clock) {
  const std::optional<double> seconds = timer_.time(job, clock);
  if (!only_first_) check_later_run(false);
  return seconds;
}

double Audit::wall_seconds(const std::function<void()>& work) {
  const double before = check_seconds_;
  const double seconds = timer_.wall_seconds(work);
  return seconds - (check_seconds_ - before);
}

std::optional<int> Audit::affordable_runs() const {
  if (later_checks_ < std::ssize(kSpoilers) || !(check_seconds_ > 0)) return std::nullopt;
  constexpr double kMargin = 0.6;  // Later checks may be slower.
  return static_cast<int>(std::clamp(kMargin * kCheckBudgetSeconds / check_seconds_ - 1, 0.0, 1e4) * later_checks_);
}

Verdict Audit::timed_check() {
  Verdict verdict = Verdict::right();
  ++later_checks_;
  check_seconds_ += timer_.wall_seconds([&] { verdict = job_.check(); });
  return verdict;
}

void Audit::check_later_run(bool everywhere) {
  memory_->look(everywhere);
  if (std::ranges::none_of(memory_->all(), &Watched::is_new)) return;
  const auto is_surprise = [](const Watched& each) { return each.is_new() && !each.varies; };
  if (check_seconds_ > kCheckBudgetSeconds && std::ranges::none_of(memory_->all(), is_surprise)) {
    unchecked_.insert("some of its runs, as their bits differ and its check is slow");
    return;
  }
  if (const Verdict verdict = timed_check(); !verdict) fail_later_run(verdict.problem());
  memory_->accept(false);
}

void Audit::fail_later_run(const std::string& problem) {
  if (spoiled_runs_ == 0) {
    if (first_->needs_zeros_in_shared_memory()) throw std::runtime_error(concat(problem, ". ", kClearSharedMemory));
    throw std::runtime_error(
        concat("the first run was right, but the second is wrong: ", problem,
               ". Does it go on from what the first has left, as work in place, a `+=` or a counter does? ", kCure));
  }
  // An output that is still spoiled does not change when it is spoiled again.
  const std::vector<Watched> after_run = memory_->all();
  memory_->spoil(kSpoilers[(spoiled_runs_ - 1) % kSpoilers.size()]);
  memory_->look(false);
  for (std::size_t n = 0; n < std::min(after_run.size(), memory_->all().size()); ++n) {
    if (after_run[n].varies || !after_run[n].is_new() || after_run[n].now != memory_->all()[n].now) continue;
    throw std::runtime_error(concat("a later run skips work that the first did: ", problem,
                                    ". Is there a work counter or a flag, or a result that is computed only once? ",
                                    kCure));
  }
  throw wrong_later(problem);
}

void Audit::require_bounds_kept(const char* question) {
  if (const std::string overrun = watch_.overrun(); !overrun.empty())
    throw std::runtime_error(concat(overrun, ". ", question));
  for (const Watched& each : memory_->all()) {
    if (!each.is_changed || !each.region.is_constant()) continue;
    throw std::runtime_error(concat("changed a constant input of ", each.region.bytes.size,
                                    " bytes, so later runs would get other data. Are two pointers swapped? To work in "
                                    "place, use a DeviceBuffer, and fill it in `prepare`"));
  }
}

// A check between the samples would disturb the caches of a job on the host, so these runs come after them.
void Audit::check_some_more_runs() {
  constexpr int kMostRuns = 12;
  constexpr double kBudgetSeconds = 0.05;
  double spent = 0;
  for (int runs = 0; runs <= kMostRuns && spent < kBudgetSeconds; ++runs) {
    spent += timer_.wall_seconds([&] {
      if (runs > 0) timer_.run_plainly(job_);
      if (const Verdict verdict = job_.check(); !verdict) throw wrong_later(verdict.problem());
    });
  }
}

std::set<std::string> Audit::finish() {
  if (only_first_) {
    memory_->look(true);
    unchecked_.insert("its runs after the first");
  } else {
    check_later_run(true);
    const bool changes_memory = std::ranges::any_of(memory_->all(), &Watched::is_changed);
    while (changes_memory && spoiled_runs_ < std::ssize(kSpoilers)) run_plainly(job_);
  }
  require_bounds_kept("Is there a counter that `prepare` should reset?");
  if (!only_first_ && !sees_outputs_) {
    check_some_more_runs();
    unchecked_.insert("most of its runs, as its result is not seen in the card's memory");
  }
  return unchecked_;
}

}  // namespace warpmark
