// Pinning asks the system to lock every page and the driver to map it, which takes far longer than one copy saves.
#include <algorithm>
#include <optional>

#include <warpmark/warpmark.hpp>

#include "kernels/support/host_array.hpp"

namespace warpmark::host_memory {
namespace {

constexpr std::size_t kCount = 64 * kMiB / sizeof(float);

/// Whether data gets through the memory to the card and back.
Verdict carries_data(const HostArray& array) {
  const RandomBuffer<float> source(array.view().size, {});
  copy_async(array.view(), source.data(), nullptr);
  return array.holds([&](std::size_t i) { return source[i]; });
}

template <HostKind Kind>
void allocating(Row& row) {
  std::optional<HostArray> array;
  row.measure({.work = Work::moving(kCount * sizeof(float)),
               .clock = Clock::kHost,
               .note = "with the first write",
               .prepare = [&](cudaStream_t) { array.reset(); },
               .run = [&](cudaStream_t) { array.emplace(Kind, kCount); },
               .check = [&] { return carries_data(array.value()); }});
}

void registering(Row& row) {
  const HostArray array(HostKind::kPageable, kCount);
  Registration registration;
  const auto check = [&] {
    cudaPointerAttributes attributes{};
    cuda_check(cudaPointerGetAttributes(&attributes, array.data()));
    return attributes.type == cudaMemoryTypeHost ? carries_data(array) : Verdict::wrong("the memory is not pinned");
  };
  row.measure({.work = Work::moving(kCount * sizeof(float)),
               .clock = Clock::kHost,
               .prepare = [&](cudaStream_t) { registration = {}; },
               .run = [&](cudaStream_t) { registration = register_memory(array.view()); },
               .check = check});
}

template <HostKind Kind>
void reading(Row& row) {
  const Random<float> values;
  const HostArray array(Kind, kMiB / sizeof(float), values);
  std::vector<float> copy(array.view().size);
  row.measure({.work = Work::moving(array.view().size_bytes()),
               .clock = Clock::kHost,
               .note = "warm cache",
               .run = [&](cudaStream_t) { std::copy_n(array.data(), copy.size(), copy.data()); },
               .check = [&] { return matches_on_host(copy.data(), copy.size(), values); }});
}

template <HostKind Kind>
void add_kind(Rows& rows, const std::string& variant) {
  rows.add(variant + "/op:allocate/size:64MiB", allocating<Kind>);
  rows.add(variant + "/op:read/size:1MiB", reading<Kind>);
}

void add_rows(Rows& rows) {
  add_kind<HostKind::kPageable>(rows, "Pageable");
  add_kind<HostKind::kPinned>(rows, "Pinned");
  add_kind<HostKind::kWriteCombined>(rows, "WriteCombined");
  add_kind<HostKind::kRegistered>(rows, "Registered");
  rows.add("Registered/op:register/size:64MiB", registering);
}

const Family kFamily(
    {.name = "HostMemory",
     .group = "Host and device",
     .explanation = "Times allocating each kind of host memory, pinning it, and reading it from the CPU. Pinning works "
                    "page by page, and write-combined memory bypasses the CPU's caches.",
     .claims = {{.taught = "Pinned memory is dear to allocate.",
                 .row = "HostMemory/Pinned/op:allocate/size:64MiB",
                 .over = "HostMemory/Pageable/op:allocate/size:64MiB",
                 .low = 1.5},
                {.taught = "The CPU reads write-combined memory very slowly.",
                 .row = "HostMemory/WriteCombined/op:read/size:1MiB",
                 .over = "HostMemory/Pinned/op:read/size:1MiB",
                 .low = 5}}},
    add_rows);

}  // namespace
}  // namespace warpmark::host_memory
