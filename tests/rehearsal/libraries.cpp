// The suite looks up NVML, CUPTI and the driver by `dlsym`, so that is where the other card takes their place.
#include <cuda.h>
#include <dlfcn.h>

#include <cstdlib>
#include <cstring>
#include <map>
#include <string_view>

#include "tests/rehearsal/other_card.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker chooses these names.
extern "C" decltype(dlsym) __real_dlsym;
extern "C" decltype(dlopen) __real_dlopen;

namespace warpmark::rehearsal {
namespace {

constexpr int kNotSupported = 3;
char nvml_handle = 0;
decltype(cuModuleLoadData)* load_module = nullptr;

/// An NVML function that gives one number, and that WSL2 lacks.
template <typename Number, Number (*Answer)(), typename... Between>
int give(void* /*card*/, Between... /*unused*/, Number* out) {
  *out = Answer();
  return other_card().is_under_wsl ? kNotSupported : 0;
}

unsigned lanes() { return other_card().link_lanes / (ails("few_lanes") ? 4 : 1); }
unsigned most_lanes() { return other_card().link_lanes; }
unsigned generation() { return other_card().link_generation - (ails("old_link") ? 2 : 0); }
unsigned newest_generation() { return other_card().link_generation; }
unsigned power_limit() { return other_card().watts * (ails("low_power") ? 500 : 1000); }
unsigned usual_power_limit() { return other_card().watts * 1000; }
unsigned busy_pct() { return ails("busy") ? 99 : 0; }
unsigned long long throttle_reasons() { return (ails("heat") ? 0x20U : 0U) | (ails("brake") ? 0x80U : 0U); }
unsigned long long errors() { return ails("memory_errors") ? 3 : 0; }

int succeed() { return 0; }
int give_handle(const char* /*address*/, void** card) { return *card = &nvml_handle, 0; }
int give_errors(void* card, int kind, int since, unsigned long long* count) {
  return other_card().has_ecc ? give<unsigned long long, errors, int, int>(card, kind, since, count) : kNotSupported;
}

int give_remapped_rows(void* /*card*/, unsigned* /*corrected*/, unsigned* /*others*/, unsigned* /*is_pending*/,
                       unsigned* has_failed) {
  *has_failed = ails("bad_row") ? 1 : 0;
  return 0;
}

template <typename Function>
void* address_of(Function* function) {
  return reinterpret_cast<void*>(function);
}

void* nvml_function(std::string_view name) {
  const std::map<std::string_view, void*> all{
      {"nvmlInit_v2", address_of(succeed)},
      {"nvmlDeviceGetHandleByPciBusId_v2", address_of(give_handle)},
      {"nvmlDeviceGetCurrPcieLinkWidth", address_of(&give<unsigned, lanes>)},
      {"nvmlDeviceGetMaxPcieLinkWidth", address_of(&give<unsigned, most_lanes>)},
      {"nvmlDeviceGetMaxPcieLinkGeneration", address_of(&give<unsigned, generation>)},
      {"nvmlDeviceGetGpuMaxPcieLinkGeneration", address_of(&give<unsigned, newest_generation>)},
      {"nvmlDeviceGetEnforcedPowerLimit", address_of(&give<unsigned, power_limit>)},
      {"nvmlDeviceGetPowerManagementDefaultLimit", address_of(&give<unsigned, usual_power_limit>)},
      {"nvmlDeviceGetUtilizationRates", address_of(&give<unsigned, busy_pct>)},
      {"nvmlDeviceGetCurrentClocksEventReasons", address_of(&give<unsigned long long, throttle_reasons>)},
      {"nvmlDeviceGetRemappedRows", address_of(give_remapped_rows)},
      {"nvmlDeviceGetTotalEccErrors", address_of(give_errors)}};
  return all.contains(name) ? all.at(name) : nullptr;
}

int refuse_counters() { return 35; }  // CUPTI_ERROR_INSUFFICIENT_PRIVILEGES

/// PTX for a later card is refused, and so is that for one card alone, as `sm_90a` is.
CUresult load_if_it_suits(CUmodule* module, const void* image) {
  constexpr std::string_view kTarget = ".target sm_";
  if (const char* const target = std::strstr(static_cast<const char*>(image), kTarget.data())) {
    char* end = nullptr;
    const long needed = std::strtol(target + kTarget.size(), &end, 10);
    if (needed > other_card().capability || (*end == 'a' && needed != other_card().capability))
      return CUDA_ERROR_INVALID_PTX;
  }
  return load_module(module, image);
}

}  // namespace

extern "C" void* __wrap_dlopen(const char* file, int mode) noexcept {
  return file != nullptr && std::string_view(file) == "libnvidia-ml.so.1" ? &nvml_handle : __real_dlopen(file, mode);
}

extern "C" void* __wrap_dlsym(void* library, const char* symbol) noexcept {
  const std::string_view name = symbol;
  if (library == &nvml_handle) return nvml_function(name);
  if (name == "cuptiProfilerInitialize" && other_card().is_under_wsl) return address_of(refuse_counters);
  if (name == "cuptiSubscribe" && ails("slow")) return nullptr;  // A trace would show the true times.
  void* const real = __real_dlsym(library, symbol);
  if (name != "cuModuleLoadData" || real == nullptr) return real;
  load_module = reinterpret_cast<decltype(load_module)>(real);
  return address_of(load_if_it_suits);
}

}  // namespace warpmark::rehearsal
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
