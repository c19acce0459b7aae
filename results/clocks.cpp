#include "results/clocks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

namespace warpmark {

bool is_untraced(const Row* row) { return row->status == Status::kMeasured && !row->has_kernel_time(); }

namespace {

bool has_events_alone(const Row* row) { return is_untraced(row) && row->depends_on != "host"; }

bool drop_if_any(const std::vector<Row*>& rows, bool (*lacks_it)(const Row*)) {
  if (std::ranges::none_of(rows, lacks_it) || std::ranges::none_of(rows, &Row::has_kernel_time)) return false;
  for (Row* row : rows) drop_kernel_time(*row);
  return true;
}

}  // namespace

void drop_kernel_time(Row& row) {
  if (!row.has_kernel_time()) return;
  const double share = row.centre(kKernelTime).value_or(0) / row.centre("real_time").value_or(0);
  row.metrics.erase(kKernelTime);
  for (auto& [name, series] : row.metrics) {
    if (const Metric metric(name); metric.follows_time() && metric.higher_is_better) series.scale(share);
  }
}

bool keep_to_one_clock(const std::vector<Row*>& rows) { return drop_if_any(rows, has_events_alone); }

std::size_t keep_namesakes_to_one_clock(const std::vector<Run*>& runs) {
  std::unordered_map<std::string_view, std::vector<Row*>> namesakes;
  for (Run* run : runs) {
    for (Row& row : run->rows) namesakes[row.name].push_back(&row);
  }
  return std::ranges::count_if(namesakes, [](const auto& each) { return drop_if_any(each.second, is_untraced); });
}

std::string note_on_dropped_kernel_times(std::size_t names) {
  return fmt::format("{} {} by real_time, which includes the launch, since not every run has a kernel_time for {}",
                     names, names == 1 ? "row goes" : "rows go", names == 1 ? "it" : "them");
}

const char* clock_for(const Row& one, const Row& other) {
  return has_events_alone(&one) || has_events_alone(&other) ? "real_time" : kBestTime;
}

double time_ratio(const Row& row, const Row& over) {
  const char* const clock = clock_for(row, over);
  return row.centre(clock).value_or(0) / over.centre(clock).value_or(0);
}

}  // namespace warpmark
