#include "kernels/scheduling/module_load.hpp"

#include <optional>
#include <random>

#include <warpmark/detail/driver.hpp>
#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"

namespace warpmark::module_load {
namespace {

enum class Image { kMachineCode, kColdPtx, kCachedPtx };

template <Image Kind>
struct ModuleLoad : GpuFixture {
  void loading(benchmark::State& state) {
    DeviceBuffer<std::uint32_t> out(1);
    std::uint32_t seed = 1;
    std::string image = Kind == Image::kMachineCode ? compile(mixing_ptx(seed)) : mixing_ptx(seed);
    // The cache outlives the process, so only a text that no run has used before is cold.
    const auto renew = [&](cudaStream_t) {
      if (Kind == Image::kColdPtx) image = mixing_ptx(seed = std::random_device()());
    };
    measure(state, {.clock = Clock::kHost,
                    .prepare = renew,
                    .run = [&](cudaStream_t stream) { load_and_run(image, out.data(), stream); },
                    .check = [&] { return close_to("the kernel's result", out.to_host()[0], mixed(seed)); }});
  }

  void creating(benchmark::State& state) {
    std::optional<driver::Context> context;
    const auto runs_a_kernel = [&] {
      const PinnedBuffer<std::uint32_t> out(1);
      context.value().enter([&] { load_and_run(mixing_ptx(1), out.data(), nullptr); });
      return close_to("a kernel's result in the new context", out[0], mixed(1));
    };
    measure(state, {.clock = Clock::kHost,
                    .prepare = [&](cudaStream_t) { context.reset(); },
                    .run = [&](cudaStream_t) { context.emplace(); },
                    .check = runs_a_kernel});
  }
};

const Family kFamily(
    {.name = "ModuleLoad",
     .group = "Scheduling",
     .explanation =
         "Loads and runs a kernel from machine code, from new PTX and from PTX that the driver has cached, and "
         "creates a context. PTX runs on later cards because the driver compiles it at start-up.",
     .claims = {{.taught = "The driver compiles PTX at a program's first start, which costs time.",
                 .row = "ModuleLoad/ColdPtx/op:load",
                 .over = "ModuleLoad/MachineCode/op:load",
                 .low = 5,
                 .source = source::kSlides}},
     .order = 600,
     .code = code_in("kernels/scheduling/module_load.cpp",
                     {{"Slow if the image is new PTX, fast if it is machine code", {"load_and_run"}}})},
    [](Rows& rows) {
      rows.add("MachineCode", &ModuleLoad<Image::kMachineCode>::loading, FixedAxis{"op", "load"});
      rows.add("ColdPtx", &ModuleLoad<Image::kColdPtx>::loading, FixedAxis{"op", "load"});
      rows.add("CachedPtx", &ModuleLoad<Image::kCachedPtx>::loading, FixedAxis{"op", "load"});
      rows.add("Context", &ModuleLoad<Image::kCachedPtx>::creating, FixedAxis{"op", "create"});
    });

}  // namespace
}  // namespace warpmark::module_load
