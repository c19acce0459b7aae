// Lines of text for a terminal or a log. Whatever they hold, they are only shown.
#pragma once

#include <cstddef>
#include <ostream>
#include <string>

namespace warpmark {

enum class Ink { kPlain, kRed, kGreen, kYellow };

struct ConsoleStyle {
  bool color = false;
  bool tabular = false;  ///< Every counter has a column, however wide that makes the table.
  std::size_t width = 120;
};

class Screen {
 public:
  Screen(std::ostream& out, ConsoleStyle style) : out_(out), style_(style) {}

  [[nodiscard]] const ConsoleStyle& style() const { return style_; }

  void line(const std::string& text = "", Ink ink = Ink::kPlain);

  /// `start`, and then `text`, which goes on in lines of this indent.
  void wrapped(std::string start, const std::string& text, std::size_t indent, Ink ink = Ink::kPlain);

 private:
  std::ostream& out_;
  ConsoleStyle style_;
};

}  // namespace warpmark
