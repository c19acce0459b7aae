#include "kernels/matmul/attention.hpp"

#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"

namespace warpmark::attention {
namespace {

enum class Method { kThroughMemory, kTiles, kMma, kWgmma, kOverlapped };

/// 16 heads of about 16,384 tokens, in sequences of this length.
struct Inputs {
  explicit Inputs(int sequence) : length(sequence), count(16 * ceil_div(16384, sequence)) {}

  [[nodiscard]] Heads heads(Bf16* out, bool is_causal) const {
    return {q.data(), k.data(), v.data(), out, count, length, is_causal};
  }

  int length;
  int count;
  RandomBuffer<Bf16> q{std::size_t{1} * count * length * kHeadSize, {.seed = 1, .low = -2, .high = 2}};
  RandomBuffer<Bf16> k{q.size(), {.seed = 2, .low = -2, .high = 2}};
  RandomBuffer<Bf16> v{q.size(), {.seed = 3, .low = -1, .high = 1}};
};

DeviceBuffer<float> attended_in_float(int length, bool is_causal) {
  const Inputs inputs(length);
  DeviceBuffer<float> out(inputs.q.size());
  reference(inputs.heads(nullptr, is_causal), out.data());
  cuda_check(cudaDeviceSynchronize());
  return out;
}

template <typename T>
struct Attention : GpuFixture {
  void attending(benchmark::State& state, Method how, int length, bool is_causal) {
    const Inputs inputs(length);
    const std::size_t pairs = std::size_t{1} * inputs.count * length * length;
    DeviceBuffer<float> scores(how == Method::kThroughMemory ? pairs : 0);
    DeviceBuffer<T> weights(scores.size());
    DeviceBuffer<T> out(inputs.q.size());
    const Heads heads = inputs.heads(out.data(), is_causal);
    const auto run = [&](cudaStream_t stream) {
      if (how == Method::kThroughMemory) through_memory(heads, scores.data(), weights.data(), stream);
      if (how == Method::kTiles) in_tiles(heads, stream);
      if (how == Method::kMma) by_mma(heads, stream);
      if (how >= Method::kWgmma) by_wgmma(heads, how == Method::kOverlapped, stream);
    };
    measure(state, {.work = Work::of(4 * out.size_bytes(), (is_causal ? 2 : 4) * pairs * kHeadSize),
                    .bound = how == Method::kTiles ? kFmaBound<float>
                             : how >= Method::kMma ? kTensorBound<T>
                                                   : Bound::kNone,
                    .run = run,
                    .check = [&] {
                      return matches(out, cached_reference(attended_in_float, length, is_causal), kTolerance);
                    }});
  }
};

const Family kFamily(
    {.name = "Attention",
     .group = "Matrix products",
     .explanation =
         "Attends over heads of 128 values, with the scores in DRAM, and in tiles with an online softmax. The "
         "scores far outnumber the results, so a fast kernel never writes them.",
     .claims = {{.taught = "Never write the scores.",
                 .row = "Attention<bf16>/ThroughMemory/length:2048/mask:none",
                 .over = "Attention<bf16>/Mma/length:2048/mask:none",
                 .low = 2,
                 .source = source::kOurs},
                {.taught = "Run the softmax beside the next product, so that the tensor cores do not wait for it.",
                 .row = "Attention<bf16>/Wgmma/length:2048/mask:none",
                 .over = "Attention<bf16>/Overlapped/length:2048/mask:none",
                 .low = 1.03,
                 .source = source::kOurs},
                {.taught = "Skipping the tiles behind a causal mask nearly halves the time.",
                 .row = "Attention<bf16>/Mma/length:8192/mask:none",
                 .over = "Attention<bf16>/Mma/length:8192/mask:causal",
                 .low = 1.7,
                 .source = source::kOurs}},
     .order = 812,
     .counter = "dram_bytes",
     .code = code_in("kernels/matmul/attention.cu",
                     {{"Slow: the scores go through DRAM", {"through_memory"}},
                      {"Fast: they stay in registers", {"flash"}, "kernels/matmul/attention_mma.cu"}})},
    [](Rows& rows) {
      const Axis shorter("length", {2048}, {.low = 8, .high = 1 << 16});
      const Choice<bool> masks("mask", {{"none", false}, {"causal", true}});
      rows.add("ThroughMemory", &Attention<Bf16>::attending, unnamed(Method::kThroughMemory), shorter, masks);
      rows.add("Tiles", &Attention<Bf16>::attending, unnamed(Method::kTiles), shorter, masks);
      const Axis both("length", {2048, 8192}, shorter.limits);
      rows.add("Mma", &Attention<Bf16>::attending, unnamed(Method::kMma), both, masks);
      rows.add("Wgmma", &Attention<Bf16>::attending, unnamed(Method::kWgmma), both, masks);
      rows.add("Overlapped", &Attention<Bf16>::attending, unnamed(Method::kOverlapped), both, masks);
    });

}  // namespace
}  // namespace warpmark::attention
