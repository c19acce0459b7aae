// A machine that exists only here: its clock moves when a job says so, and its card's memory is the host's.
#pragma once

#include <algorithm>
#include <cstring>
#include <map>
#include <span>

#include "bench/harness/measure/measure.hpp"

namespace warpmark::test {

/// One stream of its own, and any that a job names.
struct FakeTimer final : Timer {
  static constexpr double kLaunchSeconds = 2.5e-6;

  void prepare(const Job& job, Cache cache) override {
    if (job.prepare) job.prepare(nullptr);
    flushes += cache == Cache::kFlushed ? 1 : 0;
  }
  std::optional<double> time(const Job& job, Clock clock) override {
    now += wait_for_turn;
    queued_at = now;
    if (clock == Clock::kGatedEvents && is_tracing) now += 500e-6;
    record(kRunStarts, 0, now, now);
    const double seconds = wall_seconds([&] { job.run(nullptr); });
    record(kRunEnds, 0, now, now);
    held_until.clear();
    return clock == Clock::kGatedEvents && blocking_times_out ? std::nullopt : std::optional(seconds);
  }
  [[nodiscard]] Clock closest(Clock wanted) const override { return wanted; }
  double wall_seconds(const std::function<void()>& work) override {
    const double start = now;
    work();
    return now - start;
  }
  std::optional<std::vector<Activity>> trace(const std::function<void()>& samples) override {
    if (!can_trace) return std::nullopt;
    is_tracing = true;
    samples();
    is_tracing = false;
    return std::exchange(records, {});
  }
  std::vector<Delay> delays_for(const std::set<std::uint32_t>& streams) override {
    std::vector<Delay> delays;
    delays.reserve(streams.size());
    for (const std::uint32_t stream : streams)
      delays.emplace_back([this, stream](double seconds) { held_until[stream] = now + seconds; });
    return delays;
  }

  void kernel(const std::string& name, double seconds) {
    now += kLaunchSeconds;
    const double end = now + seconds * (is_tracing ? slowed_by_tracing : 1);
    record(name, 0, now, end);
    now = end;
  }
  void kernel_on_other_stream(double seconds, bool forks, bool joins, std::uint32_t stream = 1) {
    const double start = std::max(forks ? now : queued_at, held_until[stream]);
    record("aside", stream, start, start + seconds);
    if (joins) now = std::max(now + kLaunchSeconds, start + seconds);
  }
  void record(const std::string& name, std::uint32_t stream, double start, double end) {
    const auto ns = [](double seconds) { return std::llround(seconds * 1e9) + 1; };
    if (is_tracing) records.push_back({name, ++calls, stream, ns(start), ns(end)});
  }

  double now = 0;
  double queued_at = 0;
  double wait_for_turn = 0;  ///< Before each sample, while another process has the card.
  std::map<std::uint32_t, double> held_until;
  double slowed_by_tracing = 1;
  bool blocking_times_out = false;
  bool can_trace = false;
  bool is_tracing = false;
  int flushes = 0;
  std::uint32_t calls = 0;
  std::vector<Activity> records;
};

struct FakeWatch final : Watch {
  struct Block {
    std::vector<int> words;
    bool is_drawn = false;
  };

  /// Without a value, it is as the card's new memory is.
  std::vector<int>& allocate(std::size_t count, int value = -1) {
    return blocks.emplace_back(std::make_shared<Block>(Block{std::vector<int>(count, value)}))->words;
  }
  std::vector<int>& random(std::size_t count) {
    allocate(count);
    blocks.back()->is_drawn = true;
    draw_inputs(false);
    return blocks.back()->words;
  }

  std::vector<Region> regions() override {
    std::vector<Region> all;
    for (const auto& block : blocks) {
      all.push_back({{reinterpret_cast<unsigned char*>(block->words.data()), block->words.size() * sizeof(int)},
                     block,
                     block->is_drawn,
                     [is_drawn = block->is_drawn] { return is_drawn; }});
    }
    return all;
  }
  std::vector<Fingerprint> fingerprints(const std::vector<DeviceSpan<unsigned char>>& pieces) override {
    std::vector<Fingerprint> prints;
    for (const auto& [data, size] : pieces) {
      const std::string text(data, data + size);
      const std::span words(reinterpret_cast<const int*>(data), size / sizeof(int));
      prints.push_back({std::hash<std::string>()(text), static_cast<std::size_t>(std::ranges::count(words, -1)),
                        size - std::ranges::count(text, text[0]), data[0]});
    }
    return prints;
  }
  std::shared_ptr<const unsigned char> copy_of(const Region& region) override {
    if (!has_room) return nullptr;
    const auto copy =
        std::make_shared<std::vector<unsigned char>>(region.bytes.data, region.bytes.data + region.bytes.size);
    return {copy, copy->data()};
  }
  void put_back(const Region& region, const Contents& contents) override {
    for (std::size_t n = 0; n < region.bytes.size; ++n) region.bytes[n] = byte_of(contents, n);
  }
  void overwrite_changes(const Region& region, const Contents& start, unsigned char byte) override {
    for (std::size_t n = 0; n < region.bytes.size; ++n) {
      if (region.bytes[n] != byte_of(start, n)) region.bytes[n] = byte;
    }
  }
  void draw_inputs(bool others) override {
    for (const auto& block : blocks) {
      for (std::size_t n = 0; block->is_drawn && n < block->words.size(); ++n) block->words[n] = value_at(n, others);
    }
  }
  void fill_shared_memory(unsigned char byte) override { std::memset(&shared_word, byte, sizeof(shared_word)); }
  std::string overrun() override { return outside; }
  void after_row(const std::function<void()>& tidy) override { tidy_up = tidy; }

  static int value_at(std::size_t index, bool others = false) { return Random<int>{.seed = others ? 2U : 1U}(index); }
  static unsigned char byte_of(const Contents& contents, std::size_t n) {
    return contents.copy ? contents.copy.get()[n] : contents.byte;
  }

  std::vector<std::shared_ptr<Block>> blocks;
  int shared_word = 0;
  bool has_room = true;
  std::string outside;
  std::function<void()> tidy_up;
};

struct FakeCard final : Card {
  [[nodiscard]] bool is_gpu() const override { return true; }
  double ceiling(Bound /*bound*/) override { return 2e12; }
  [[nodiscard]] double nominal_dram_rate() const override { return 3e12; }
  double event_tick_seconds() override { return tick; }
  double empty_launch_seconds() override { return 3e-6; }
  Watch& watch() override { return memory; }
  void undisturbed(const std::function<void()>& samples) override {
    steps += "undisturbed ";
    samples();
  }
  void rest() override { steps += "rest "; }
  Observed look(bool may_be_throttled) override {
    return {{{"sm_clock_mhz", 1000}},
            is_hot && !may_be_throttled ? std::set<std::string>{"throttled"} : std::set<std::string>{}};
  }
  Counted count(const Job& /*job*/, double /*seconds*/) override {
    return {{{"dram_bytes", 7}}, Limiter{"DRAM", "", 90, "", ""}};
  }
  void switch_profiler(bool on) override { steps += on ? "on " : "off "; }

  FakeWatch memory;
  double tick = 0;
  bool is_hot = false;
  std::string steps;
};

struct FakeMachine {
  Measured measured(const Settings& settings = {}, const Repetition& repetition = {}) {
    return measure_job(job, settings, repetition, {timer, card});
  }
  std::string failure() {
    try {
      measured();
    } catch (const std::exception& error) {
      return error.what();
    }
    return "it got a time";
  }

  FakeTimer timer;
  FakeCard card;
  Job job;
};

}  // namespace warpmark::test
