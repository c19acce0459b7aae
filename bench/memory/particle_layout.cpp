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

    const auto expected = [&](std::size_t i) {
      constexpr bool kByField = Kind == Layout::kStructOfArrays;
      const std::size_t particle = kByField ? i % kCount : i / kFloatsPerParticle<Kind>;
      const auto field = static_cast<int>(kByField ? i / kCount : i % kFloatsPerParticle<Kind>);
      return updated(update, field, [&](int other) { return start(index_of<Kind>(particle, other, kCount)); });
    };
    const int fields_moved = std::array<int, 3>{2 * kFields, 2, kFields + 3}[static_cast<int>(update)];
    measure(state, {.work = Work::moving(kCount * sizeof(T) * fields_moved),
                    .bound = Bound::kDramCopy,
                    .prepare = [&](cudaStream_t) { fill_random(values.view(), start); },
                    .run = [&](cudaStream_t stream) { update_particles<Kind>(values.view(), update, stream); },
                    .check = [&] { return matches(values, expected, {.relative = 1e-6}); }});
  }
};

const Family kFamily(
    {.name = "ParticleLayout",
     .group = "Memory",
     .explanation = "Updates nine-float particles, whole or in part, in three layouts. An array of structs spreads a "
                    "field over many sectors, which caches can soften only if the other fields are used too.",
     .claims =
         {{.taught =
               "An array of 48-byte structs fetches 4 times as many lines of 128 bytes as a struct of arrays (here "
               "those that L1 has to ask L2 for).",
           .row = "ParticleLayout<float>/AlignedStructs/op:three_fields",  // His particle has 48 bytes too.
           .over = "ParticleLayout<float>/StructOfArrays/op:three_fields",
           .metric = "l2_read_requests",
           .low = 3,
           .high = 5,
           .source = source::kClua},
          {.taught = "A struct of arrays is faster.",
           .row = "ParticleLayout<float>/ArrayOfStructs/op:three_fields",
           .over = "ParticleLayout<float>/StructOfArrays/op:three_fields",
           .low = 1.2,
           .source = source::kClua}},
     .order = 120,
     .counter = "sectors_per_request",
     .code = code_in("kernels/memory/particle_layout.cu",
                     {{"Fast if a field of neighbouring particles lies side by side", {"move"}}})},
    [](Rows& rows) {
      const Choice<Update> updates(
          "op", {{"whole", Update::kWhole}, {"one_field", Update::kOneField}, {"three_fields", Update::kThreeFields}});
      rows.add("ArrayOfStructs", &ParticleLayout<float, Layout::kArrayOfStructs>::particles, updates);
      rows.add("StructOfArrays", &ParticleLayout<float, Layout::kStructOfArrays>::particles, updates);
      rows.add("AlignedStructs", &ParticleLayout<float, Layout::kAlignedStructs>::particles, updates);
    });

}  // namespace
}  // namespace warpmark::particle_layout
