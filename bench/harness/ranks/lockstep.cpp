#include "bench/harness/ranks/lockstep.hpp"

#include <algorithm>
#include <csignal>
#include <iomanip>
#include <stdexcept>

#include "bench/harness/cli/terminal.hpp"
#include "bench/harness/library.hpp"
#include "bench/harness/measure/entry.hpp"
#include "bench/harness/measure/instruments.hpp"

namespace warpmark {
namespace {

enum class Step : char { kEnter = 'E', kPrepare = 'P', kTime = 'T', kCheck = 'C', kRelease = 'R', kLeave = 'L' };

struct Order {
  Step step;
  std::string detail;

  template <typename Enum>
  [[nodiscard]] Enum as() const {
    return static_cast<Enum>(std::stoi(detail));
  }
};

void give(Team& team, Step step, const std::string& detail = "") { team.from_leader(static_cast<char>(step) + detail); }

Order next_order(Team& team) {
  const std::string text = team.from_leader("");
  return {static_cast<Step>(text.front()), text.substr(1)};
}

double time_of_slowest(Team& team, Timer& timer, const Job& job, Clock clock) {
  team.barrier();
  return team.max(timer.time(job, clock).value());
}

/// Rank 0 decides when to stop, so a signal that another rank has got is passed on to it.
void share_stop_signal(Team& team) {
  const auto signal = static_cast<int>(team.max(stop_signal()));
  if (team.rank() == 0 && signal != 0 && stop_signal() == 0) std::raise(signal);
}

void check_on_all(Team& team, const Job& job) {
  const Verdict verdict = job.check();
  team.together([&] { require_right(verdict); });
}

/// A row as the other ranks see it.
class Follower final : public Entry {
 public:
  Follower(Team& team, Timer& timer) : team_(team), timer_(timer) {}

  double measure(const Job& job) override {
    for (;;) {
      const Order order = next_order(team_);
      if (order.step == Step::kPrepare) {
        timer_.prepare(job, order.as<Cache>());
      } else if (order.step == Step::kTime) {
        time_of_slowest(team_, timer_, job, order.as<Clock>());
      } else if (order.step == Step::kCheck) {
        check_on_all(team_, job);
      } else if (order.step == Step::kRelease) {
        return std::stod(order.detail);
      } else {
        throw std::logic_error("the fixture took different steps on different ranks");
      }
    }
  }
  double relative_time(const Job& job, const std::function<void(cudaStream_t)>& other) override {
    return measure(taking_turns(job, other));
  }

 private:
  Team& team_;
  Timer& timer_;
};

const RowSpec& row_to_enter(const Setting& setting, const std::string& name) {
  const auto row =
      std::find_if(setting.rows.begin(), setting.rows.end(), [&](const RowSpec& each) { return each.name == name; });
  if (row == setting.rows.end()) throw std::runtime_error("no such row: give every rank the same flags");
  if (row->needs_gpu && !setting.search.gpu) throw CannotRun("no usable GPU: " + setting.search.why_not);
  return *row;
}

}  // namespace

Leader::Leader(Team& team, const RowSpec& row, Timer& own) : team_(team), own_(own) {
  team.set_task(row.name);
  give(team_, Step::kEnter, row.name);
  share_stop_signal(team);
  team.together([] {});  // Throws if another rank cannot enter.
}

void Leader::prepare(const Job& job, Cache cache) {
  give(team_, Step::kPrepare, concat(static_cast<int>(cache)));
  own_.prepare(job, cache);
}

std::optional<double> Leader::time(const Job& job, Clock clock) {
  give(team_, Step::kTime, concat(static_cast<int>(clock)));
  return time_of_slowest(team_, own_, job, clock);
}

// A blocking kernel would keep one rank waiting for another's host.
Clock Leader::closest(Clock wanted) const { return own_.closest(wanted == Clock::kHost ? wanted : Clock::kEvents); }

void Leader::check(const Job& job) {
  give(team_, Step::kCheck);
  check_on_all(team_, job);
}

void Leader::release(double result) { give(team_, Step::kRelease, concat(std::setprecision(17), result)); }

ReleaseFollowers::~ReleaseFollowers() { give(team_, Step::kLeave); }

void follow(Team& team, const std::function<Setting()>& set_up) {
  catch_stop_signals();
  std::optional<Setting> setting;
  Instruments instruments(std::nullopt);
  library::with_state([&](benchmark::State& state) {
    for (Order order = next_order(team); order.step == Step::kEnter; order = next_order(team)) {
      const RowSpec* row = nullptr;
      std::optional<Follower> follower;
      team.set_task(order.detail);
      share_stop_signal(team);
      try {
        team.together([&] {
          if (!setting) setting = set_up();
          row = &row_to_enter(*setting, order.detail);
          follower.emplace(team, instruments.timer(row->needs_gpu));
        });
        row->body(state);
      } catch (const std::exception& error) {
        if (row != nullptr) team.abort_unless_known_to_all(error);
      }
    }
  });
}

}  // namespace warpmark
