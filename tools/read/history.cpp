#include "tools/read/history.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <set>
#include <span>
#include <tuple>
#include <unordered_set>

#include "results/formats.hpp"
#include "tools/model/programs.hpp"
#include "tools/read/json_reader.hpp"
#include "tools/read/run_reader.hpp"
#include "tools/read/text_file.hpp"

namespace warpmark::tools {
namespace {

constexpr int kFormat = 1;
constexpr std::string_view kPrefix = "run-";
constexpr std::size_t kIdDigits = 16;

/// Seven digits are more than any timer has, and make the files half the size.
double rounded(double value) { return std::strtod(fmt::format("{:.7g}", value).c_str(), nullptr); }

std::string row_text(const Row& benchmark) {
  Json row{{"name", benchmark.name}};
  if (benchmark.status == Status::kFailed) row.update({{"error_occurred", true}, {"error_message", benchmark.message}});
  if (benchmark.status == Status::kSkipped) row.update({{"skipped", true}, {"skip_message", benchmark.message}});
  if (!benchmark.label.empty()) row["label"] = benchmark.label;
  if (!benchmark.warning.empty()) row["warning"] = benchmark.warning;
  if (benchmark.has_kernel_time()) row["depends_on"] = benchmark.depends_on;
  if (!benchmark.level.commit.empty()) row["level_commit"] = benchmark.level.commit;
  if (benchmark.level.open) row["level_open"] = true;
  for (const auto& [metric, series] : benchmark.metrics) {
    const auto centre = benchmark.centre(metric);
    if (!centre || row.contains(metric)) continue;
    if (!is_time(metric) && !(metric == kKernelTime && benchmark.has_kernel_time())) {
      row[metric] = rounded(*centre);
      continue;
    }
    for (const double seconds : series.samples.empty() ? std::vector{*centre} : series.samples)
      row[metric].push_back(rounded(seconds * 1e9));
  }
  return row.dump();
}

std::string rows_text(const Run& run) {
  std::string text;
  for (const Row& benchmark : run.rows) text += (text.empty() ? "" : ",\n") + row_text(benchmark);
  return text;
}

/// Seconds since 1970 for `2024-05-01T12:00:00+02:00` or `2024-05-01 12:00:00`; 0 for anything else.
std::int64_t parse_date(std::string text) {
  constexpr std::size_t kDateLength = 10;
  if (text.size() > kDateLength) text[kDateLength] = 'T';
  std::tm parts{};
  const char* const zone = strptime(text.c_str(), "%Y-%m-%dT%H:%M:%S", &parts);
  if (zone == nullptr) return 0;
  strptime(zone, "%z", &parts);
  const std::int64_t offset = parts.tm_gmtoff;
  return timegm(&parts) - offset;
}

auto time_order(const Run& run) {
  const std::int64_t measured = parse_date(run.about("date"));
  const std::string committed = run.about("commit_time");
  return std::tuple<std::int64_t, std::int64_t, std::string, std::string>(
      committed.empty() ? measured : std::atoll(committed.c_str()), measured, run.about("recorded_ns"), run.source);
}

std::int64_t depth_of(const Run& run) { return std::atoll(run.about("commit_depth").c_str()); }

/// By date; but a commit's date can be anything, so the runs that know their depth take their places in its order.
void sort_oldest_first(std::vector<Run>& runs) {
  std::map<decltype(time_order({})), Run> by_time;
  std::set<std::string> roots;  // In a shallow clone, release 1.0 took every commit for the first.
  for (Run& run : runs) {
    if (depth_of(run) == 1) roots.insert(run.about("commit"));
    auto order = time_order(run);
    by_time.emplace(std::move(order), std::move(run));
  }
  std::vector<std::size_t> places;
  std::multimap<std::int64_t, Run> by_depth;
  std::size_t place = 0;
  for (auto& [order, run] : by_time) {
    const std::int64_t depth = depth_of(run);
    if (depth > (roots.size() > 1 ? 1 : 0)) {
      places.push_back(place++);
      by_depth.emplace(depth, std::move(run));
    } else {
      runs[place++] = std::move(run);
    }
  }
  auto next = places.begin();
  for (auto& [depth, run] : by_depth) runs[*next++] = std::move(run);
}

/// A history is pushed to where others read it, so it names neither the host nor the program's folder.
Json public_context(const Run& run) {
  Json context(run.context);
  for (const auto& [key, value] : run.context) {
    const std::string word = lower_case(key);
    if (word == "host" || word == "hostname" || word == "host_name" || word == "executable") context.erase(key);
  }
  context.erase("warpmark_format");
  if (!host_id(run).empty()) context["host_id"] = host_id(run);
  if (!program_of(run).empty()) context[kProgramKey] = program_of(run);
  return context;
}

bool is_record_name(const std::filesystem::path& path) {
  const std::string stem = path.stem();
  return stem.starts_with(kPrefix) && stem.size() == kPrefix.size() + kIdDigits &&
         stem.find_first_not_of("0123456789abcdef", kPrefix.size()) == std::string::npos;
}

Run as_record(Run run) {
  if (run.cut_off) throw InputError(run.source + ": the file is cut off");
  if (run.about("warpmark_history").empty())
    throw InputError(run.source + ": this is no record; add it with 'warpmark record'");
  return run;
}

/// False, with a warning, if `read` finds the record damaged.
template <typename Read>
bool passes(std::vector<std::string>& warnings, const Read& read) {
  try {
    read();
    return true;
  } catch (const NewerFormat&) {
    throw;
  } catch (const InputError& error) {
    warnings.push_back(std::string("passed over ") + error.what());
    return false;
  }
}

/// The two times stay too, since the other side may lack one of them.
void keep_only(const std::string& metric, Row& benchmark) {
  std::erase_if(benchmark.metrics, [&](const auto& each) {
    return each.first != metric && each.first != "real_time" && each.first != kKernelTime;
  });
  for (auto& [name, series] : benchmark.metrics) {
    if (const auto centre = series.centre()) series = {.samples = {*centre}};
  }
}

}  // namespace

std::string record_id(const Run& run) {
  if (!run.about("record_id").empty()) return run.about("record_id");
  return fingerprint(Json(run.context).dump(-1, ' ', false, Json::error_handler_t::replace) + rows_text(run));
}

Recorded record(const Run& run, const std::string& folder, const std::string& commit,
                const std::optional<CommitPlace>& place) {
  constexpr std::size_t kLongestCommit = 256;
  if (commit.size() > kLongestCommit)
    throw InputError(fmt::format("a commit's name is longer than the limit of {} bytes", kLongestCommit));
  if (!run.about("warpmark_history").empty())
    throw InputError(run.source + ": this is a record already; copy the file into the history");
  const std::string id = record_id(run);
  const std::string path = std::filesystem::path(folder) / fmt::format("{}{}.json", kPrefix, id);
  std::optional<std::string> recorded_commit;
  try {
    recorded_commit = as_record(read_run(path)).about("commit");
  } catch (const NewerFormat&) {
    throw;
  } catch (const InputError&) {
    recorded_commit.reset();  // It is not there, or is damaged and can be mended now.
  }
  if (recorded_commit == commit) return {path, false};
  if (recorded_commit)
    throw InputError(fmt::format("this run is recorded already, for commit '{}'; remove {} to record it anew",
                                 *recorded_commit, path));

  Json context{{"warpmark_history", kFormat}};
  context.update(public_context(run));
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  context.update(
      {{"record_id", id}, {"commit", commit}, {"recorded_ns", std::to_string(now / std::chrono::nanoseconds(1))}});
  if (place) context["commit_time"] = place->time;
  if (place && place->depth) context["commit_depth"] = *place->depth;

  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw InputError(fmt::format("cannot make {}: {}", folder, error.message()));
  write_text(path, fmt::format("{{\"context\":{},\n\"benchmarks\":[\n{}\n]}}\n",
                               context.dump(-1, ' ', false, Json::error_handler_t::replace), rows_text(run)));
  return {path, true};
}

bool is_history(const std::string& path) {
  std::error_code ignored;
  if (!std::filesystem::is_directory(path, ignored)) return false;
  const std::vector<std::string> files = run_files_in(path);
  return std::any_of(files.begin(), files.end(), is_record_name);
}

History read_index(const std::string& folder) {
  History index;
  for (const std::string& path : run_files_in(folder)) {
    // The whole reader takes other encodings too, and says best what is wrong with a file.
    std::vector<std::string> unheard;
    if (!passes(unheard, [&] { index.runs.push_back(as_record(read_json_context(path))); }))
      passes(index.warnings, [&] { index.runs.push_back(as_record(read_run(path))); });
  }
  sort_oldest_first(index.runs);
  return index;
}

void read_rows(History& history, const std::string& metric) {
  std::map<std::string, std::unordered_set<std::string>> seen_by_program;
  for (auto run = history.runs.rbegin(); run != history.runs.rend(); ++run) {
    std::unordered_set<std::string>& seen = seen_by_program[program_of(*run)];
    run->rows.clear();
    passes(history.warnings, [&] { run->rows = as_record(read_run(run->source)).rows; });
    for (Row& benchmark : run->rows) {
      if (benchmark.status == Status::kMeasured && !seen.insert(benchmark.name).second) keep_only(metric, benchmark);
    }
  }
  std::erase_if(history.runs, [](const Run& run) { return run.rows.empty(); });
}

void upgrade_gate_records(std::vector<Run>& runs) {
  // Without pairs those gates marked no row as slower, and were red for two commits. So those two prove nothing.
  constexpr std::size_t kUnproven = 2;
  std::vector<std::string> commits;
  for (const Run& run : runs) {
    if (run.about(kGateState).empty() && (commits.empty() || commits.back() != run.about("commit")))
      commits.push_back(run.about("commit"));
  }
  const auto unproven = std::span(commits).last(std::min(kUnproven, commits.size()));
  std::string last_green = runs.empty() ? "" : runs[0].about("commit") + "~";
  for (Run& run : runs) {
    const bool is_open =
        std::ranges::any_of(run.rows, [](const Row& row) { return row.level.open || row.status == Status::kFailed; });
    const bool was_paired = std::ranges::any_of(run.rows, [](const Row& row) { return !row.level.commit.empty(); });
    const bool is_green = !is_open && (was_paired || std::ranges::count(unproven, run.about("commit")) == 0);
    run.context.insert({{kGateState, is_green ? "green" : "red"}, {kGateBase, last_green}});
    if (run.about(kGateState) == "green") last_green = run.about("commit");
  }
}

History read_history(const std::string& folder, const std::string& metric) {
  History history = read_index(folder);
  read_rows(history, metric);
  if (has_several_programs(history.runs) && share_a_name(history.runs)) std::ranges::for_each(history.runs, qualify);
  if (!history.runs.empty()) return history;
  throw InputError(folder + ": the history has no run that can be read" +
                   (history.warnings.empty() ? "" : "; " + history.warnings[0]));
}

}  // namespace warpmark::tools
