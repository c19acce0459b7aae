#pragma once

namespace warpmark {

inline constexpr int kCacheLineBytes = 128;

/// Starts bringing a line from DRAM to L2. Unlike a load, it takes no register, and nobody waits for it.
__device__ inline void prefetch_to_l2(const void* address) { asm volatile("prefetch.global.L2 [%0];" ::"l"(address)); }

}  // namespace warpmark
