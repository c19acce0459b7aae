// A run's results as plain data, the same for every version of Google Benchmark and for every output format.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <warpmark/family.hpp>

namespace warpmark {

using Scalar = std::variant<std::string, bool, std::int64_t, double>;
using Fields = std::vector<std::pair<std::string, Scalar>>;

inline constexpr const char* kTimeSuffix = "/manual_time";

struct ResultRow {
  std::string name{};      ///< As the library prints it, with `/manual_time` and an aggregate's suffix.
  std::string run_name{};  ///< Without an aggregate's suffix.
  std::int64_t family_index = 0;
  std::int64_t instance_index = 0;
  std::int64_t repetitions = 1;
  std::int64_t repetition_index = 0;
  std::string aggregate{};   ///< `mean`, `median`, …; empty for one repetition.
  bool is_fraction = false;  ///< The `cv` aggregate: its times and counters are fractions of their means.

  std::optional<std::string> error{};
  std::optional<std::string> skip{};

  std::int64_t iterations = 0;
  double real_time = 0;
  double cpu_time = 0;
  std::string time_unit{};
  std::map<std::string, double> counters{};  ///< All finite.
  std::string label{};
  std::string clock{};
  std::string bound{};
  std::string warning{};

  [[nodiscard]] bool has_time() const { return !error && !skip; }
};

struct CpuCache {
  std::string type;
  std::int64_t level = 0;
  std::int64_t bytes = 0;
  std::int64_t sharing = 0;
};

struct RunContext {
  Fields fields;
  std::vector<CpuCache> caches;
  std::vector<double> load_average;
  std::size_t name_width = 0;
  /// Known only at the end of the run.
  std::map<Bound, double> ceilings;
  std::vector<About> families;

  [[nodiscard]] std::string text(const std::string& key) const;
};

/// One output format. `row` is called as each is measured, and `finish` has them all.
class Writer {
 public:
  Writer() = default;
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  virtual ~Writer() = default;

  virtual void start(const RunContext& /*context*/) {}
  virtual void row(const ResultRow& /*row*/) {}
  virtual void finish(const RunContext& context, const std::vector<ResultRow>& rows) = 0;
};

/// The shortest text that reads back as the same number.
std::string exact_text(double value);

}  // namespace warpmark
