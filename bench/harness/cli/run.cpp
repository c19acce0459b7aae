#include "bench/harness/cli/run.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <set>

#include <warpmark/device.hpp>

#include "bench/harness/cli/device_info.hpp"
#include "bench/harness/cli/families.hpp"
#include "bench/harness/cli/parsing.hpp"
#include "bench/harness/cli/selection.hpp"
#include "bench/harness/library.hpp"
#include "bench/harness/measure/session.hpp"
#include "bench/harness/ranks/lockstep.hpp"
#include "bench/harness/report/output_file.hpp"
#include "bench/harness/report/reporter.hpp"
#include "bench/harness/report/writers.hpp"

namespace warpmark {
namespace {

std::vector<Flag> family_flags() {
  std::vector<Flag> flags;
  for (const Family* family : Family::all()) {
    flags.insert(flags.end(), family->about().flags.begin(), family->about().flags.end());
  }
  return flags;
}

std::vector<RowSpec> family_rows(const Options& options, Team& team) {
  std::vector<RowSpec> rows;
  std::set<std::string> names;
  for (const Family* family : Family::all()) {
    for (RowSpec& row : family->rows(options.flags, team, options.axes)) {
      if (!names.insert(row.name).second) throw std::logic_error("two rows are named " + row.name);
      rows.push_back(std::move(row));
    }
  }
  return rows;
}

GpuSearch find_gpu(const Options& options, const Team& team) {
  // The ranks on a host take its GPUs in turn.
  GpuSearch search = open_gpu(options.device.value_or(team.local_rank() % std::max(visible_devices(), 1)));
  const bool needed = options.require_gpu || options.device_info || options.device;
  if (!search.gpu && needed) throw UsageError("no usable GPU: " + search.why_not);
  return search;
}

std::unique_ptr<Writer> writer_for(Format format, std::ostream& out, ConsoleStyle style,
                                   const std::vector<const RowSpec*>& rows, const Options& options) {
  if (format == Format::kJson) return json_writer(out);
  return format == Format::kCsv ? csv_writer(out) : console_writer(out, style, rows, options);
}

bool wants_color(const Options& options) {
  if (options.color != "auto") return options.color == "yes";
  const char* const no_color = std::getenv("NO_COLOR");
  return isatty(STDOUT_FILENO) != 0 && (no_color == nullptr || *no_color == '\0');
}

ConsoleStyle style_of_stdout(const Options& options) {
  constexpr std::size_t kNarrowest = 40;
  const char* const asked = std::getenv("COLUMNS");
  const auto columns = asked == nullptr ? terminal_columns(STDOUT_FILENO) : to_number<std::size_t>(asked);
  return {wants_color(options), options.counters_tabular,
          std::clamp(columns.value_or(ConsoleStyle().width), kNarrowest, ConsoleStyle().width)};
}

/// An exception from a plain benchmark ends the library's run. That row is then reported, and the rest are run.
void run_library(Session& session, std::string filter, Reporter& display, Reporter* file) {
  // Interleaved rows are reported only at the end, so there the library must get to it.
  if (!session.options().interleaved) (file == nullptr ? display : *file).stop_library_when_session_must();
  for (;;) {
    try {
      benchmark::RunSpecifiedBenchmarks(&display, file, filter);
      return;
    } catch (const Reporter::Stop&) {
      return;
    } catch (const std::exception& error) {
      const library::Run thrower = session.blame_current_row(error);
      display.report_escape(thrower);
      if (file != nullptr) file->report_escape(thrower);
    }
    const std::vector<std::string> rest = session.rows_to_come();
    if (rest.empty() || session.must_stop()) return;
    filter = filter_for(rest);
  }
}

int measure_rows(const Options& options, const std::vector<RowSpec>& rows, const Selection& selection, Team& team) {
  std::optional<OutputFile> file;
  if (!options.out_path.empty()) file.emplace(options.out_path);

  const GpuSearch search = find_gpu(options, team);
  const std::set<std::string> selected(selection.names.begin(), selection.names.end());
  std::vector<const RowSpec*> to_run;
  for (const RowSpec& row : rows) {
    if (selected.contains(row.name + library::kTimeSuffix)) to_run.push_back(&row);
  }
  const std::size_t left_out = std::erase_if(to_run, [&](const RowSpec* row) { return row->needs_gpu && !search.gpu; });
  // The table ends with the reasons for what was skipped. Other formats hold them where nobody is looking.
  if (left_out > 0 && options.display_format != Format::kConsole) {
    say("only the CPU rows run, as there is no usable GPU: " + search.why_not);
  }
  Session session(options, search, team, selection.names, selection.names.size() - left_out);

  catch_stop_signals();
  Reporter display(session, writer_for(options.display_format, std::cout, style_of_stdout(options), to_run, options));
  std::optional<Reporter> to_file;
  if (file)
    to_file.emplace(session,
                    writer_for(options.out_format, file->text(), {false, options.counters_tabular}, to_run, options));
  run_library(session, selection.filter, display, to_file ? &*to_file : nullptr);
  display.finish();
  if (file) {
    to_file->finish();
    file->save();
  }
  if (!std::cout.flush()) throw UsageError("cannot write to standard output");
  return session.exit_code();
}

int lead(const std::vector<std::string>& arguments, const Build& build, Team& team) {
  const ReleaseFollowers at_the_end(team);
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
  if (options.list_families || !options.code_to_show.empty()) {
    Screen screen(std::cout, style_of_stdout(options));
    if (options.list_families) list_families(screen);
    if (!options.code_to_show.empty()) show_code(options.code_to_show, screen);
    return kExitRight;
  }
  library::initialize(options.library_arguments);
  const std::vector<RowSpec> rows = family_rows(options, team);
  if (options.device_info && !options.list_only) {
    find_gpu(options, team);
    print_device_info(std::cout);
    return kExitRight;
  }
  const auto unit = options.has_time_unit ? std::nullopt : std::optional(benchmark::kMicrosecond);
  for (const RowSpec& row : rows) {
    library::register_row(row.name, unit, [&row](benchmark::State& state) { Session::current().enter(row, state); });
  }
  const Selection selection = select_rows(benchmark::GetBenchmarkFilter());
  require_axes(options.axes, rows, selection);
  if (!options.list_only) return measure_rows(options, rows, selection, team);
  for (const std::string& name : selection.names) std::cout << name << '\n';
  return kExitRight;
}

}  // namespace

int run(int argc, char** argv, const Build& build, Team& team) {
  const std::vector<std::string> arguments(argv, argv + argc);
  try {
    if (team.rank() == 0) return lead(arguments, build, team);
    follow(team, [&] {
      const Options options = parse_options(arguments, family_flags());
      return Setting{family_rows(options, team), find_gpu(options, team)};
    });
    return kExitRight;  // A launcher passes on the code of the rank that failed, and that is rank 0's to give.
  } catch (const UsageError& error) {
    say(error.what());
    return kExitUsage;
  } catch (const std::exception& error) {
    say(error.what());
    return kExitWrong;
  }
}

int run(int argc, char** argv, const Build& build) {
  Team alone;
  return run(argc, argv, build, alone);
}

}  // namespace warpmark
