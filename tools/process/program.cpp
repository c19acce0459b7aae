#include "tools/process/program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "tools/model/pattern.hpp"
#include "tools/process/command.hpp"
#include "tools/read/run_reader.hpp"
#include "tools/read/text_file.hpp"

namespace warpmark::tools {

Program program_at(const std::string& path, std::vector<std::string> flags) {
  const bool is_here = path.find('/') == std::string::npos && std::filesystem::is_regular_file(path);
  return {is_here ? "./" + path : path, ".", std::move(flags)};
}

Measured measure(const Program& program, const std::vector<std::string>& rows, const std::string& stem,
                 double seconds) {
  constexpr std::size_t kLongestFilter = 16000;  // The library's std::regex overflows the stack on a much longer one.
  const std::string file = std::filesystem::absolute(stem + ".json");
  std::filesystem::remove(file);
  // Of two values for a flag, the library takes the later.
  std::vector<std::string> words{program.path};
  words.insert(words.end(), program.flags.begin(), program.flags.end());
  const std::string filter = pattern_for(rows, kLongestFilter);
  if (!rows.empty() && filter != ".") words.push_back("--benchmark_filter=" + filter);
  words.insert(words.end(), {"--benchmark_out=" + file, "--benchmark_out_format=json"});

  const Finished finished = run_command({words, program.folder, seconds});
  write_text(stem + ".txt", finished.out + finished.err);
  if (finished.timed_out) throw TimedOut(fmt::format("{} timed out after {:.3g} s", program.path, seconds));
  const auto ended = [&](const char* how) {
    return InputError(
        fmt::format("{} ended with exit code {}{}: {}", program.path, finished.exit_code, how, finished.last_words()));
  };
  if (finished.exit_code > 1) throw ended("");
  if (!std::filesystem::exists(file) || std::filesystem::is_empty(file)) throw ended(" and no results");

  Measured measured{parse_run(read_text(file), "the results of " + program.path), finished.exit_code == 1};
  const std::vector<Benchmark>& all = measured.run.benchmarks;
  const bool some_failed =
      std::any_of(all.begin(), all.end(), [](const Benchmark& row) { return row.status == Status::kFailed; });
  if (measured.run.cut_off || (measured.exits_as_failed && !some_failed)) throw ended(" before its last row");
  return measured;
}

}  // namespace warpmark::tools
