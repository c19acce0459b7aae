// What the suite's families say about their lessons: when they were taught, and where the code is.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <warpmark/family.hpp>

namespace warpmark {

namespace era {
inline constexpr const char* kTesla = "for Tesla cards, 2006 to 2009";
inline constexpr const char* kFermi = "for Fermi cards, 2010 to 2011";
inline constexpr const char* kFermiOn = "from Fermi to Pascal, 2010 to 2016";
inline constexpr const char* kKeplerOn = "from Kepler to Pascal, 2012 to 2016";
inline constexpr const char* kPascal = "for Pascal cards, 2016";
inline constexpr const char* kTeslaOn = "from Tesla to Pascal, 2006 to 2016";
inline constexpr const char* kVoltaOn = "from Volta on, since 2017";
inline constexpr const char* kAmpereOn = "from Ampere on, since 2020";
inline constexpr const char* kHopperOn = "from Hopper on, since 2022";
inline constexpr const char* kToday = "today, for any card";
}  // namespace era

struct Shown {
  std::string title;
  std::vector<std::string> functions;
  std::string file{};  ///< If it is not the family's own.
};

/// Cuts the excerpts from the sources that this program was built from.
About::Code code_in(const std::string& file, const std::vector<Shown>& shown);

/// The first definition of `name`, with the comment above it. Empty if there is none. `source` must be clang-formatted.
std::string function_in(std::string_view source, const std::string& name);

/// By their paths in the project. The build generates it.
const std::map<std::string, std::string_view>& embedded_sources();

}  // namespace warpmark
