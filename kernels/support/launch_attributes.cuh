// Launches that `<<<…>>>` cannot express.
#pragma once

#include <warpmark/launch.cuh>

namespace warpmark {

inline constexpr int kMostClusterBlocks = 8;  // What every card with clusters allows.

/// So many neighbouring blocks run at the same time, and can reach each other's shared memory.
inline cudaLaunchAttribute clusters_of(int blocks) {
  cudaLaunchAttribute attribute{};
  attribute.id = cudaLaunchAttributeClusterDimension;
  attribute.val.clusterDim = {static_cast<unsigned>(blocks), 1, 1};
  return attribute;
}

/// All blocks run at the same time, so they can wait for each other.
inline cudaLaunchAttribute cooperative() {
  cudaLaunchAttribute attribute{};
  attribute.id = cudaLaunchAttributeCooperative;
  attribute.val.cooperative = 1;
  return attribute;
}

/// The kernel may start before the one before it has ended, and must wait for that itself.
inline cudaLaunchAttribute dependent() {
  cudaLaunchAttribute attribute{};
  attribute.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  attribute.val.programmaticStreamSerializationAllowed = 1;
  return attribute;
}

/// `launch`, with an attribute.
template <typename... Parameters, typename... Arguments>
void launch_with(cudaLaunchAttribute attribute, void (*kernel)(Parameters...), const LaunchShape& shape,
                 cudaStream_t stream, const Arguments&... arguments) {
  const auto* const address = reinterpret_cast<const void*>(kernel);
  if (shape.shared_bytes > 0) detail::allow_shared_memory(address, shape);
  const cudaLaunchConfig_t config{shape.grid, shape.block, shape.shared_bytes, stream, &attribute, 1};
  if (const cudaError_t status = cudaLaunchKernelEx(&config, kernel, arguments...); status != cudaSuccess)
    detail::report_failed_launch(status, address, shape);
  detail::KernelLog::note(address, shape);
}

/// How many clusters the card holds at once, if each is a grid of this shape.
template <typename... Parameters>
int resident_clusters(void (*kernel)(Parameters...), const LaunchShape& cluster) {
  detail::allow_shared_memory(reinterpret_cast<const void*>(kernel), cluster);
  cudaLaunchAttribute size = clusters_of(cluster.grid.x);
  const cudaLaunchConfig_t config{cluster.grid, cluster.block, cluster.shared_bytes, nullptr, &size, 1};
  int clusters = 0;
  cuda_check(cudaOccupancyMaxActiveClusters(&clusters, kernel, &config));
  return clusters;
}

}  // namespace warpmark
