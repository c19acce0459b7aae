#include "bench/health/command.hpp"

#include <CLI/CLI.hpp>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <set>

#include <warpmark/error.hpp>

#include "bench/harness/device/gpu.hpp"
#include "bench/harness/process/terminal.hpp"
#include "bench/health/examine.hpp"
#include "bench/health/folder_lock.hpp"
#include "bench/health/print.hpp"
#include "known_figures.hpp"
#include "results/file.hpp"
#include "results/formats.hpp"

namespace warpmark::health {
namespace {

struct Request {
  std::optional<int> device;
  std::string out;
  std::string bands;
  std::string run_to_add;
};

Request parse(const std::vector<std::string>& flags) {
  Request request;
  CLI::App app;
  app.set_help_flag();
  CLI::Option* const adding =
      app.add_option("--health_add", request.run_to_add)->needs(app.add_option("--health_bands", request.bands));
  app.add_flag("--health")->disable_flag_override()->excludes(adding);
  app.add_option("--device", request.device)->check(CLI::Range(0, 1023))->excludes(adding);
  app.add_option("--benchmark_out", request.out)->excludes(adding);
  try {
    app.parse(std::vector(flags.rbegin(), flags.rend()));
  } catch (const CLI::ParseError& error) {
    throw UsageError(
        fmt::format("{}. --health goes with --device, --benchmark_out and --health_bands alone", error.what()));
  }
  return request;
}

/// `take` gets the file's JSON.
template <typename Take>
auto read_json(const std::string& path, const char* should_be, const Take& take) {
  constexpr std::uintmax_t kLargest = 16 << 20;
  constexpr int kDeepest = 64;
  std::error_code failure;
  if (std::filesystem::file_size(path, failure) > kLargest)
    throw InputError(
        fmt::format("{}: {}", path, failure ? failure.message() : "the file is larger than the limit of 16 MiB"));
  std::vector<std::set<std::string>> keys(kDeepest + 2);  // Of the objects that are open.
  const auto watch = [&](int depth, nlohmann::json::parse_event_t event, const nlohmann::json& value) {
    if (depth > kDeepest) throw InputError(fmt::format("{}: nested deeper than the limit of {}", path, kDeepest));
    if (event == nlohmann::json::parse_event_t::object_start) keys[depth + 1].clear();
    if (event == nlohmann::json::parse_event_t::key && !keys[depth].insert(value.get<std::string>()).second)
      throw InputError(fmt::format("{}: {} stands twice, so one would be lost", path, value.dump()));
    return true;
  };
  try {
    std::ifstream file(path);
    return take(nlohmann::json::parse(file, watch));
  } catch (const nlohmann::json::exception& error) {
    throw InputError(fmt::format("{}: this is not {}: {}", path, should_be, error.what()));
  }
}

KnownFigures figures_in(const std::string& path) {
  KnownFigures known =
      read_json(path, "a file of bands", [](const nlohmann::json& json) { return json.get<KnownFigures>(); });
  require_sound(known, path);
  return known;
}

int add_run(const Request& request) {
  require_writable(request.bands);
  // Several may add at once. The file is replaced as it is written, so the lock is on its folder.
  const FolderLock lock(std::filesystem::absolute(request.bands).parent_path());
  KnownFigures known = std::filesystem::exists(request.bands) ? figures_in(request.bands) : KnownFigures();
  const std::vector<CardHealth> cards =
      read_json(request.run_to_add, "the result of --health", [&](const nlohmann::json& json) {
        Run run{.source = request.run_to_add};
        take_context(json.at("context"), run);  // Refuses a newer format.
        if (!run.warnings.empty()) throw InputError(run.warnings[0]);
        if (!json["context"].contains("health"))
          throw InputError(request.run_to_add + ": this run was made without --health");
        std::vector<CardHealth> all{health_of(json.at("context").at("health").at(0))};
        for (std::size_t n = 1; n < json["context"]["health"].size(); ++n)
          all.push_back(health_of(json["context"]["health"][n]));
        return all;
      });
  for (const CardHealth& card : cards) add_figures(card, known);
  require_sound(known, request.run_to_add);
  write_text(request.bands, nlohmann::json(known).dump(2) + "\n");
  say(fmt::format("{} has the figures of this run now", request.bands));
  return kExitRight;
}

std::string place_of(int device) {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return fmt::format("{}, GPU {}", host.data(), device);
}

int check_cards(const Request& request, Team& team) {
  KnownFigures known;
  team.together([&] {
    if (!request.bands.empty()) known = figures_in(request.bands);
    for (auto& [model, checks] : nlohmann::json::parse(kKnownFigures).get<KnownFigures>())
      known[model].merge(checks);  // The user's figures stay as they are.
    if (team.rank() == 0 && !request.out.empty()) require_writable(request.out);
  });
  const int device = request.device.value_or(gpu_of_rank(team.local_rank()));
  Examined own{};
  try {
    if (team.rank() == 0) say("checking takes under a minute");
    own = examine(device, known);
  } catch (const std::runtime_error& error) {
    if (team.size() == 1) throw;
    own = {{"no card", "", Health::kNotChecked, {}, {error.what()}},
           {{"context", Json::object()}, {"benchmarks", Json::array()}}};
  }
  own.health.place = place_of(device);
  std::vector<CardHealth> cards;
  for (const std::string& text : team.gather(json_of(own.health).dump(-1, ' ', false, Json::error_handler_t::replace)))
    cards.push_back(health_of(nlohmann::json::parse(text)));
  if (team.rank() != 0) return kExitRight;

  put_odd_ones_first(cards);
  Screen screen(std::cout, {.color = stdout_wants_color(),
                            .width = terminal_columns(STDOUT_FILENO).value_or(ConsoleStyle().width)});
  print(cards, screen);
  for (const CardHealth& card : cards) own.results["context"]["health"].push_back(json_of(card));
  if (!request.out.empty()) write_text(request.out, json_file(own.results.at("context"), own.results.at("benchmarks")));
  if (cards[0].verdict == Health::kFine) return kExitRight;
  return cards[0].verdict == Health::kNotChecked ? kExitUsage : kExitWrong;
}

}  // namespace

bool is_asked_for(const std::vector<std::string>& flags) {
  return std::ranges::any_of(flags, [](const std::string& flag) { return flag.starts_with("--health"); }) &&
         std::ranges::count(flags, "--help") == 0;
}

int run(const std::vector<std::string>& flags, Team& team) {
  try {
    const Request request = parse(flags);
    if (request.run_to_add.empty()) return check_cards(request, team);
    return team.rank() == 0 ? add_run(request) : kExitRight;
  } catch (const std::runtime_error& error) {
    if (team.rank() == 0) say(error.what());
    return kExitUsage;
  }
}

}  // namespace warpmark::health
