// Pinning asks the system to lock every page and the driver to map it. That must be set against the copies that it
// speeds up.
#include <algorithm>
#include <optional>

#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"
#include "kernels/support/host_array.hpp"

namespace warpmark::host_memory {
namespace {

/// Whether data gets through the memory to the card and back.
Verdict carries_data(const HostArray<float>& array) {
  const RandomBuffer<float> source(array.view().size, {});
  copy_async(array.view(), source.data(), nullptr);
  return array.holds([&](std::size_t i) { return source[i]; });
}

template <HostKind Kind>
struct HostMemory : GpuFixture {
  void allocating(benchmark::State& state, std::size_t bytes) {
    std::optional<HostArray<float>> array;
    measure(state, {.work = Work::moving(bytes),
                    .clock = Clock::kHost,
                    .note = "with the first write",
                    .prepare = [&](cudaStream_t) { array.reset(); },
                    .run = [&](cudaStream_t) { array.emplace(Kind, bytes / sizeof(float)); },
                    .check = [&] { return carries_data(array.value()); }});
  }

  /// Ordinary memory gets its pages only when they are first written.
  void first_writing(benchmark::State& state, std::size_t bytes) {
    Owned<void*, detail::free_host> memory;
    const auto allocate = [&](cudaStream_t) {
      require_host_memory(static_cast<double>(bytes));
      memory = {};
      if ((*memory.put() = std::malloc(bytes)) == nullptr) throw std::bad_alloc();
    };
    const auto written = [&] { return static_cast<char*>(static_cast<void*>(memory)); };
    measure(state, {.work = Work::moving(bytes),
                    .clock = Clock::kHost,
                    .prepare = allocate,
                    .run = [&](cudaStream_t) { std::fill_n(written(), bytes, 1); },
                    .check = [&] { return matches_on_host(written(), bytes, [](std::size_t) { return 1; }); }});
  }

  void registering(benchmark::State& state, std::size_t bytes) {
    const HostArray<float> array(Kind, bytes / sizeof(float));
    Registration registration;
    const auto check = [&] {
      cudaPointerAttributes attributes{};
      cuda_check(cudaPointerGetAttributes(&attributes, array.data()));
      return attributes.type == cudaMemoryTypeHost ? carries_data(array) : Verdict::wrong("the memory is not pinned");
    };
    measure(state, {.work = Work::moving(bytes),
                    .clock = Clock::kHost,
                    .prepare = [&](cudaStream_t) { registration = {}; },
                    .run = [&](cudaStream_t) { registration = register_memory(array.data(), bytes); },
                    .check = check});
  }

  void copying(benchmark::State& state, std::size_t bytes) {
    const Random<float> values;
    const HostArray<float> array(Kind, bytes / sizeof(float), values);
    DeviceBuffer<float> on_card(array.view().size);
    const auto run = [&](cudaStream_t stream) {
      copy_async(on_card.view(), array.data(), stream);
      cuda_check(cudaStreamSynchronize(stream));
    };
    measure(state, {.work = Work::moving(bytes), .clock = Clock::kHost, .run = run, .check = [&] {
                      return matches(on_card, values);
                    }});
  }

  void reading(benchmark::State& state, std::size_t bytes) {
    const Random<float> values;
    const HostArray<float> array(Kind, bytes / sizeof(float), values);
    std::vector<float> copy(array.view().size);
    measure(state, {.work = Work::moving(bytes),
                    .clock = Clock::kHost,
                    .note = "warm cache",
                    .run = [&](cudaStream_t) { std::copy_n(array.data(), copy.size(), copy.data()); },
                    .check = [&] { return matches_on_host(copy.data(), copy.size(), values); }});
  }
};

Choice<std::size_t> size_of(std::size_t bytes) { return byte_sizes("size", {bytes}, {.multiple_of = sizeof(float)}); }

template <HostKind Kind>
void add_kind(Rows& rows, const std::string& variant) {
  rows.add(variant, &HostMemory<Kind>::allocating, FixedAxis{"op", "allocate"}, size_of(64 * kMiB));
  rows.add(variant, &HostMemory<Kind>::reading, FixedAxis{"op", "read"}, size_of(kMiB));
}

const Family kFamily(
    {.name = "HostMemory",
     .group = "Host and device",
     .explanation = "Times allocating each kind of host memory, pinning it, and reading it from the CPU. Pinning works "
                    "page by page, and write-combined memory bypasses the CPU's caches, where the host honours that.",
     .claims = {{.taught = "Pinning a buffer takes longer than copying it unpinned, so it cannot pay for one copy.",
                 .row = "HostMemory/Registered/op:register/size:64MiB",
                 .over = "HostMemory/Pageable/op:copy/size:64MiB",
                 .low = 1,
                 .judges_host = true,
                 .source = source::kOurs},
                {.taught = "This host honours write-combining, so its CPU reads such memory very slowly, as Stringhini "
                           "and Goldman warn.",
                 .row = "HostMemory/WriteCombined/op:read/size:1MiB",
                 .over = "HostMemory/Pinned/op:read/size:1MiB",
                 .low = 5,
                 .judges_host = true,
                 .source = source::kOurs}},
     .order = 510,
     .code = code_in("bench/transfer/host_memory.cpp",
                     {{"What a copy costs without pinning", {"copying"}}, {"What pinning costs", {"registering"}}})},
    [](Rows& rows) {
      add_kind<HostKind::kPageable>(rows, "Pageable");
      add_kind<HostKind::kPinned>(rows, "Pinned");
      add_kind<HostKind::kWriteCombined>(rows, "WriteCombined");
      add_kind<HostKind::kRegistered>(rows, "Registered");
      rows.add_cpu("Pageable", &HostMemory<HostKind::kPageable>::first_writing, FixedAxis{"op", "first_write"},
                   size_of(64 * kMiB));
      rows.add("Pageable", &HostMemory<HostKind::kPageable>::copying, FixedAxis{"op", "copy"}, size_of(64 * kMiB));
      rows.add("Registered", &HostMemory<HostKind::kPageable>::registering, FixedAxis{"op", "register"},
               size_of(64 * kMiB));
    });

}  // namespace
}  // namespace warpmark::host_memory
