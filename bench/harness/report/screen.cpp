#include "bench/harness/report/screen.hpp"

#include <array>
#include <sstream>

#include "common/inert_text.hpp"

namespace warpmark {

void Screen::line(const std::string& text, Ink ink) {
  constexpr std::array kCodes{"", "\033[31m", "\033[32m", "\033[33m"};
  const bool colored = style_.color && ink != Ink::kPlain;
  out_ << (colored ? kCodes[static_cast<std::size_t>(ink)] : "")
       << log_line(text.substr(0, text.find_last_not_of(' ') + 1)) << (colored ? "\033[0m" : "") << std::endl;
}

void Screen::wrapped(std::string start, const std::string& text, std::size_t indent, Ink ink) {
  std::istringstream words(text);
  for (std::string word; words >> word; start += word + " ") {
    if (start.size() + word.size() <= style_.width || start.size() <= indent) continue;
    line(start, ink);
    start.assign(indent, ' ');
  }
  line(start, ink);
}

}  // namespace warpmark
