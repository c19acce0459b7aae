// Each load gives the address of the next, so nothing can overlap, and one step takes one whole round trip. A link is
// stored in just the form that its load takes, so that no arithmetic comes between two loads.
#include <array>

#include <warpmark/launch.cuh>

#include "kernels/memory/latency.hpp"

namespace warpmark::latency {
namespace {

constexpr int kSmallChainWords = kSmallChainBytes / sizeof(unsigned);
__constant__ unsigned constant_chain[kSmallChainWords];

__global__ void link_lines(Path path, DeviceSpan<unsigned> memory) {
  const unsigned lines = memory.size / kLineWords;
  if (thread_index() >= lines) return;
  unsigned* const link = &memory[thread_index() * kLineWords];
  const unsigned next = next_line(thread_index(), lines);
  if (path == Path::kGlobal) {
    *reinterpret_cast<const unsigned**>(link) = &memory[next * kLineWords];
  } else {
    *link = next * (path == Path::kTexture ? kLineWords : kLineBytes);
  }
}

template <typename Link, typename Follow>
__device__ Link timed_walk(Link link, int steps, Walk* walk, const Follow& follow) {
  for (int step = 0; step < kLeadIn; ++step) link = follow(link);
  const long long start = clock64();
#pragma unroll 32
  for (int step = 0; step < steps; ++step) link = follow(link);
  walk->cycles = clock64() - start;
  return link;
}

__device__ unsigned word_at(const unsigned* words, unsigned byte) {
  return *reinterpret_cast<const unsigned*>(reinterpret_cast<const char*>(words) + byte);
}

template <Path Through>
__global__ void chase(const unsigned* memory, cudaTextureObject_t texture, int steps, Walk* walk) {
  if constexpr (Through == Path::kGlobal) {
    const auto follow = [](const unsigned* link) {
      __builtin_assume(__isGlobal(link));
      return *reinterpret_cast<const unsigned* const*>(link);
    };
    walk->last_line = (timed_walk(memory, steps, walk, follow) - memory) / kLineWords;
  } else if constexpr (Through == Path::kTexture) {
    const auto follow = [&](int link) { return __float_as_int(tex1Dfetch<float>(texture, link)); };
    walk->last_line = timed_walk(0, steps, walk, follow) / kLineWords;
  } else if constexpr (Through == Path::kConstant) {
    // Starting from the thread's index, which is 0, keeps the compiler off its special path for uniform addresses.
    const auto follow = [](unsigned link) { return word_at(constant_chain, link); };
    walk->last_line = timed_walk(threadIdx.x, steps, walk, follow) / kLineBytes;
  } else {
    __shared__ unsigned chain[kSmallChainWords];
    for (int word = 0; word < kSmallChainWords; word += kLineWords) chain[word] = memory[word];
    walk->last_line = timed_walk(0U, steps, walk, [&](unsigned link) { return word_at(chain, link); }) / kLineBytes;
  }
}

}  // namespace

void build_chain(Path path, DeviceSpan<unsigned> memory) {
  launch(link_lines, one_thread_each(memory.size / kLineWords), nullptr, path, memory);
  if (path != Path::kConstant) return;
  cuda_check(cudaMemcpyToSymbol(constant_chain, memory.data, kSmallChainBytes, 0, cudaMemcpyDeviceToDevice));
}

void follow_chain(Path path, const unsigned* memory, cudaTextureObject_t texture, int steps, Walk* walk,
                  cudaStream_t stream) {
  constexpr std::array kKernels{chase<Path::kShared>, chase<Path::kConstant>, chase<Path::kGlobal>,
                                chase<Path::kTexture>};
  launch(kKernels[static_cast<int>(path)], {1, 1}, stream, memory, texture, steps, walk);
}

}  // namespace warpmark::latency
