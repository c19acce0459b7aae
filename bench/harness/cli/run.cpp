#include "bench/harness/cli/run.hpp"

#include <algorithm>
#include <csignal>
#include <iostream>

#include "bench/harness/cli/device_info.hpp"
#include "bench/harness/cli/families.hpp"
#include "bench/harness/cli/outputs.hpp"
#include "bench/harness/cli/sanitize.hpp"
#include "bench/harness/cli/selection.hpp"
#include "bench/harness/gbench/context.hpp"
#include "bench/harness/gbench/follow.hpp"
#include "bench/harness/process/terminal.hpp"
#include "bench/harness/rows/stated.hpp"
#include "results/file.hpp"

namespace warpmark {
namespace {

/// All that is known before the first row runs.
struct Program {
  const Build& build;
  Team& team;
  Options options;
  LibraryFlags flags;
  Handover handover{};
  std::vector<RowSpec> specs{};
  Run plan{};                       ///< The selected rows, and all families.
  std::set<std::string> on_card{};  ///< Those that need one.
};

GpuSearch find_gpu(const Options& options, const Team& team) {
  GpuSearch search = open_gpu(options.device.value_or(gpu_of_rank(team.local_rank())));
  const bool needed = options.require_gpu || options.device_info || options.device;
  if (!search.gpu && needed) throw UsageError("no usable GPU: " + search.why_not);
  return search;
}

void select(Program& program) {
  program.specs = rows_of_families(program.options, program.team);
  std::map<std::string, const RowSpec*> specs;
  for (const RowSpec& spec : program.specs) {
    register_row(spec, program.flags);
    specs[stated(spec).name] = &spec;
  }
  for (const std::string& name : select_rows(program.flags.filter)) {
    program.plan.rows.push_back(specs.contains(name) ? stated(*specs[name]) : Row{name});
    if (specs.contains(name) && specs[name]->needs_gpu) program.on_card.insert(name);
  }
  for (const Family* family : Family::all()) program.plan.families.push_back(stated(family->about()));
  require_axes(program.options.axes, program.plan.rows);
}

void fail(const std::string& row, const std::string& cause, Outputs& outputs) {
  const Json fields = fields_of(row, {true, cause}, outputs.next_family_index());
  outputs.add({{fields}, {fields}}, {});
}

/// The row in which the last worker ended has failed, unless the user ended it.
void take_over(const Handover& handover, Outputs& outputs) {
  if (handover.stop_signal != 0) std::raise(handover.stop_signal);
  if (!handover.cause.empty()) fail(handover.row.empty() ? kUnknownRow : handover.row, handover.cause, outputs);
}

Findings sanitize(const Program& program) {
  if (program.options.sanitizers.empty()) return {};
  if (program.team.size() > 1) throw UsageError("--sanitize runs in one process: start it without the launcher");
  std::vector<std::string> rows;
  for (const Row& row : program.plan.rows) {
    if (row.parts.family.empty() || program.on_card.contains(row.name)) rows.push_back(row.name);
  }
  return sanitize_rows(rows, program.options.sanitizers, program.options.row_timeout);
}

int measure_rows(const Program& program) {
  const LibraryFlags& flags = program.flags;
  if (!flags.out_path.empty()) {
    // Either would end the process before its results are saved. Ignored, they are errors of one write.
    for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
    require_writable(flags.out_path);
  }
  Settings settings = program.options.settings;
  settings.warmup_seconds = flags.warmup_seconds;
  // A worker that follows a crash must save what there is, even if the card is gone.
  const bool is_first = program.handover.journal.empty();
  const GpuSearch search =
      is_first ? find_gpu(program.options, program.team) : open_gpu(program.options.device.value_or(0));
  const std::size_t left_out = search.gpu ? 0 : program.on_card.size();
  // The table ends with the reasons for what was skipped. Other formats hold them where nobody is looking.
  if (is_first && left_out > 0 && flags.display_format != Format::kConsole)
    say("only the CPU rows run, as there is no usable GPU: " + search.why_not);

  const Findings findings = is_first ? sanitize(program) : Findings();
  Progress progress(program.plan.rows.size() - left_out);
  Session session({settings, flags.counting, program.options.row_timeout, program.options.own_metrics, search,
                   std::ranges::none_of(program.plan.rows, [](const Row& row) { return row.parts.family.empty(); }),
                   [&](const std::string& row) { progress.show(row); }},
                  program.team);
  catch_stop_signals();
  Run plan = program.plan;
  for (Row& row : plan.rows) row.depends_on = search.gpu && program.on_card.contains(row.name) ? "device" : "";
  Outputs outputs(flags, plan, describe_run(program.build, settings, session), program.handover.journal);
  take_over(program.handover, outputs);
  for (const auto& [row, finding] : findings) fail(row, finding, outputs);

  const double patience =
      flags.repetitions * (program.options.row_timeout + 3 * (flags.min_seconds + flags.warmup_seconds));
  RowsToRun rows{{},
                 flags.interleaved && outputs.count(kUnknownRow) == 0,
                 patience,
                 {style_of_stdout(flags).color && flags.out_format != Format::kConsole, flags.counters_tabular},
                 outputs.next_family_index()};
  std::map<std::string, std::size_t> listed;  // Benchmarks may share a name.
  for (const Row& row : program.plan.rows) {
    if (++listed[row.name] > outputs.count(row.name)) {
      rows.names.push_back(row.name);
    } else {
      rows.ended.insert(row.name);
      progress.advance();
    }
  }
  rows.on_row = [&](RowFields row) {
    if (search.gpu || !program.on_card.contains(row.saved[0].at("run_name"))) progress.advance();
    outputs.add(std::move(row), session.instruments().ceilings());
  };
  run_rows(std::move(rows), session);
  outputs.finish();
  if (session.has_lost_card()) say("a CUDA error left the GPU unusable for this process, so the run stopped early");
  return outputs.exit_code();
}

int lead(const std::vector<std::string>& words, const Build& build, Team& team) {
  const ReleaseFollowers at_the_end(team);
  const Options options = as_asked_by_sanitizer(parse_options(words, flags_of_families()));
  if (!options.answer.empty()) {
    std::cout << options.answer << std::flush;
    if (options.wants_help) print_library_help();
    return kExitRight;
  }
  Program program{build, team, options, take_library_flags(options.library_words)};
  if (options.list_families || !options.code_to_show.empty()) {
    Screen screen(std::cout, style_of_stdout(program.flags));
    if (options.list_families) list_families(screen);
    if (!options.code_to_show.empty()) show_code(options.code_to_show, screen);
    return kExitRight;
  }
  if (options.device_info && !program.flags.list_only) {
    find_gpu(options, team);
    print_device_info(std::cout);
    return kExitRight;
  }
  // Before the families add their rows, for which they may ask the card.
  if (!program.flags.list_only && !options.in_process && team.size() == 1 && can_be_supervised())
    program.handover = become_worker();
  select(program);
  if (!program.flags.list_only) return measure_rows(program);
  for (const Row& row : program.plan.rows) std::cout << row.name << '\n';
  return kExitRight;
}

}  // namespace

int run(int argc, char** argv, const Build& build, Team& team) {
  const std::vector<std::string> words(argv, argv + argc);
  try {
    if (team.rank() == 0) return lead(words, build, team);
    follow(team, [&] {
      const Options options = parse_options(words, flags_of_families());
      return FollowerSetup{rows_of_families(options, team), find_gpu(options, team)};
    });
    return kExitRight;  // A launcher passes on the code of the rank that failed, and that is rank 0's to give.
  } catch (const std::exception& error) {
    say(error.what());
    const bool is_usage =
        dynamic_cast<const UsageError*>(&error) != nullptr || dynamic_cast<const InputError*>(&error) != nullptr;
    return is_usage ? kExitUsage : kExitWrong;
  }
}

int run(int argc, char** argv, const Build& build) {
  Team alone;
  return run(argc, argv, build, alone);
}

}  // namespace warpmark
