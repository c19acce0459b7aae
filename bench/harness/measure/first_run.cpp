#include "bench/harness/measure/first_run.hpp"

#include <algorithm>

namespace warpmark {
namespace {

bool is_written(const Fingerprint& print) { return print != Fingerprint(); }

}  // namespace

FirstRun::FirstRun(const Job& job, Timer& timer, Watch& watch, JobMemory& memory, bool may_repeat)
    : job_(job),
      timer_(timer),
      watch_(watch),
      memory_(memory),
      may_repeat_(may_repeat && !memory.all().empty() && memory.is_restorable()) {
  const auto is_drawn = [](const JobMemory::Watched& each) { return each.region.is_drawn; };
  if (may_repeat_ && std::ranges::any_of(memory.all(), is_drawn)) {
    watch.draw_inputs(true);
    timer.run_plainly(job);
    watch.draw_inputs(false);
    on_other_inputs_ = effect();
    memory.put_back();
    timer.prepare(job, Cache::kWarm);
  }
  effect_ = run(detail::kPoison);
}

FirstRun::Effect FirstRun::run(unsigned char shared_memory) {
  sign_of_life();
  watch_.fill_shared_memory(shared_memory);
  timer_.time_plainly(job_);
  return effect();
}

FirstRun::Effect FirstRun::effect() {
  memory_.look(true);
  Effect prints;
  for (const JobMemory::Watched& each : memory_.all()) prints.push_back(each.is_changed ? each.now : Fingerprint());
  return prints;
}

FirstRun::Effect FirstRun::run_again(unsigned char shared_memory, bool zeroed) {
  memory_.put_back(zeroed);
  timer_.prepare(job_, Cache::kWarm);
  return run(shared_memory);
}

bool FirstRun::found_its_result_at(const void* address) const {
  for (std::size_t n = 0; n < std::min(on_other_inputs_.size(), memory_.all().size()); ++n) {
    const JobMemory::Watched& each = memory_.all()[n];
    if (each.region.holds(address)) return is_written(on_other_inputs_[n]) && !each.is_changed;
  }
  return false;
}

bool FirstRun::needs_zeros_in_shared_memory() {
  const auto passes_with = [&](unsigned char byte) { return run_again(byte, false), static_cast<bool>(job_.check()); };
  return may_repeat_ && !passes_with(kHuge) && passes_with(0);
}

std::string FirstRun::likely_mistake() {
  if (!may_repeat_) return "";
  const std::string or_evolves = "If runs are meant to go on from each other, set `evolves` in the job";
  const bool leaves_poison = std::ranges::any_of(effect_, [](const Fingerprint& print) { return print.poisoned > 0; });
  if (!on_other_inputs_.empty() && !std::ranges::equal(effect_, on_other_inputs_, {}, is_written, is_written))
    return "The run before wrote to other buffers. Is the result computed only once? " + or_evolves;
  if (run_again(detail::kPoison, false) != effect_)
    return "Two runs from the same memory differ. Is there a race? " + or_evolves;
  run_again(0, false);
  if (job_.check()) return kClearSharedMemory;
  run_again(detail::kPoison, true);
  if (job_.check()) {
    return "It is right if new memory holds zeros, which nothing promises. Is an element never written, "
           "or an output or a counter added to without being zeroed in `prepare`?";
  }
  if (leaves_poison) return "Some memory that it writes to is still as it was allocated. Is an element never written?";
  if (effect_ == on_other_inputs_ && std::ranges::any_of(effect_, is_written))
    return "Its output is the same for other inputs. Does it ignore them, or copy an answer computed only once?";
  return "";
}

}  // namespace warpmark
