#include "bench/health/examine.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <thread>

#include <warpmark/detail/card_spec.hpp>
#include <warpmark/error.hpp>

#include "bench/harness/device/gpu.hpp"
#include "bench/health/folder_lock.hpp"
#include "kernels/ranks/launcher.hpp"
#include "results/collector.hpp"
#include "results/pattern.hpp"
#include "results/process/command.hpp"

namespace warpmark::health {
namespace {

/// None of these calls makes a context, which would count as another process on the card.
Facts facts_of(int device) {
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess)
    throw UsageError("no usable GPU: " + explain_no_gpu(status, cuda_driver_version(), CUDART_VERSION));
  if (device >= count)
    throw UsageError(fmt::format("--device={} names no GPU: this machine has {}, counted from 0", device, count));
  cudaDeviceProp properties{};
  cuda_check(cudaGetDeviceProperties(&properties, device));
  return {.model = properties.name,
          .capability = compute_capability(device),
          .cycles_per_second = 1e3 * device_attribute(cudaDevAttrClockRate, device) * properties.multiProcessorCount,
          .float_flops = nominal_float_flops(device).value_or(0),
          .dram_rate = nominal_dram_bytes_per_second(device),
          .l2_bytes = CardSpec::of(device).l2_bytes};
}

/// The result file. If there is none, one that fails each row with the reason.
Json run_rows(const std::vector<std::string>& rows, const std::vector<std::string>& flags, double seconds) {
  const TemporaryFolder folder;
  const std::string file = folder.path() + "/run.json";
  std::vector<std::string> names;
  names.reserve(rows.size());
  for (const std::string& row : rows) names.push_back(row + std::string(kTimeSuffix));
  Command command{.words = {"env"}, .seconds = seconds};
  for (const char* variable : kLauncherVariables) command.words.insert(command.words.end(), {"-u", variable});
  command.words.insert(command.words.end(),
                       {std::filesystem::read_symlink("/proc/self/exe"), "--benchmark_filter=" + pattern_for(names),
                        "--benchmark_out=" + file, "--benchmark_out_format=json", "--benchmark_repetitions=1"});
  command.words.insert(command.words.end(), flags.begin(), flags.end());
  const Finished finished = run_command(command);
  if (std::ifstream text(file); text) return Json::parse(text);

  Json nothing{{"context", Json::object()}, {"benchmarks", Json::array()}};
  for (const std::string& name : names) {
    nothing["benchmarks"].push_back(
        finished.timed_out ? Json{{"name", name},
                                  {"error_occurred", true},
                                  {"error_message", fmt::format("it did not end in {} s", seconds)}}
                           : Json{{"name", name}, {"skipped", true}, {"skip_message", finished.last_words()}});
  }
  return nothing;
}

Run run_in(const Json& file) {
  Collector rows;
  for (const Json& fields : file.at("benchmarks")) rows.add(report_of(fields));
  return {.rows = rows.finish("the run")};
}

}  // namespace

Examined examine(int device, const KnownFigures& known) {
  constexpr int kSustainedSeconds = 20;
  constexpr double kPatienceSeconds = 180;
  Facts card = facts_of(device);
  const Monitor monitor(device);
  card.condition = monitor.condition();
  std::vector<std::string> in_bursts;
  std::vector<std::string> sustained;
  std::vector<std::string> across_link;
  for (const Check& check : checks_for(card)) {
    auto& rows = is_of_link(check.name) ? across_link : in_bursts;
    (check.is_sustained ? sustained : rows).push_back(check.row);
  }

  Json burst_file;
  Json sustained_file;
  {
    // An idle link may rest some of its lanes, and heat shows only under load.
    const std::jthread watcher([&](const std::stop_token& stop) {
      for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(500))) {
        const Condition now = monitor.condition();
        card.condition.lanes = std::max(card.condition.lanes, now.lanes);
        card.condition.memory_errors = std::max(card.condition.memory_errors, now.memory_errors);
        if (!now.slowdown.empty()) card.condition.slowdown = now.slowdown;
      }
    });
    const std::string on_device = fmt::format("--device={}", device);
    burst_file =
        run_rows(in_bursts, {on_device, fmt::format("--axis=size={},256MiB,1GiB", l2_size(card))}, kPatienceSeconds);
    {
      // Cards may share a switch on their way to the host, so the checks on one host take turns.
      const FolderLock turn(std::filesystem::temp_directory_path());
      const Json link_file = run_rows(across_link, {on_device}, kPatienceSeconds);
      for (const Json& row : link_file.at("benchmarks")) burst_file["benchmarks"].push_back(row);
    }
    sustained_file =
        run_rows(sustained, {on_device, fmt::format("--sustained={}", kSustainedSeconds)}, kPatienceSeconds);
  }
  return {judge(card, known, run_in(burst_file), run_in(sustained_file)), burst_file};
}

}  // namespace warpmark::health
