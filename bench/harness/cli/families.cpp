#include "bench/harness/cli/families.hpp"

#include <algorithm>
#include <sstream>
#include <utility>

#include <warpmark/family.hpp>

namespace warpmark {

void list_families(Screen& screen) {
  std::vector<const Family*> families = Family::all();
  std::ranges::stable_sort(
      families, {}, [](const Family* family) { return std::pair(family->about().order <= 0, family->about().order); });
  std::size_t widest = 0;
  for (const Family* family : families) widest = std::max(widest, family->about().name.size());
  for (const Family* family : families) {
    const About& about = family->about();
    std::string line = about.name;
    line.resize(widest + 2, ' ');
    line += about.explanation.substr(0, about.explanation.find(". "));
    const std::size_t width = std::max(screen.style().width, widest + 10);
    screen.line(line.size() <= width ? line : line.substr(0, line.rfind(' ', width - 4)) + " ...");
  }
}

void show_code(const std::string& family, Screen& screen) {
  const std::vector<const Family*> families = Family::all();
  const auto found = std::ranges::find(families, family, [](const Family* each) { return each->about().name; });
  if (found == families.end())
    throw UsageError(concat("there is no family '", family, "': --list_families names them"));
  const std::vector<About::Excerpt>& excerpts = (*found)->about().code.excerpts;
  if (excerpts.empty()) throw UsageError(family + " declares no excerpts of its code");
  for (const About::Excerpt& excerpt : excerpts) {
    if (&excerpt != excerpts.data()) screen.line();
    screen.line("// ---- " + excerpt.title);
    std::istringstream code(excerpt.code);
    for (std::string line; std::getline(code, line);) screen.line(line);
  }
}

}  // namespace warpmark
