#include "tools/commands/gate_paired.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tools/judge/lineage.hpp"
#include "tools/print/numbers.hpp"
#include "tools/process/build.hpp"
#include "tools/process/command.hpp"
#include "tools/process/git.hpp"
#include "tools/process/in_turn.hpp"

namespace warpmark::tools {
namespace {

/// Where this branch left the main one. None on the main branch itself.
std::optional<std::string> fork_point(const GateSettings& settings, const std::string& head) {
  const std::string remote = "refs/remotes/" + settings.history.remote + "/";
  std::vector<std::string> names{"main", "master"};
  if (const auto target = try_git({"symbolic-ref", "--quiet", remote + "HEAD"}); target && target->starts_with(remote))
    names.insert(names.begin(), target->substr(remote.size()));
  if (settings.main_branch) names = {*settings.main_branch};

  for (const std::string& name : names) {
    try_git({"fetch", "--quiet", "--no-tags", "--", settings.history.remote,
             fmt::format("+refs/heads/{0}:{1}{0}", name, remote)});
    std::vector<std::string> words{"merge-base", head};
    for (const std::string& reference : {remote + name, "refs/heads/" + name}) {
      if (const auto tip = resolve_commit(reference)) words.push_back(*tip);
    }
    if (words.size() == 2) continue;
    const std::optional<std::string> fork = try_git(words);
    return fork == head ? std::nullopt : fork;
  }
  if (settings.main_branch) throw InputError("WARPMARK_MAIN: there is no branch '" + *settings.main_branch + "'");
  return std::nullopt;
}

/// A history is only a hint, so a row is looked into somewhat before its threshold.
bool is_suspect(const RowComparison& row, const Precedent* precedent) {
  constexpr double kShare = 0.75;
  if (precedent == nullptr || precedent->level.open || row.verdict != Verdict::kSame || row.creep) return true;
  return is_beyond(row.now->centre / precedent->level.seconds, kShare * row.threshold) ||
         is_beyond(row.now->centre / precedent->last_seconds, kShare * row.threshold);
}

class PairedGate {
 public:
  explicit PairedGate(GateRun& gate) : gate_(gate), acceptances_(gate.comparison.warnings) {
    for (Benchmark& benchmark : gate.now.benchmarks) measured_[benchmark.name] = &benchmark;
  }

  std::set<std::string> settle() {
    std::map<std::string, std::vector<std::string>> by_base;
    for (const RowComparison& row : gate_.comparison.rows) {
      if (!row.now) continue;
      const Precedent* const precedent = precedent_of(row.name);
      measured_.at(row.name)->level = precedent == nullptr ? KeptLevel{gate_.head, row.now->centre} : precedent->level;
      if (!is_suspect(row, precedent)) continue;
      if (const auto base = base_of(row.name)) by_base[*base].push_back(row.name);
    }
    std::set<std::string> unsettled;
    for (const auto& [base, rows] : by_base) {
      try {
        pair_with(base, rows);
      } catch (const std::runtime_error& error) {
        gate_.comparison.warnings.push_back(
            fmt::format("no paired run against {:.12}, so its rows are measured again and judged by the history: {}",
                        base, error.what()));
        unsettled.insert(rows.begin(), rows.end());
      }
    }
    if (moved_with_machine_ > 0) {
      gate_.comparison.warnings.push_back(
          fmt::format("the machine changed: in {} the old and the new code agree, and both differ from the history{}",
                      counted(moved_with_machine_, "row"),
                      gate_.comparison.context.empty() ? ". The runs' contexts do not say why" : ""));
    }
    return unsettled;
  }

 private:
  [[nodiscard]] const Precedent* precedent_of(const std::string& name) const {
    const auto found = gate_.precedents.find(name);
    return found == gate_.precedents.end() ? nullptr : &found->second;
  }

  /// None for the first commit of a repository.
  std::optional<std::string> base_of(const std::string& name) {
    std::optional<std::string> base = fork_;
    if (const Precedent* const precedent = precedent_of(name); precedent != nullptr && !base) {
      const auto [entry, added] = hashes_.try_emplace(precedent->level.commit);
      if (added) entry->second = resolve_commit(precedent->level.commit);
      base = entry->second;
    }
    if (!base) base = parent_;
    // What was accepted is the level from then on, so that one trailer does not excuse what later commits add.
    std::optional<std::string> accepted = base ? acceptances_.of(name, *base) : std::nullopt;
    if (!accepted || accepted == gate_.head) return base;
    rebased_.insert(name);
    return accepted;
  }

  void pair_with(const std::string& base, std::vector<std::string> rows) {
    const GateSettings& settings = gate_.settings;
    // With no history at all, only the old program knows which rows there were.
    if (gate_.precedents.empty() && rebased_.empty()) rows.clear();
    Pairs pairs(settings.options, rows);
    // Asked for new rows alone, the old program would run nothing, and could not be told from a broken one.
    const auto is_known = [&](const std::string& name) { return precedent_of(name) != nullptr; };
    if (!rows.empty() && std::none_of(rows.begin(), rows.end(), is_known)) {
      const auto known =
          std::find_if(measured_.begin(), measured_.end(), [&](const auto& row) { return is_known(row.first); });
      if (known != measured_.end()) rows.push_back(known->first);
    }
    const Program old = build_aside(base, settings.build, gate_.program);
    say(fmt::format("running {:.12} and this commit in turn", base));
    run_in_turn(
        {old, gate_.program, rows, settings.paired_seconds, fmt::format("{}/paired/{:.12}", settings.results, base)},
        pairs);

    const Comparison paired = pairs.comparison();
    gate_.notes.push_back(fmt::format("{} judged against {:.12} by {} of runs.", counted(paired.rows.size(), "row"),
                                      base, counted(pairs.size(), "pair")));
    std::map<std::string, std::size_t> places;
    std::vector<RowComparison>& all = gate_.comparison.rows;
    for (std::size_t n = 0; n < all.size(); ++n) places[all[n].name] = n;
    for (RowComparison row : paired.rows) {
      take_verdict(row, base);
      if (!places.contains(row.name)) {
        all.push_back(std::move(row));
      } else if (all[places[row.name]].verdict != Verdict::kFailed) {  // A wrong result counts, even if only once.
        all[places[row.name]] = std::move(row);
      }
    }
  }

  void take_verdict(RowComparison& row, const std::string& base) {
    const bool worse =
        row.verdict == Verdict::kSlower || row.verdict == Verdict::kMissing || row.verdict == Verdict::kUnsure;
    const bool accepted = worse && acceptances_.of(row.name, base).has_value();
    if (accepted) row.fails_gate = false;
    if (worse) row.remark(accepted ? "accepted by a Warpmark-Accept trailer" : fmt::format("against {:.12}", base));
    if (!row.now || !measured_.contains(row.name)) return;

    Benchmark& recorded = *measured_.at(row.name);
    recorded.metrics["real_time"] = {.samples = {row.now->centre}};  // The first measurement may have been a hiccup.
    const bool changed = row.ratio && is_beyond(row.ratio->value, row.threshold);
    if (!row.ratio || accepted || row.verdict == Verdict::kFaster) {
      recorded.level = {gate_.head, row.now->centre};
    } else {
      recorded.level = {base, row.now->centre / row.ratio->value, changed && row.ratio->value > 1};
    }
    const Precedent* const precedent = precedent_of(row.name);
    if (!row.ratio || changed || precedent == nullptr || rebased_.contains(row.name)) return;
    const double expected =
        is_same_commit(precedent->last_commit, base) ? precedent->last_seconds : precedent->level.seconds;
    if (!is_beyond(row.base->centre / expected, row.threshold)) return;
    ++moved_with_machine_;
    row.remark(
        fmt::format("the old code too takes {} times what the history has", ratio_text(row.base->centre / expected)));
  }

  GateRun& gate_;
  Acceptances acceptances_;
  std::optional<std::string> fork_ = fork_point(gate_.settings, gate_.head);
  std::optional<std::string> parent_ = resolve_commit("HEAD~");
  std::map<std::string, Benchmark*> measured_;
  std::map<std::string, std::optional<std::string>> hashes_;
  std::set<std::string> rebased_;
  std::size_t moved_with_machine_ = 0;
};

}  // namespace

std::optional<std::string> Acceptances::of(const std::string& row, const std::string& base) {
  const auto [entry, added] = since_.try_emplace(base);
  const std::optional<std::string> hash = added ? resolve_commit(base) : std::nullopt;
  for (const auto& [commit, value] : hash ? trailers_since(*hash, "Warpmark-Accept") : std::vector<Trailer>()) {
    try {
      if (value.empty()) throw InputError("it names no rows");
      entry->second.emplace_back(commit, Pattern(value));
    } catch (const InputError& error) {
      warnings_.push_back(
          fmt::format("the Warpmark-Accept trailer of {:.12} accepts nothing: {}", commit, error.what()));
    }
  }
  for (const auto& [commit, pattern] : entry->second) {
    if (pattern.matches(row)) return commit;
  }
  return std::nullopt;
}

std::set<std::string> settle_by_pairs(GateRun& gate) { return PairedGate(gate).settle(); }

}  // namespace warpmark::tools
