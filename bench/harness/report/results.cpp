#include "bench/harness/report/results.hpp"

#include <cmath>
#include <sstream>

namespace warpmark {

Json library_fields(const library::Run& run) {
  // The library writes a bare NaN, and escapes text only in part. So it is given neither, and both are put in here.
  library::Run numbers = run;
  numbers.run_name = {};
  numbers.aggregate_name = numbers.report_label = "";
  numbers.counters.clear();
  library::set_error(numbers, std::nullopt);
  for (double* time : {&numbers.real_accumulated_time, &numbers.cpu_accumulated_time}) {
    if (!std::isfinite(*time)) *time = 0;
  }
  std::stringstream text;
  benchmark::JSONReporter reporter;
  reporter.SetOutputStream(&text);
  reporter.ReportRuns({numbers});

  Json fields = Json::parse(text);
  fields["name"] = run.benchmark_name();
  fields["run_name"] = run.run_name.str();
  if (fields.contains("aggregate_name")) fields["aggregate_name"] = run.aggregate_name;
  for (const auto& [name, counter] : run.counters) fields.emplace(name, counter.value);
  if (!run.report_label.empty()) fields["label"] = run.report_label;
  return fields;
}

}  // namespace warpmark
