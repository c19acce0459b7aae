#include "kernels/himeno/checks.hpp"

#include <cstddef>
#include <type_traits>

namespace warpmark::himeno {
namespace {

constexpr std::array<std::size_t, 3> kKnownSweeps{1, 3, 10};
using KnownGosa = std::array<std::array<double, kKnownSweeps.size()>, kStandardSizes.size()>;

// With the squares summed in double. XS to L agree with RIKEN's program, changed in that one respect.
constexpr KnownGosa kFloatGosa{{{6.713857e-03, 6.229787e-03, 5.358331e-03},
                                {3.417150e-03, 3.296538e-03, 3.070373e-03},
                                {1.723754e-03, 1.693715e-03, 1.636880e-03},
                                {8.684443e-04, 8.616624e-04, 8.471189e-04},
                                {4.408810e-04, 4.389721e-04, 4.351937e-04}}};
constexpr KnownGosa kDoubleGosa{{{6.71343694e-03, 6.22934251e-03, 5.35788435e-03},
                                 {3.41624663e-03, 3.29544766e-03, 3.06935284e-03},
                                 {1.72233415e-03, 1.69217378e-03, 1.63468353e-03},
                                 {8.64638119e-04, 8.57103608e-04, 8.42614004e-04},
                                 {4.33176749e-04, 4.31293859e-04, 4.27657061e-04}}};

template <typename T>
constexpr bool kIsFloat = std::is_same_v<T, float>;

template <typename T>
constexpr double kFieldError = kIsFloat<T> ? 1e-5 : 1e-12;

/// The residual is a small difference of large terms, so in `float` FMA and the order of the sum move it.
template <typename T>
Tolerance known_gosa_tolerance(const StandardSize& size) {
  if (!kIsFloat<T>) return {.relative = 1e-6};
  return {.relative = size.name == "XL" ? 0.01 : 0.005};
}

}  // namespace

template <typename T>
std::optional<Verdict> matches_known_gosa(const Grid& grid, const std::vector<double>& gosa) {
  for (std::size_t size = 0; size < kStandardSizes.size(); ++size) {
    if (kStandardSizes[size].grid != grid) continue;
    const auto& known = (kIsFloat<T> ? kFloatGosa : kDoubleGosa)[size];
    Verdict verdict = gosa.empty() ? Verdict::wrong("no sweep was made") : Verdict::right();
    for (std::size_t n = 0; n < known.size() && kKnownSweeps[n] <= gosa.size(); ++n) {
      verdict = verdict & close_to(concat("gosa after sweep ", kKnownSweeps[n]), gosa[kKnownSweeps[n] - 1], known[n],
                                   known_gosa_tolerance<T>(kStandardSizes[size]));
    }
    return verdict;
  }
  return std::nullopt;
}

template <typename T>
Verdict agrees(const Outcome<T>& actual, const Outcome<T>& reference) {
  if (actual.gosa.size() != reference.gosa.size()) return Verdict::wrong("the results differ in size");
  Verdict verdict = same_field(actual.pressure, reference.pressure);
  for (std::size_t sweep = 0; sweep < actual.gosa.size(); ++sweep) {
    // Once the sweeps have converged, a residual is all rounding, and may be 0 on one side only.
    const double rounding = kFieldError<T> / 20;
    const Tolerance tolerance{.relative = kFieldError<T>,
                              .absolute = rounding * (2 * std::sqrt(reference.gosa[sweep]) + rounding)};
    verdict =
        verdict & close_to(concat("gosa of sweep ", sweep + 1), actual.gosa[sweep], reference.gosa[sweep], tolerance);
  }
  return verdict;
}

template <typename T>
std::vector<T> first_residuals(Grid grid) {
  const PassSolverPtr<T> on_host = cpu_serial<T>({grid, Start::kRandom});
  const Fields<T> fields = on_host->fields();
  std::vector<T> residuals(fields.layout.pressure_size());
  for (int i = 1; i < grid.ni - 1; ++i) {
    for (int j = 1; j < grid.nj - 1; ++j) {
      for (int k = 1; k < grid.nk - 1; ++k) residuals[fields.layout.at(i, j, k)] = fields.residual_at(i, j, k);
    }
  }
  return residuals;
}

template <typename T>
Verdict same_field(const std::vector<T>& actual, const std::vector<T>& expected) {
  if (actual.size() != expected.size()) return Verdict::wrong("the results differ in size");
  const auto expected_at = [&](std::size_t index) { return expected[index]; };
  return matches_on_host(actual.data(), actual.size(), expected_at, {.absolute = kFieldError<T>});
}

template std::vector<float> first_residuals(Grid);
template std::vector<double> first_residuals(Grid);
template Verdict same_field(const std::vector<float>&, const std::vector<float>&);
template Verdict same_field(const std::vector<double>&, const std::vector<double>&);
template std::optional<Verdict> matches_known_gosa<float>(const Grid&, const std::vector<double>&);
template std::optional<Verdict> matches_known_gosa<double>(const Grid&, const std::vector<double>&);
template Verdict agrees(const Outcome<float>&, const Outcome<float>&);
template Verdict agrees(const Outcome<double>&, const Outcome<double>&);

}  // namespace warpmark::himeno
