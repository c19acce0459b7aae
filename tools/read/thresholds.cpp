#include "tools/read/thresholds.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "tools/model/run.hpp"
#include "tools/read/text_file.hpp"

namespace warpmark::tools {

double parse_threshold(std::string_view text) {
  const bool percent = text.ends_with('%');
  const std::string_view digits = trimmed(text.substr(0, text.size() - (percent ? 1 : 0)));
  double value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error != std::errc{} || end != digits.data() + digits.size() || !std::isfinite(value) || value < 0) {
    throw InputError(fmt::format("a threshold is a percentage such as 5%, not '{:.40}'", text));
  }
  return percent || value >= 1 ? value / 100 : value;
}

std::vector<Thresholds::Rule> parse_threshold_rules(std::string_view text, const std::string& source) {
  constexpr std::size_t kMostRules = 1000;
  std::vector<Thresholds::Rule> rules;
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = trimmed(take_line(text));
    if (line.empty() || line.starts_with('#')) continue;
    try {
      const std::size_t gap = line.find_last_of(" \t");
      if (gap == std::string_view::npos) throw InputError("a line is a pattern and a threshold, as in '^HostCopy 20%'");
      if (rules.size() == kMostRules) throw InputError(fmt::format("more rules than the limit of {}", kMostRules));
      rules.push_back({Pattern(std::string(trimmed(line.substr(0, gap)))), parse_threshold(line.substr(gap + 1))});
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}:{}: {}", source, number, error.what()));
    }
  }
  return rules;
}

}  // namespace warpmark::tools
