#include "kernels/memory/latency.hpp"

#include <warpmark/warpmark.hpp>

#include "kernels/support/texture.hpp"

namespace warpmark::latency {
namespace {

void walk_chain(Row& row, Path path, DeviceSpan<unsigned> memory, int steps, Cache cache) {
  build_chain(path, memory);
  const TextureObject texture =
      path == Path::kTexture ? linear_texture(DeviceSpan<const float>(memory.as<float>())) : TextureObject();
  DeviceBuffer<Walk> walk(1);

  const auto check = [&] {
    unsigned line = 0;
    for (int step = 0; step < kLeadIn + steps; ++step) line = next_line(line, memory.size / kLineWords);
    return close_to("the last line", walk.to_host()[0].last_line, line);
  };
  row.measure(
      {.operations = static_cast<double>(kLeadIn + steps),
       .cache = cache,
       .run = [&](cudaStream_t stream) { follow_chain(path, memory.data, texture, steps, walk.data(), stream); },
       .check = check});
  row.counter("cycles", static_cast<double>(walk.to_host()[0].cycles) / steps);
}

auto on_card(Path path, std::size_t bytes, Cache cache) {
  return [=](Row& row) {
    // A warm chain is walked all the way round, so that none of it is still in L1 unless all of it fits.
    const int steps = cache == Cache::kWarm ? 32768 : 8192;
    DeviceBuffer<unsigned> memory(bytes / sizeof(unsigned));
    walk_chain(row, path, memory.view(), steps, cache);
  };
}

void in_host_memory(Row& row) {
  const PinnedBuffer<unsigned> memory(4 * kMiB / sizeof(unsigned));
  walk_chain(row, Path::kGlobal, memory.view(), 2048, Cache::kFlushed);
}

void add_rows(Rows& rows) {
  rows.add("Shared", on_card(Path::kShared, kSmallChainBytes, Cache::kWarm));
  rows.add("Constant", on_card(Path::kConstant, kSmallChainBytes, Cache::kWarm));
  rows.add("L1", on_card(Path::kGlobal, 16 * kKiB, Cache::kWarm));
  rows.add("Texture", on_card(Path::kTexture, 16 * kKiB, Cache::kWarm));
  rows.add("L2", on_card(Path::kGlobal, 4 * kMiB, Cache::kWarm));
  rows.add("Dram", on_card(Path::kGlobal, 256 * kMiB, Cache::kFlushed));
  rows.add("MappedHost", in_host_memory);
}

const Family kFamily(
    {.name = "Latency",
     .group = "Memory",
     .explanation = "One thread follows a chain of pointers through each kind of memory. No load can start before the "
                    "last has ended, so the cycles of a step are that memory's latency.",
     .claims = {{.taught = "Global memory takes 400 to 600 cycles.",
                 .row = "Latency/Dram",
                 .metric = "cycles",
                 .low = 400,
                 .high = 600},
                {.taught = "Shared memory takes about 4 cycles.",
                 .row = "Latency/Shared",
                 .metric = "cycles",
                 .low = 2,
                 .high = 8}}},
    add_rows);

}  // namespace
}  // namespace warpmark::latency
