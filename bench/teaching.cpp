#include "bench/teaching.hpp"

#include <algorithm>
#include <sstream>

#include <warpmark/text.hpp>

namespace warpmark {
namespace {

constexpr std::size_t kWrappedIndent = 4;  // Of a kernel's name that follows its launch bounds on a line of its own.

std::size_t indent_of(const std::string& line) { return std::min(line.find_first_not_of(' '), line.size()); }

}  // namespace

About::Code code_in(const std::string& file, const std::vector<Shown>& shown) {
  About::Code code{file};
  for (const Shown& each : shown) {
    std::string text;
    for (const std::string& name : each.functions)
      text += concat(text.empty() ? "" : "\n",
                     function_in(embedded_sources().at(each.file.empty() ? file : each.file), name));
    code.excerpts.push_back({each.title, text});
  }
  return code;
}

std::string function_in(std::string_view source, const std::string& name) {
  std::vector<std::string> lines;
  std::istringstream text{std::string(source)};
  for (std::string line; std::getline(text, line);) lines.push_back(line);

  auto head = std::ranges::find_if(lines, [&](const std::string& line) {
    const std::size_t at = line.find(" " + name + "(");
    const bool is_wrapped = at == kWrappedIndent - 1 && indent_of(line) == kWrappedIndent;
    return at != std::string::npos && at < line.find("//") && (indent_of(line) <= 2 || is_wrapped) &&
           !line.ends_with(';');
  });
  if (head == lines.end()) return "";
  if (indent_of(*head) == kWrappedIndent) --head;
  const std::size_t indent = indent_of(*head);
  auto first = head;
  while (first != lines.begin() && !first[-1].empty() && indent_of(first[-1]) == indent && !first[-1].ends_with('}'))
    --first;
  const auto last = head->ends_with('}') ? head : std::find(head, lines.end() - 1, std::string(indent, ' ') + "}");

  std::string function;
  for (auto line = first; line <= last; ++line) function += line->substr(std::min(indent, indent_of(*line))) + "\n";
  return function;
}

}  // namespace warpmark
