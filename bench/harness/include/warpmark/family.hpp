// A family is the rows of one concept, and what the result file says about them.
#pragma once

#include <any>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include <warpmark/axis.hpp>
#include <warpmark/detail/axis_product.hpp>
#include <warpmark/fixture.hpp>
#include <warpmark/template_axis.hpp>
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

  /// For which cards or years it was taught, in words.
  std::string era{};
  /// The teaching itself has these figures. Otherwise they are the author's reading of its words.
  bool range_is_taught = false;
  /// On a card of another class it gets no verdict.
  enum class Cards { kAll, kConsumer, kDataCentre } cards = Cards::kAll;
  /// It is about the host or its link, so a verdict says whether the run was in a virtual machine.
  bool judges_host = false;
  /// Who teaches it, by author and title.
  std::string source{};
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

  /// Its place in teaching, for lists and the report. Lower comes first.
  int order = 0;
  /// The counter that shows its mechanism. The console gives it a column.
  std::string counter{};

  struct Excerpt {
    std::string title;
    std::string code;
  };
  /// Where its kernels are, and those that the report sets side by side: the slow one first.
  struct Code {
    std::string file{};
    std::vector<Excerpt> excerpts{};
  } code{};

  /// The variant whose FLOP/s the console names as the score.
  std::string quoted_variant{};
};

class Team;

namespace detail {

/// The flags that were given, by name. A switch has the empty value.
using FlagValues = std::map<std::string, std::string>;

struct RowSpec {
  std::string name{};
  const About* family = nullptr;
  bool needs_gpu = true;
  bool on_all_ranks = false;
  std::function<void(benchmark::State&)> body{};
  std::string type{};
  std::string variant{};
  std::vector<FixedAxis> axes{};
  int undeclared_values = 0;  ///< Those that only `--axis` has given it.
  std::string why_not{};      ///< Why it cannot take one of them. Its body must then not be called.
};

/// A fixture's first template argument, if that is a type.
template <typename Fixture>
struct ElementOf {
  using Type = void;
};
template <template <typename, auto...> class Fixture, typename T, auto... Values>
struct ElementOf<Fixture<T, Values...>> {
  using Type = T;
};

}  // namespace detail

/// Collects a family's rows, for the library to register.
class Rows {
 public:
  Rows(std::string family, detail::FlagValues flags, Team* team = nullptr, detail::AxisTexts axes = {})
      : family_(std::move(family)), flags_(std::move(flags)), team_(team), axes_(std::move(axes)) {}

  /// Adds `Family<T>/variant/axis:value/…` for each combination of the axes. `method` is `&Fixture<T>::method`, and
  /// each row calls it with its `benchmark::State` and its values, on a new `GpuFixture`.
  template <typename Signature, typename Fixture, typename... Axes>
  void add(const std::string& variant, Signature Fixture::*method, const Axes&... axes) {
    add_rows(variant, true, method, axes...);
  }

  /// The same for rows that need no GPU. They are timed by the host's clock.
  template <typename Signature, typename Fixture, typename... Axes>
  void add_cpu(const std::string& variant, Signature Fixture::*method, const Axes&... axes) {
    add_rows(variant, false, method, axes...);
  }

  [[nodiscard]] std::optional<std::string> flag(const std::string& name) const {
    const auto found = flags_.find(name);
    return found == flags_.end() ? std::nullopt : std::optional(found->second);
  }

  /// Rows that allocate managed memory are added only if this is true.
  [[nodiscard]] bool managed_memory() const { return flags_.contains("managed_memory"); }

  /// The processes of this run, for the suite's rows on all ranks.
  [[nodiscard]] Team& team() const { return *team_; }

  [[nodiscard]] const std::vector<detail::RowSpec>& specs() const { return specs_; }

 private:
  /// A row's body, given a value for each of its axes.
  using Body = std::function<void(benchmark::State&, const std::any* values)>;

  template <typename Signature, typename Fixture, typename... Axes>
  void add_rows(const std::string& variant, bool needs_gpu, Signature Fixture::*method, const Axes&... axes) {
    static_assert(std::is_base_of_v<GpuFixture, Fixture>, "the class must derive from GpuFixture");
    detail::AxisProduct product(axes_);
    (product.multiply_by(axes), ...);
    const auto body = [method](benchmark::State& state, const std::any* values) {
      Fixture fixture;
      const auto call = [&](const auto&... arguments) { std::invoke(method, fixture, state, arguments...); };
      fixture.run_case(state, [&] { std::apply(call, detail::arguments_of<Axes...>(values)); });
    };
    keep(kTypeName<typename detail::ElementOf<Fixture>::Type>, variant, needs_gpu, product, body,
         detail::Parameters<Signature, Axes...>::take);
  }

  void keep(std::string_view type, const std::string& variant, bool needs_gpu, const detail::AxisProduct& product,
            const Body& body, bool (*method_takes)(const std::any* values));

  std::string family_;
  detail::FlagValues flags_;
  Team* team_;
  detail::AxisTexts axes_;
  std::vector<detail::RowSpec> specs_;
};

/// Define one at namespace scope, and `warpmark::run` has the family. `add_rows` runs once the flags are known.
class Family {
 public:
  Family(About about, std::function<void(Rows&)> add_rows);
  /// With several, as in `add_rows<float>, add_rows<double>`.
  template <typename... More>
  Family(About about, void (*first)(Rows&), void (*second)(Rows&), More... more)
      : Family(std::move(about), [=](Rows& rows) { (first(rows), second(rows), (more(rows), ...)); }) {}
  Family(const Family&) = delete;
  Family& operator=(const Family&) = delete;
  ~Family() = default;

  /// Headlines first, then by name.
  static std::vector<const Family*> all();

  [[nodiscard]] const About& about() const { return about_; }
  [[nodiscard]] std::vector<detail::RowSpec> rows(const detail::FlagValues& flags, Team& team,
                                                  const detail::AxisTexts& axes = {}) const;

 private:
  About about_;
  std::function<void(Rows&)> add_rows_;
};

}  // namespace warpmark
