#include "bench/harness/measure/row_order.hpp"

#include <algorithm>

namespace warpmark {

std::vector<std::string> RowOrder::to_come() const {
  return {names_.begin() + static_cast<std::ptrdiff_t>(next_), names_.end()};
}

RowRecord& RowOrder::record(const RowRecord& fresh) { return unreported_ ? *unreported_ : unreported_.emplace(fresh); }

const RowRecord* RowOrder::reported(const library::Run& run) {
  const Place place{run.family_index, run.per_family_instance_index};
  const bool is_fit = run.report_big_o || run.report_rms;  // It comes with a family's last row, but under its first.
  const bool same_family = last_ && last_->first == place.first;
  if (unreported_) {
    reported_ = std::exchange(unreported_, std::nullopt);
    reported_in_full_ = false;
  } else if (!same_family || (!is_fit && reported_in_full_ && place != last_)) {
    reported_.reset();
  }
  if (!is_fit && place != last_) {
    const auto at = std::find(names_.begin() + static_cast<std::ptrdiff_t>(next_), names_.end(), run.run_name.str());
    if (at != names_.end()) next_ = at - names_.begin() + 1;
  }
  if (!is_fit || !same_family) last_ = place;
  reported_in_full_ = reported_in_full_ || !is_fit;
  return reported_ ? &*reported_ : nullptr;
}

void RowOrder::abandon_running() {
  next_ = std::min(next_ + 1, names_.size());
  last_.reset();
  unreported_.reset();
}

}  // namespace warpmark
