#include "bench/harness/report/results.hpp"

#include <array>
#include <charconv>

namespace warpmark {

std::string RunContext::text(const std::string& key) const {
  for (const auto& [name, value] : fields) {
    if (name == key) return std::visit([](const auto& scalar) { return concat(scalar); }, value);
  }
  return "";
}

std::string exact_text(double value) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

}  // namespace warpmark
