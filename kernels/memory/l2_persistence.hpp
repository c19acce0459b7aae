#pragma once

#include <cuda_runtime_api.h>

#include <warpmark/random_values.hpp>
#include <warpmark/span.hpp>

namespace warpmark::l2_persistence {

enum class Access { kInOrder, kRandom };

/// Which pack of 16 bytes of the table is added to pack `i` of the stream.
WARPMARK_HOST_DEVICE unsigned entry_for(Access access, unsigned i, unsigned entries) {
  return (access == Access::kRandom ? random_bits(3, i) : i) % entries;
}

/// While it lives, so much of L2 is kept for persisting lines. Then the limit is put back, and the lines are released.
class SetAside {
 public:
  /// Throws `CannotRun` if the card cannot set so much aside, or has no window of that size.
  explicit SetAside(std::size_t bytes);
  SetAside(const SetAside&) = delete;
  SetAside& operator=(const SetAside&) = delete;
  ~SetAside();

 private:
  std::size_t earlier_bytes_ = 0;
};

/// out = in + entries of the table. With a `window`, the table's lines persist in what is set aside.
void add_entries(bool window, Access access, const float4* in, DeviceSpan<const float4> table, DeviceSpan<float4> out,
                 cudaStream_t stream);

}  // namespace warpmark::l2_persistence
