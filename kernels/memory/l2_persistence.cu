// Data that streams through L2 pushes out a table that will be needed again. An access window marks the table's lines
// as persisting, and those are the last to go.
#include <algorithm>

#include <warpmark/text.hpp>

#include "kernels/memory/l2_persistence.hpp"
#include "kernels/support/launch_attributes.cuh"

namespace warpmark::l2_persistence {
namespace {

__global__ void add_entry(Access access, const float4* in, DeviceSpan<const float4> table, DeviceSpan<float4> out) {
  const std::size_t i = thread_index();
  if (i >= out.size) return;
  const float4 own = in[i];
  const float4 entry = table[entry_for(access, i, table.size)];
  out[i] = {own.x + entry.x, own.y + entry.y, own.z + entry.z, own.w + entry.w};
}

cudaLaunchAttribute persisting(DeviceSpan<const float4> table) {
  cudaLaunchAttribute attribute{};
  attribute.id = cudaLaunchAttributeAccessPolicyWindow;
  cudaAccessPolicyWindow& window = attribute.val.accessPolicyWindow;
  window.base_ptr = const_cast<float4*>(table.data);
  window.num_bytes = table.size_bytes();
  window.hitRatio = 1;
  window.hitProp = cudaAccessPropertyPersisting;
  window.missProp = cudaAccessPropertyStreaming;
  return attribute;
}

}  // namespace

SetAside::SetAside(std::size_t bytes) {
  const std::size_t most = std::min(device_attribute(cudaDevAttrMaxPersistingL2CacheSize),
                                    device_attribute(cudaDevAttrMaxAccessPolicyWindowSize));
  if (bytes > most) throw CannotRun(concat("this card can keep ", most, " bytes persisting in L2, not ", bytes));
  cuda_check(cudaDeviceGetLimit(&earlier_bytes_, cudaLimitPersistingL2CacheSize));
  cuda_check(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, bytes));
}

SetAside::~SetAside() {
  // These fail only in a context that is already lost, and that has been reported.
  static_cast<void>(cudaCtxResetPersistingL2Cache());
  static_cast<void>(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, earlier_bytes_));
}

void add_entries(bool window, Access access, const float4* in, DeviceSpan<const float4> table, DeviceSpan<float4> out,
                 cudaStream_t stream) {
  if (window) {
    launch_with(persisting(table), add_entry, one_thread_each(out.size), stream, access, in, table, out);
  } else {
    launch(add_entry, one_thread_each(out.size), stream, access, in, table, out);
  }
}

}  // namespace warpmark::l2_persistence
