#include "kernels/memory/latency.hpp"

#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"
#include "kernels/support/texture.hpp"

namespace warpmark::latency {
namespace {

template <Path Through, Cache Caches = Cache::kWarm>
struct Latency : GpuFixture {
  void on_card(benchmark::State& state, std::size_t bytes) {
    DeviceBuffer<unsigned> memory(bytes / sizeof(unsigned));
    // A warm chain is walked all the way round, so that none of it is still in L1 unless all of it fits.
    walk_chain(state, memory.view(), Caches == Cache::kWarm ? 32768 : 8192);
  }

  void in_l2(benchmark::State& state) { on_card(state, l2_chain_bytes(CardSpec::of())); }

  void in_host_memory(benchmark::State& state) {
    const PinnedBuffer<unsigned> memory(4 * kMiB / sizeof(unsigned));
    walk_chain(state, memory.view(), 2048, true);
  }

  void walk_chain(benchmark::State& state, DeviceSpan<unsigned> memory, int steps, bool on_host = false) {
    build_chain(Through, memory);
    const TextureObject texture =
        Through == Path::kTexture ? linear_texture(DeviceSpan<const float>(memory.as<float>())) : TextureObject();
    DeviceBuffer<Walk> walk(1);

    const auto check = [&] {
      unsigned line = 0;
      for (int step = 0; step < kLeadIn + steps; ++step) line = next_line(line, memory.size / kLineWords);
      return close_to("the last line", walk.to_host()[0].last_line, line);
    };
    measure(state,
            {.operations = static_cast<double>(kLeadIn + steps),
             .cache = Caches,
             .run = [&](cudaStream_t on) { follow_chain(Through, memory.data, texture, steps, walk.data(), on); },
             .check = check,
             .crosses_link = on_host});
    state.counters["cycles"] = static_cast<double>(walk.to_host()[0].cycles) / steps;
  }
};

const Family kFamily(
    {.name = "Latency",
     .group = "Memory",
     .explanation = "One thread follows a chain of pointers through each kind of memory. No load can start before the "
                    "last has ended, so the cycles of a step are that memory's latency.",
     .claims = {{.taught = "Global memory takes 400 to 600 cycles.",
                 .row = "Latency/Dram",
                 .metric = "cycles",
                 .low = 400,
                 .high = 600,
                 .range_is_taught = true,
                 .source = source::kRomanenko},
                {.taught = "Global memory takes 200 to 800 cycles.",
                 .row = "Latency/Dram",
                 .metric = "cycles",
                 .low = 200,
                 .high = 800,
                 .range_is_taught = true,
                 .source = source::kSlides},
                {.taught = "Shared memory takes about 30 to 90 cycles.",
                 .row = "Latency/Shared",
                 .metric = "cycles",
                 .low = 30,
                 .high = 90,
                 .range_is_taught = true,
                 .source = source::kSlides},
                {.taught = "Shared memory takes 4 cycles.",
                 .row = "Latency/Shared",
                 .metric = "cycles",
                 .low = 3,
                 .high = 5,
                 .source = source::kClua},
                {.taught = "A load that hits the constant cache takes 4 cycles. (The lecture slides give that time for "
                           "its broadcast, which cannot be timed alone.)",
                 .row = "Latency/Constant",
                 .metric = "cycles",
                 .low = 3,
                 .high = 5,
                 .source = source::kOurs},
                {.taught = "A texture has a longer latency than a plain load.",
                 .row = "Latency/Texture",
                 .over = "Latency/L1",
                 .metric = "cycles",
                 .low = 1.1,
                 .source = source::kRomanenko}},
     .order = 160,
     .counter = "cycles",
     .code = code_in("kernels/memory/latency.cu", {{"Each load waits for the one before", {"timed_walk"}}})},
    [](Rows& rows) {
      const auto add = [&](auto name, auto method, std::size_t bytes) { rows.add(name, method, unnamed(bytes)); };
      add("Shared", &Latency<Path::kShared>::on_card, kSmallChainBytes);
      add("Constant", &Latency<Path::kConstant>::on_card, kSmallChainBytes);
      add("L1", &Latency<Path::kGlobal>::on_card, 16 * kKiB);
      add("Texture", &Latency<Path::kTexture>::on_card, 16 * kKiB);
      rows.add("L2", &Latency<Path::kGlobal>::in_l2);
      add("Dram", &Latency<Path::kGlobal, Cache::kFlushed>::on_card, 256 * kMiB);
      rows.add("MappedHost", &Latency<Path::kGlobal, Cache::kFlushed>::in_host_memory);
    });

}  // namespace
}  // namespace warpmark::latency
