#include "tools/process/in_turn.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <filesystem>
#include <iostream>
#include <random>

namespace warpmark::tools {
namespace {

constexpr std::size_t kMostPairs = 1000;  // A row that these do not decide lies on its threshold.

/// Each two pairs have both orders, and a coin says which comes first. So a machine that drifts favours neither side.
class BalancedOrder {
 public:
  bool old_goes_first() {
    first_ = second_of_two_ ? !first_ : std::bernoulli_distribution()(random_);
    second_of_two_ = !second_of_two_;
    return first_;
  }

 private:
  std::random_device random_;
  bool first_ = false;
  bool second_of_two_ = false;
};

/// A line that is redrawn on a terminal. In a log it is repeated every ten seconds.
class Progress {
 public:
  Progress() = default;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { std::cerr << (on_terminal_ ? kEraseLine : ""); }

  void show(const Pairs& pairs, double seconds, double limit) {
    if (!on_terminal_ && seconds < next_line_) return;
    next_line_ = seconds + 10;
    const std::string rows =
        pairs.size() == 0 ? "all rows" : fmt::format("{} of {} rows undecided", pairs.undecided().size(), pairs.rows());
    const std::string line =
        fmt::format("warpmark: pair {}, {}, {:.0f} of {:g} s", pairs.size() + 1, rows, seconds, limit);
    std::cerr << (on_terminal_ ? kEraseLine + line : line + "\n");
  }

 private:
  static constexpr const char* kEraseLine = "\r\033[K";
  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
  double next_line_ = 0;
};

/// Runs are made either of all undecided rows, or of only those that look changed.
struct Track {
  BalancedOrder order;
  double seconds = 0;
};

}  // namespace

void run_in_turn(const Turns& turns, Pairs& pairs) {
  for (const char* side : {"/old", "/new"}) std::filesystem::create_directories(turns.folder + side);
  const auto elapsed = [start = std::chrono::steady_clock::now()] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  Progress progress;
  Track all;
  Track leading;
  while (pairs.size() == 0 || (!pairs.undecided().empty() && pairs.size() < kMostPairs && elapsed() < turns.seconds)) {
    const double started = elapsed();
    progress.show(pairs, started, turns.seconds);
    // Leads get up to half of the time, so that one slower row is named long before the noisy ones are cleared.
    const std::vector<std::string> leads = pairs.leads();
    const bool follows_leads = !leads.empty() && leading.seconds < all.seconds;
    Track& track = follows_leads ? leading : all;
    std::vector<std::string> rows = follows_leads ? leads : pairs.undecided();
    if (pairs.size() == 0) rows = turns.rows;

    const auto stem = [&](const char* side) {
      return fmt::format("{}/{}/{:04}", turns.folder, side, pairs.size() + 1);
    };
    const auto run = [&](const Program& program, const char* side) {
      return measure(program, rows, stem(side), turns.seconds - elapsed()).run;
    };
    try {
      const bool old_first = track.order.old_goes_first();
      Run first = old_first ? run(turns.old, "old") : run(turns.now, "new");
      Run second = old_first ? run(turns.now, "new") : run(turns.old, "old");
      if (!old_first) std::swap(first, second);
      pairs.add(std::move(first), std::move(second));
    } catch (const TimedOut& late) {
      if (pairs.size() == 0)
        throw TimedOut(fmt::format("{}, before one pair was whole: allow more time than {:g} s, or select fewer rows",
                                   late.what(), turns.seconds));
      for (const char* side : {"old", "new"}) std::filesystem::remove(stem(side) + ".json");
      return;
    }
    track.seconds += elapsed() - started;
  }
}

}  // namespace warpmark::tools
