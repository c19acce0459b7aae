// Managed memory has one address on the host and the card, and its pages move to whichever touches them, at the cost of
// a fault for each. A prefetch moves them in bulk, as a copy would.
#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"
#include "kernels/support/busy_work.hpp"
#include "kernels/support/host_array.hpp"

namespace warpmark::unified_memory {
namespace {

enum class Movement { kExplicit, kOnDemand, kPrefetched };
constexpr BusyWork kAddOne{.steps = 1};

void prefetch(DeviceSpan<float> values, bool to_card, cudaStream_t stream) {
#if CUDART_VERSION >= 13000
  const cudaMemLocation where{to_card ? cudaMemLocationTypeDevice : cudaMemLocationTypeHost, current_device()};
  cuda_check(cudaMemPrefetchAsync(values.data, values.size_bytes(), where, 0, stream));
#else
  cuda_check(
      cudaMemPrefetchAsync(values.data, values.size_bytes(), to_card ? current_device() : cudaCpuDeviceId, stream));
#endif
}

template <typename T, Movement How>
struct UnifiedMemory : GpuFixture {
  /// The host writes an array, the card changes it, and the host looks at every page of it.
  void there_and_back(benchmark::State& state, std::size_t bytes, bool is_allowed) {
    if (!is_allowed) throw CannotRun("managed memory can hang a shared card, so it needs --managed_memory");
    constexpr bool kManaged = How != Movement::kExplicit;
    if (kManaged && device_attribute(cudaDevAttrConcurrentManagedAccess) == 0)
      throw CannotRun("this system cannot move managed pages on demand");
    const Random<T> start{.high = 100, .whole = true};
    DeviceBuffer<T> on_card(bytes / sizeof(T), kManaged ? Memory::kManaged : Memory::kDevice);
    const HostArray<T> pinned(HostKind::kPinned, kManaged ? 0 : on_card.size());
    const DeviceSpan<T> on_host = kManaged ? on_card.view() : pinned.view();

    const auto write = [&](cudaStream_t) {
      cuda_check(cudaDeviceSynchronize());
      for (std::size_t i = 0; i < on_host.size; ++i) on_host[i] = start(i);
    };
    const auto run = [&](cudaStream_t stream) {
      if (How == Movement::kExplicit) copy_async(on_card.view(), on_host.data, stream);
      if (How == Movement::kPrefetched) prefetch(on_card.view(), true, stream);
      run_busy_work(on_card.data(), on_card.view(), kAddOne, stream);
      if (How == Movement::kExplicit) copy_async(on_host, on_card.data(), stream);
      if (How == Movement::kPrefetched) prefetch(on_card.view(), false, stream);
      cuda_check(cudaStreamSynchronize(stream));
      const volatile T* const pages = on_host.data;
      for (std::size_t i = 0; i < on_host.size; i += 4 * kKiB / sizeof(T)) static_cast<void>(T{pages[i]});
    };
    measure(state, {.work = Work::moving(2 * bytes), .clock = Clock::kHost, .prepare = write, .run = run, .check = [&] {
                      return matches_on_host(on_host.data, on_host.size, [&](std::size_t i) { return start(i) + 1; });
                    }});
  }
};

const Family kFamily(
    {.name = "UnifiedMemory",
     .group = "Host and device",
     .explanation = "Takes an array to the card and back by explicit copies, by page faults on managed memory, and by "
                    "prefetching it. Faults move a few pages at a time, and a prefetch moves all at once.",
     .claims = {{.taught = "Unified memory is convenient, for a small loss (here against copies from pinned memory).",
                 .row = "UnifiedMemory<float>/OnDemand/size:64MiB",
                 .over = "UnifiedMemory<float>/Explicit/size:64MiB",
                 .high = 1.5,
                 .source = source::kClua}},
     .order = 620,
     .code = code_in("bench/transfer/unified_memory.cpp", {{"Copies, page faults or a prefetch", {"there_and_back"}}})},
    [](Rows& rows) {
      const auto allowed = unnamed(rows.managed_memory());
      const auto size = byte_sizes("size", {64 * kMiB}, {.multiple_of = sizeof(float)});
      rows.add("Explicit", &UnifiedMemory<float, Movement::kExplicit>::there_and_back, size, allowed);
      rows.add("OnDemand", &UnifiedMemory<float, Movement::kOnDemand>::there_and_back, size, allowed);
      rows.add("Prefetched", &UnifiedMemory<float, Movement::kPrefetched>::there_and_back, size, allowed);
    });

}  // namespace
}  // namespace warpmark::unified_memory
