#include "bench/harness/report/context.hpp"

#include <ctime>
#include <fstream>
#include <iomanip>

#include "bench/harness/library.hpp"
#include "bench/harness/report/family_fields.hpp"
#include "kernels/support/card_spec.hpp"

namespace warpmark {
namespace {

/// Raised when a field changes its meaning, never when one is added.
constexpr std::int64_t kFormatVersion = 1;

std::string or_unknown(const std::string& text) { return text.empty() ? "unknown" : text; }

std::string now_in_utc() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  return concat(std::put_time(gmtime_r(&now, &parts), "%FT%T+00:00"));
}

/// Empty if the processor has no such line.
std::string cpu_info(const std::string& key) {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with(key) && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "";
}

std::string gpu_class(const std::optional<Monitor>& monitor) {
  const std::optional<bool> data_centre = monitor ? monitor->is_for_data_centres() : std::nullopt;
  if (!data_centre) return "unknown";
  return name_of(*data_centre ? Claim::Cards::kDataCentre : Claim::Cards::kConsumer);
}

std::string mode_of(const Options& options) {
  if (options.sustained_seconds > 0) return "sustained";
  if (options.profile) return "profile";
  return options.batch ? concat("batch of ", *options.batch) : "burst";
}

Json gpu_fields(const Gpu& gpu, const std::optional<Monitor>& monitor) {
  const std::string driver = monitor ? monitor->driver_version() : "";
  return {{"gpu_name", std::string(gpu.properties.name)},
          {"gpu_class", gpu_class(monitor)},
          {"gpu_index", gpu.index},
          {"gpu_uuid", uuid_text(gpu.properties)},
          {"gpu_compute_capability", concat(gpu.properties.major, ".", gpu.properties.minor)},
          {"gpu_multiprocessors", gpu.properties.multiProcessorCount},
          {"gpu_memory_bytes", gpu.properties.totalGlobalMem},
          {"gpu_graphics_processes", monitor ? monitor->graphics_processes() : 0},
          {"gpu_driver", driver.empty() ? "for CUDA " + cuda_version_text(cuda_driver_version()) : driver},
          {"cuda_driver", cuda_version_text(cuda_driver_version())}};
}

}  // namespace

RunContext describe_run(const benchmark::BenchmarkReporter::Context& library_context, const Session& session) {
  const benchmark::CPUInfo& cpu = library_context.cpu_info;
  const char* const executable = benchmark::BenchmarkReporter::Context::executable_name;
  RunContext context;
  context.fields = {{"date", now_in_utc()},
                    {"host_name", library_context.sys_info.name},
                    {"executable", std::string(executable == nullptr ? "" : executable)},
                    {"num_cpus", cpu.num_cpus},
                    {"mhz_per_cpu", static_cast<std::int64_t>(cpu.cycles_per_second * 1e-6)},
                    {"cpu_scaling_enabled", cpu.scaling == benchmark::CPUInfo::Scaling::ENABLED},
                    {"cpu_model", or_unknown(cpu_info("model name"))},
                    {"virtual_machine", cpu_info("flags").find(" hypervisor") != std::string::npos},
                    {"library_version", WARPMARK_LIBRARY_VERSION},
                    {"warpmark_version", WARPMARK_VERSION},
                    {"warpmark_format", kFormatVersion},
                    {"commit", or_unknown(session.options().build.commit)},
                    {"build_type", or_unknown(session.options().build.type)},
                    {"cuda_toolkit", cuda_version_text(CUDART_VERSION)}};
  context.fields["timing_mode"] = mode_of(session.options());
  context.fields["hardware_counters"] = session.options().hardware_counters ? "on" : "off";
  if (const auto& gpu = session.search().gpu) context.fields.update(gpu_fields(*gpu, session.instruments().monitor()));
  // What the user gives with --benchmark_context wins, so that a packaged build can be told its commit.
  for (const auto& [key, value] : library::custom_context()) context.fields[key] = value;
  context.fields.update({{"caches", Json::array()}, {"load_avg", cpu.load_avg}});
  for (const auto& cache : cpu.caches) {
    context.fields["caches"].push_back(
        {{"type", cache.type}, {"level", cache.level}, {"size", cache.size}, {"num_sharing", cache.num_sharing}});
  }
  context.name_width = library_context.name_field_width;
  return context;
}

}  // namespace warpmark
