// The library tells a benchmark neither its name nor which of its rows it is. But it runs the rows in the order in
// which it lists them, and reports each before it starts the next.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "bench/harness/library.hpp"
#include "bench/harness/measure/record.hpp"

namespace warpmark {

/// Follows the library through its rows, and keeps the record of the one that is running, if no `Family` does.
class RowOrder {
 public:
  /// `names` is empty if the order is not known.
  explicit RowOrder(std::vector<std::string> names) : names_(std::move(names)) {}

  /// Null if it is not known.
  [[nodiscard]] const std::string* running() const { return next_ < names_.size() ? &names_[next_] : nullptr; }
  [[nodiscard]] std::vector<std::string> to_come() const;

  /// That of the running row. Its first entry makes it from `fresh`.
  RowRecord& record(const RowRecord& fresh);

  /// Takes note of a report. Returns the record of its row, if that has made one.
  const RowRecord* reported(const library::Run& run);

  /// The running row has thrown, and the library will count its rows from 0 again.
  void abandon_running();

 private:
  using Place = std::pair<std::int64_t, std::int64_t>;  // The family's index, and the row's in it.

  std::vector<std::string> names_;
  std::size_t next_ = 0;
  std::optional<Place> last_;
  std::optional<RowRecord> unreported_;
  std::optional<RowRecord> reported_;
  bool reported_in_full_ = false;
};

}  // namespace warpmark
