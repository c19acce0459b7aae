#include "kernels/memory/particle_layout.hpp"

#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"

namespace warpmark::particle_layout {
namespace {

constexpr std::size_t kCount = std::size_t{1} << 24U;

template <typename T, Layout Kind>
struct ParticleLayout : GpuFixture {
  void particles(benchmark::State& state, Update update) {
    const Random<T> start;
    DeviceBuffer<T> values(kCount * kFloatsPerParticle<Kind>);
    fill_random(values.view(), start);

    const auto expected = [&](std::size_t i) {
      constexpr bool kByField = Kind == Layout::kStructOfArrays;
      const std::size_t particle = kByField ? i % kCount : i / kFloatsPerParticle<Kind>;
      const auto field = static_cast<int>(kByField ? i / kCount : i % kFloatsPerParticle<Kind>);
      return updated(update, field, [&](int other) { return start(index_of<Kind>(particle, other, kCount)); });
    };
    measure(state, {.work = Work::moving(2 * kCount * sizeof(T) * (update == Update::kWhole ? kFields : 1)),
                    .bound = Bound::kDramCopy,
                    .run = [&](cudaStream_t stream) { update_particles<Kind>(values.view(), update, stream); },
                    .check = [&] { return matches(values, expected); }});
  }
};

const Family kFamily(
    {.name = "ParticleLayout",
     .group = "Memory",
     .explanation = "Updates nine-float particles, whole or one field only, in three layouts. An array of structs "
                    "spreads a field over many sectors, which caches forgive only if the other fields are used too.",
     .claims = {{.taught = "An array of structs needs about 4 times the accesses of a struct of arrays.",
                 .row = "ParticleLayout<float>/ArrayOfStructs/op:whole",
                 .over = "ParticleLayout<float>/StructOfArrays/op:whole",
                 .low = 3,
                 .era = era::kTeslaOn,
                 .range_is_taught = true}},
     .order = 120,
     .counter = "sectors_per_request",
     .code = code_in("kernels/memory/particle_layout.cu",
                     {{"One kernel: only index_of differs between the layouts", {"move_along_x"}}})},
    [](Rows& rows) {
      const Choice<Update> updates("op", {{"whole", Update::kWhole}, {"one_field", Update::kOneField}});
      rows.add("ArrayOfStructs", &ParticleLayout<float, Layout::kArrayOfStructs>::particles, updates);
      rows.add("StructOfArrays", &ParticleLayout<float, Layout::kStructOfArrays>::particles, updates);
      rows.add("AlignedStructs", &ParticleLayout<float, Layout::kAlignedStructs>::particles, updates);
    });

}  // namespace
}  // namespace warpmark::particle_layout
