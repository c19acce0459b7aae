#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>
#include <vector>

#include <warpmark/random_values.hpp>
#include <warpmark/verify.hpp>

#include "kernels/support/workspace.hpp"

namespace warpmark::sort {

enum class Method { kBitonic, kRadix, kCub };

struct Workspaces {
  Workspace keys;
  Workspace counts;
};

/// `out` gets the keys of `in`, smallest first. There are at most 2^30.
void ascending(Method method, DeviceSpan<const unsigned> in, unsigned* out, Workspaces& workspaces,
               cudaStream_t stream);

void radix_sort(DeviceSpan<const unsigned> in, unsigned* out, Workspaces& workspaces, cudaStream_t stream);

/// Whether `sorted` ascends, and holds the values that `keys` gives for 0 to its size. A sum of hashes shows the
/// second, which takes far less time than sorting them on the host.
inline Verdict is_sorted_from(const std::vector<unsigned>& sorted, const Random<unsigned>& keys) {
  if (const auto descent = std::is_sorted_until(sorted.begin(), sorted.end()); descent != sorted.end())
    return Verdict::wrong(concat("key ", descent - sorted.begin(), " is less than the one before it"));
  std::uint64_t difference = 0;
  for (std::size_t i = 0; i < sorted.size(); ++i)
    difference += std::uint64_t{random_bits(0, sorted[i])} - random_bits(0, keys(i));
  return difference == 0 ? Verdict::right() : Verdict::wrong("the keys ascend, but are not those of the input");
}

}  // namespace warpmark::sort
