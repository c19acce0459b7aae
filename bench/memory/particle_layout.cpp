#include "kernels/memory/particle_layout.hpp"

#include <warpmark/warpmark.hpp>

namespace warpmark::particle_layout {
namespace {

constexpr std::size_t kCount = std::size_t{1} << 24U;

template <Layout Kind>
void particles(Row& row, Update update) {
  const Random<float> start;
  DeviceBuffer<float> values(kCount * kFloatsPerParticle<Kind>);
  fill_random(values.view(), start);

  const auto expected = [&](std::size_t i) {
    constexpr bool kByField = Kind == Layout::kStructOfArrays;
    const std::size_t particle = kByField ? i % kCount : i / kFloatsPerParticle<Kind>;
    const auto field = static_cast<int>(kByField ? i / kCount : i % kFloatsPerParticle<Kind>);
    return updated(update, field, [&](int other) { return start(index_of<Kind>(particle, other, kCount)); });
  };
  row.measure({.work = Work::moving(2 * kCount * sizeof(float) * (update == Update::kWhole ? kFields : 1)),
               .bound = Bound::kDramCopy,
               .run = [&](cudaStream_t stream) { update_particles<Kind>(values.view(), update, stream); },
               .check = [&] { return matches(values, expected); }});
}

void add_rows(Rows& rows) {
  const Choice<Update> updates("op", {{"whole", Update::kWhole}, {"one_field", Update::kOneField}});
  rows.add<float>("ArrayOfStructs", particles<Layout::kArrayOfStructs>, updates);
  rows.add<float>("StructOfArrays", particles<Layout::kStructOfArrays>, updates);
  rows.add<float>("AlignedStructs", particles<Layout::kAlignedStructs>, updates);
}

const Family kFamily(
    {.name = "ParticleLayout",
     .group = "Memory",
     .explanation = "Updates nine-float particles, whole or one field only, in three layouts. An array of structs "
                    "spreads a field over many sectors, which caches forgive only if the other fields are used too.",
     .claims = {{.taught = "An array of structs needs about 4 times the accesses of a struct of arrays.",
                 .row = "ParticleLayout<float>/ArrayOfStructs/op:whole",
                 .over = "ParticleLayout<float>/StructOfArrays/op:whole",
                 .low = 3}}},
    add_rows);

}  // namespace
}  // namespace warpmark::particle_layout
