// A run's results, as every output format takes them.
#pragma once

#include <nlohmann/json.hpp>

#include <map>
#include <string>
#include <vector>

#include <warpmark/family.hpp>

#include "bench/harness/library.hpp"
#include "bench/harness/measure/record.hpp"

namespace warpmark {

using Json = nlohmann::ordered_json;

/// One of the library's reports, and what the harness knows beside it.
struct ResultRow {
  library::Run run;
  Status status = Status::kRight;
  std::string message{};  ///< Why it has no time.
  bool is_plain = true;   ///< It measured no job, so all that is known is the library's.
  std::string clock{};
  std::string depends_on{};
  std::string bound{};
  std::string warning{};
  std::optional<Limiter> limiter{};
  benchmark::IterationCount operations = 0;  ///< Of one repetition, also in an aggregate.

  [[nodiscard]] bool has_time() const { return status == Status::kRight; }
  [[nodiscard]] bool is_aggregate() const { return run.run_type == library::Run::RT_Aggregate; }
  /// The `cv` aggregate: its times and counters are fractions of their means.
  [[nodiscard]] bool is_fraction() const { return is_aggregate() && run.aggregate_unit == benchmark::kPercentage; }
  /// A curve that `Complexity()` has fitted, or its error.
  [[nodiscard]] bool is_fit() const { return run.report_big_o || run.report_rms; }
  [[nodiscard]] double real_time() const {
    return is_fraction() ? run.real_accumulated_time : run.GetAdjustedRealTime();
  }
  [[nodiscard]] double cpu_time() const { return is_fraction() ? run.cpu_accumulated_time : run.GetAdjustedCPUTime(); }
};

struct RunContext {
  Json fields;
  std::size_t name_width = 0;
  /// Known only at the end of the run.
  std::map<Bound, double> ceilings;
  std::vector<About> families;
};

/// One output format. `row` is called as each is measured.
class Writer {
 public:
  Writer() = default;
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  virtual ~Writer() = default;

  virtual void start(const RunContext& /*context*/) {}
  virtual void row(const ResultRow& row) = 0;
  virtual void finish(const RunContext& context) = 0;
};

/// The fields that the library would write for this report, as strict JSON.
Json library_fields(const library::Run& run);

}  // namespace warpmark
