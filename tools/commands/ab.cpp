#include <fmt/core.h>

#include <filesystem>

#include "tools/commands/commands.hpp"
#include "tools/print/numbers.hpp"
#include "tools/process/build.hpp"
#include "tools/process/command.hpp"
#include "tools/process/git.hpp"
#include "tools/process/in_turn.hpp"

namespace warpmark::tools {
namespace {

/// The old and the new program, built if there is a command for that.
std::pair<Program, Program> programs_of(const AbArguments& arguments) {
  std::vector<std::string> flags = arguments.flags;
  if (!arguments.judging.filter.empty()) flags.insert(flags.begin(), "--benchmark_filter=" + arguments.judging.filter);
  if (!arguments.build) return {program_at(arguments.old, flags), program_at(arguments.now, flags)};

  const std::optional<std::string> commit = resolve_commit(arguments.old);
  if (!commit)
    throw InputError(fmt::format("with --build, OLD is a git revision, and '{}' names no commit here", arguments.old));
  build_in(".", *arguments.build);
  const Program now = program_at(arguments.now, flags);
  if (!std::filesystem::exists(now.path)) throw InputError("the build made no " + arguments.now);
  return {build_aside(*commit, *arguments.build, now), now};
}

}  // namespace

Outcome run_ab(const AbArguments& arguments) {
  const CompareOptions options = arguments.judging.options();
  for (const char* side : {"/old", "/new"}) {
    if (!arguments.keep.empty() && std::filesystem::exists(arguments.keep + side))
      throw InputError(arguments.keep + side + " is there already: remove it, or give --keep another folder");
  }
  const auto [old, now] = programs_of(arguments);
  const TemporaryFolder temporary;
  Pairs pairs(options);
  int signal = 0;
  try {
    run_in_turn({old, now, {}, arguments.max_seconds, arguments.keep.empty() ? temporary.path() : arguments.keep},
                pairs);
  } catch (const Interrupted& interrupted) {
    if (pairs.size() == 0) throw;
    signal = interrupted.signal;
  }

  Comparison comparison = pairs.comparison();
  require_something_compared(comparison);
  conclude(comparison, options);
  Outcome outcome = arguments.judging.outcome(comparison);
  outcome.document.command = "ab";
  outcome.document.notes.push_back(
      fmt::format("{} {} of runs.", signal == 0 ? "From" : "Interrupted after", counted(pairs.size(), "pair")));
  outcome.document.json["pairs"] = pairs.size();
  if (signal != 0) outcome.exit_code = 128 + signal;
  return outcome;
}

}  // namespace warpmark::tools
