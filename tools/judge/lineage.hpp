// Which of a history's runs a new run is judged against.
#pragma once

#include <string>
#include <vector>

#include "tools/model/history.hpp"

namespace warpmark::tools {

/// Empty for a run that names none.
std::string commit_of(const Run& run);

/// Either may be a hash that has been shortened.
bool is_same_commit(const std::string& a, const std::string& b);

/// The runs of these commits, which are newest first, in the order of ancestry: oldest first.
std::vector<Run> of_ancestors(const std::vector<Run>& runs, const std::vector<std::string>& ancestors);

/// Keeps the runs of the last 100 commits.
void keep_recent(std::vector<Run>& runs);

/// `history` is oldest first. Takes out a name's runs without a kernel time once so many commits since have had one.
void forget_untraced_past(std::vector<Run>& history, std::size_t commits);

/// For each commit and kind of machine, in their order, the last run of each program. One job's does not
/// replace another job's red one.
std::vector<std::vector<Run>> by_commit_and_machine(std::vector<Run> runs);

/// Of `runs`, oldest first: those of the last 100 commits before this one, on the kind of machine that `now` is from.
std::vector<Run> runs_before(std::vector<Run> runs, const Run& now, const Lineage& lineage);

}  // namespace warpmark::tools
