// A family is the rows of one concept, and what the result file says about them.
#pragma once

#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <warpmark/axis.hpp>
#include <warpmark/row.hpp>
#include <warpmark/text.hpp>

namespace warpmark {

/// Something that is taught, as a range for `metric` of `row`, divided by that of `over` if there is one.
/// Rows are named in full, without `/manual_time`. The range comes from the claim, not from a measurement.
struct Claim {
  std::string taught;
  std::string row;
  std::string over{};
  std::string metric = "real_time";
  double low = 0;
  double high = std::numeric_limits<double>::infinity();
};

/// `--name` if `value` is empty, else `--name=value`.
struct Flag {
  std::string name;
  std::string value{};
  std::string help{};
};

struct About {
  std::string name;
  std::string group{};
  std::string explanation{};
  bool headline = false;
  /// The axes that only tune a variant. Rows that differ in no other axis do the same job.
  std::vector<std::string> tuning_axes{};
  std::vector<Claim> claims{};
  std::vector<Flag> flags{};
};

namespace detail {

/// The flags that were given, by name. A switch has the empty value.
using FlagValues = std::map<std::string, std::string>;

struct RowSpec {
  std::string name;
  bool needs_gpu = true;
  std::function<void(Row&)> fixture;
};

}  // namespace detail

/// Collects a family's rows.
class Rows {
 public:
  Rows(std::string family, detail::FlagValues flags) : family_(std::move(family)), flags_(std::move(flags)) {}

  /// Adds `Family<T>/variant/axis:value/…` for each combination of the axes. Each calls `fixture(row, values…)`.
  template <typename T = void, typename Fixture, typename... Values>
  void add(const std::string& variant, Fixture fixture, const Axis<Values>&... axes) {
    expand(stem<T>(variant), true, fixture, axes...);
  }

  /// The same for rows that need no GPU. They are timed by the host's clock.
  template <typename T = void, typename Fixture, typename... Values>
  void add_cpu(const std::string& variant, Fixture fixture, const Axis<Values>&... axes) {
    expand(stem<T>(variant), false, fixture, axes...);
  }

  [[nodiscard]] std::optional<std::string> flag(const std::string& name) const {
    const auto found = flags_.find(name);
    return found == flags_.end() ? std::nullopt : std::optional(found->second);
  }

  /// Rows that allocate managed memory are added only if this is true.
  [[nodiscard]] bool managed_memory() const { return flags_.contains("managed_memory"); }

  [[nodiscard]] const std::vector<detail::RowSpec>& specs() const { return specs_; }

 private:
  template <typename T>
  [[nodiscard]] std::string stem(const std::string& variant) const {
    const std::string type = kTypeName<T>;
    return concat(family_, type.empty() ? "" : "<" + type + ">", "/", variant);
  }

  template <typename Fixture>
  void expand(const std::string& name, bool needs_gpu, const Fixture& fixture) {
    specs_.push_back({name, needs_gpu, fixture});
  }

  template <typename Fixture, typename First, typename... Rest>
  void expand(const std::string& name, bool needs_gpu, const Fixture& fixture, const Axis<First>& first,
              const Axis<Rest>&... rest) {
    for (const First& value : first.values) {
      const auto with_value = [fixture, value](Row& row, const Rest&... values) { fixture(row, value, values...); };
      expand(concat(name, "/", first.name, ":", value), needs_gpu, with_value, rest...);
    }
  }

  std::string family_;
  detail::FlagValues flags_;
  std::vector<detail::RowSpec> specs_;
};

/// Define one at namespace scope, and the program has the family. `add_rows` runs once the flags are known.
class Family {
 public:
  Family(About about, std::function<void(Rows&)> add_rows);
  Family(const Family&) = delete;
  Family& operator=(const Family&) = delete;
  ~Family() = default;

  /// Headlines first, then by name.
  static std::vector<const Family*> all();

  [[nodiscard]] const About& about() const { return about_; }
  [[nodiscard]] std::vector<detail::RowSpec> rows(const detail::FlagValues& flags) const;

 private:
  About about_;
  std::function<void(Rows&)> add_rows_;
};

}  // namespace warpmark
