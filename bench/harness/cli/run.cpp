#include <unistd.h>

#include <cstdlib>
#include <iostream>
#include <regex>
#include <set>

#include <warpmark/device.hpp>
#include <warpmark/run.hpp>

#include "bench/harness/cli/device_info.hpp"
#include "bench/harness/library.hpp"
#include "bench/harness/measure/session.hpp"
#include "bench/harness/ranks/lockstep.hpp"
#include "bench/harness/report/output_file.hpp"
#include "bench/harness/report/reporter.hpp"
#include "bench/harness/report/writers.hpp"
#include "kernels/ranks/team.hpp"

namespace warpmark {
namespace {

std::vector<Flag> family_flags() {
  std::vector<Flag> flags;
  for (const Family* family : Family::all()) {
    flags.insert(flags.end(), family->about().flags.begin(), family->about().flags.end());
  }
  return flags;
}

std::vector<RowSpec> all_rows(const FlagValues& flags) {
  std::vector<RowSpec> rows;
  std::set<std::string> names;
  for (const Family* family : Family::all()) {
    for (RowSpec& row : family->rows(flags)) {
      if (!names.insert(row.name).second) throw std::logic_error("two rows are named " + row.name);
      rows.push_back(std::move(row));
    }
  }
  return rows;
}

/// `arguments` must outlive the run, since the library keeps the program's name.
void initialize_library(std::vector<std::string>& arguments) {
  std::vector<char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  int count = static_cast<int>(pointers.size());
  pointers.push_back(nullptr);
  // The library answers a bad value with its help text and exit code 0.
  benchmark::Initialize(&count, pointers.data(), [] {
    say("one of Google Benchmark's flags has a bad value; see --help");
    std::exit(kExitUsage);
  });
  if (count > 1) throw UsageError(concat("'", pointers[1], "' is not a flag, or has a bad value; see --help"));
}

/// The rows that `--benchmark_filter` selects, by the library's rules.
std::vector<const RowSpec*> selected(const std::vector<RowSpec>& rows) {
  constexpr std::size_t kLongestFilter = 16384;  // std::regex recurses, and a much longer one overflows the stack.
  const std::string filter = benchmark::GetBenchmarkFilter();
  if (filter.size() > kLongestFilter)
    throw UsageError(concat("--benchmark_filter is over ", kLongestFilter, " characters long"));
  const bool negated = filter.starts_with('-');
  std::regex pattern;
  try {
    pattern.assign(filter.empty() || filter == "all" ? "." : filter.substr(negated ? 1 : 0), std::regex::extended);
  } catch (const std::regex_error& error) {
    throw UsageError(concat("--benchmark_filter='", filter, "' is no regular expression: ", error.what()));
  }
  std::vector<const RowSpec*> chosen;
  for (const RowSpec& row : rows) {
    if (std::regex_search(row.name + kTimeSuffix, pattern) != negated) chosen.push_back(&row);
  }
  if (chosen.empty()) {
    throw UsageError(concat("no row matches '", filter,
                            "'; --benchmark_list_tests lists them, and --help has the flags that add more"));
  }
  return chosen;
}

GpuSearch find_gpu(const Options& options) {
  // The ranks on a host take its GPUs in turn.
  GpuSearch search = open_gpu(options.device.value_or(team().local_rank() % std::max(visible_devices(), 1)));
  const bool needed = options.require_gpu || options.device_info || options.device;
  if (!search.gpu && needed) throw UsageError("no usable GPU: " + search.why_not);
  return search;
}

std::unique_ptr<Writer> writer_for(Format format, std::ostream& out, bool color) {
  if (format == Format::kJson) return json_writer(out);
  return format == Format::kCsv ? csv_writer(out) : console_writer(out, color);
}

bool wants_color(const Options& options) {
  if (options.color != "auto") return options.color == "yes";
  const char* const no_color = std::getenv("NO_COLOR");
  return isatty(STDOUT_FILENO) != 0 && (no_color == nullptr || *no_color == '\0');
}

int measure_rows(const Options& options, const std::vector<RowSpec>& rows) {
  const std::vector<const RowSpec*> chosen = selected(rows);
  std::optional<OutputFile> file;
  if (!options.out_path.empty()) file.emplace(options.out_path);

  const GpuSearch search = find_gpu(options);
  const auto on_gpu = std::count_if(chosen.begin(), chosen.end(), [](const RowSpec* row) { return row->needs_gpu; });
  // The table ends with the reasons for what was skipped. Other formats hold them where nobody is looking.
  if (!search.gpu && on_gpu > 0 && options.display_format != Format::kConsole) {
    say("only the CPU rows run, as there is no usable GPU: " + search.why_not);
  }
  Session session(options, search, (chosen.size() - (search.gpu ? 0 : on_gpu)) * options.repetitions);
  for (const RowSpec* row : chosen) {
    library::register_row(row->name, [&session, row](benchmark::State& state) { session.enter(*row, state); });
  }

  catch_stop_signals();
  Reporter display(session, writer_for(options.display_format, std::cout, wants_color(options)));
  if (file) {
    Reporter to_file(session, writer_for(options.out_format, file->text(), false));
    benchmark::RunSpecifiedBenchmarks(&display, &to_file);
    file->save();
  } else {
    benchmark::RunSpecifiedBenchmarks(&display);
  }
  if (!std::cout.flush()) throw UsageError("cannot write to standard output");
  return session.exit_code();
}

int run_command(const std::vector<std::string>& arguments, const Build& build) {
  if (team().rank() != 0) {
    follow([&] {
      const Options options = parse_options(arguments, family_flags());
      return Setting{all_rows(options.flags), find_gpu(options)};
    });
    return kExitRight;  // A launcher passes on the code of the rank that failed, and that is rank 0's to give.
  }
  const Dismissal dismissal;
  Options options = parse_options(arguments, family_flags());
  options.build = build;
  if (options.version) {
    std::cout << "warpmark " WARPMARK_VERSION "\n";
    return kExitRight;
  }
  if (options.help) {
    std::cout << help_text(family_flags()) << std::flush;
    benchmark::PrintDefaultHelp();
    return kExitRight;
  }
  initialize_library(options.library_arguments);
  const std::vector<RowSpec> rows = all_rows(options.flags);
  if (options.list_only) {
    for (const RowSpec* row : selected(rows)) std::cout << row->name << kTimeSuffix << '\n';
    return kExitRight;
  }
  if (options.device_info) {
    find_gpu(options);
    print_device_info(std::cout);
    return kExitRight;
  }
  return measure_rows(options, rows);
}

}  // namespace

int run(int argc, char** argv, const Build& build) {
  try {
    return run_command({argv, argv + argc}, build);
  } catch (const UsageError& error) {
    say(error.what());
    return kExitUsage;
  } catch (const std::exception& error) {
    say(error.what());
    return kExitWrong;
  }
}

}  // namespace warpmark
