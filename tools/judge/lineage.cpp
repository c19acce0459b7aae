#include "tools/judge/lineage.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "results/clocks.hpp"
#include "results/groups.hpp"
#include "tools/judge/machine.hpp"
#include "tools/model/programs.hpp"

namespace warpmark::tools {
namespace {

/// A run that names no commit counts as one of its own.
std::string commit_or_file(const Run& run) { return commit_of(run).empty() ? run.source : commit_of(run); }

}  // namespace

std::vector<Run> of_ancestors(const std::vector<Run>& runs, const std::vector<std::string>& ancestors) {
  std::map<std::string, std::size_t> ages;
  for (const std::string& commit : ancestors) ages.emplace(commit, ages.size());
  std::multimap<std::size_t, const Run*, std::greater<>> by_age;
  for (const Run& run : runs) {
    const auto at = ages.lower_bound(commit_of(run));
    if (at != ages.end() && is_same_commit(at->first, commit_of(run))) by_age.emplace(at->second, &run);
  }
  std::vector<Run> ordered;
  ordered.reserve(by_age.size());
  for (const auto& [age, run] : by_age) ordered.push_back(*run);
  return ordered;
}

void keep_recent(std::vector<Run>& runs) {
  constexpr std::size_t kRecentCommits = 100;  // Enough to know a level and its noise well.
  std::set<std::string> commits;
  auto first = runs.end();
  for (; first != runs.begin(); --first) {
    commits.insert(commit_or_file(*std::prev(first)));
    if (commits.size() > kRecentCommits) break;
  }
  runs.erase(runs.begin(), first);
}

void forget_untraced_past(std::vector<Run>& history, std::size_t commits) {
  struct Since {
    std::set<std::string> traced_commits;
    bool has_gap = false;
  };
  std::unordered_map<std::string, Since> of_name;
  std::for_each(history.rbegin(), history.rend(), [&](Run& run) {
    const std::string commit = commit_or_file(run);
    std::erase_if(run.rows, [&](const Row& row) {
      Since& since = of_name[row.name];
      if (since.traced_commits.size() >= commits) return is_untraced(&row);
      since.has_gap = since.has_gap || is_untraced(&row);
      if (row.has_kernel_time() && !since.has_gap) since.traced_commits.insert(commit);
      return false;
    });
  });
}

std::vector<std::vector<Run>> by_commit_and_machine(std::vector<Run> runs) {
  Groups<Groups<Run>> groups;
  for (Run& run : runs) {
    Run& place = groups[commit_of(run) + " " + machine_of(run)][program_of(run)];
    const bool hides_red = place.about(kGateState) == "red" && place.about(kGateJob) != run.about(kGateJob);
    if (!hides_red) place = std::move(run);
  }
  std::vector<std::vector<Run>> all;
  for (auto& [key, programs] : groups.items) {
    all.emplace_back();
    for (auto& [name, run] : programs.items) all.back().push_back(std::move(run));
  }
  return all;
}

std::string commit_of(const Run& run) { return run.about("commit") == "unknown" ? "" : run.about("commit"); }

bool is_same_commit(const std::string& a, const std::string& b) {
  constexpr std::size_t kShortestHash = 7;
  const auto is_hash = [](const std::string& text) {
    return text.size() >= kShortestHash && text.find_first_not_of("0123456789abcdef") == std::string::npos;
  };
  return is_hash(a) && is_hash(b) ? a.starts_with(b) || b.starts_with(a) : !a.empty() && a == b;
}

std::vector<Run> runs_before(std::vector<Run> runs, const Run& now, const Lineage& lineage) {
  std::erase_if(runs, [&, machine = machine_of(now)](const Run& run) {
    return machine_of(run) != machine || is_same_commit(commit_of(run), lineage.commit);
  });
  if (std::vector<Run> ancestral = of_ancestors(runs, lineage.ancestors); !ancestral.empty()) {
    runs = std::move(ancestral);
  } else if (!lineage.ancestors.empty()) {
    // Git knew these commits when they were recorded, so they are on another branch, or later. Other names may be
    // anything.
    std::erase_if(runs, [](const Run& run) { return !run.about("commit_time").empty(); });
  }
  keep_recent(runs);
  return runs;
}

}  // namespace warpmark::tools
