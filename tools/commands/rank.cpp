#include "tools/commands/commands.hpp"
#include "tools/model/programs.hpp"
#include "tools/print/ranking_output.hpp"
#include "tools/read/run_reader.hpp"

namespace warpmark::tools {
namespace {

std::string why_no_job(const std::vector<Run>& runs, const Pattern& filter) {
  std::string cause = "no two selected benchmarks with a time are variants of one job";
  for (const Run& run : runs) {
    for (const Row& row : run.rows) {
      if (row.status != Status::kMeasured && filter.matches(row.name))
        return cause + ". " + row.name + " has no time: " + row.message;
    }
  }
  return cause;
}

}  // namespace

Outcome run_rank(const RankArguments& arguments) {
  const Pattern filter(arguments.filter);
  std::vector<Run> runs;
  for (const std::string& path : arguments.runs) {
    std::vector<Run> found = read_runs(path);
    if (found.size() > 1) name_programs_by_files(found);
    std::ranges::move(found, std::back_inserter(runs));
  }
  if (share_a_name(runs)) std::ranges::for_each(runs, qualify);
  const Ranking ranking = rank(runs, filter, arguments.baseline, arguments.counters);
  if (ranking.jobs.empty()) throw InputError("nothing to rank: " + why_no_job(runs, filter));
  return {to_document(ranking, arguments.best)};
}

}  // namespace warpmark::tools
