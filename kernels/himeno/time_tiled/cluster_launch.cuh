#pragma once

#include <warpmark/launch.cuh>

namespace warpmark {

/// Starts a kernel in clusters of blocks, on the card that was current when this was made.
template <typename... Parameters>
class ClusterLaunch {
 public:
  ClusterLaunch(void (*kernel)(Parameters...), int blocks_in_cluster, int threads, int shared_bytes)
      : kernel_(kernel), cluster_{dim3(blocks_in_cluster), dim3(threads), static_cast<std::size_t>(shared_bytes)} {
    constexpr int kFirstWithClusters = 90;
    cudaFuncAttributes built{};
    cuda_check(cudaFuncGetAttributes(&built, kernel));
    const int room =
        device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) - static_cast<int>(built.sharedSizeBytes);
    if (built.ptxVersion < kFirstWithClusters || shared_bytes > room) return;
    cuda_check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
    with_config(1, nullptr,
                [&](const auto* config) { return cudaOccupancyMaxActiveClusters(&at_once_, kernel, config); });
  }

  /// The clusters that the card holds at once. 0 if it cannot run the kernel, or if that was built for an older card.
  [[nodiscard]] int at_once() const { return at_once_; }

  void launch(int clusters, cudaStream_t stream, const Parameters&... arguments) const {
    with_config(clusters, stream,
                [&](const auto* config) { return cudaLaunchKernelEx(config, kernel_, arguments...); });
    LaunchShape whole = cluster_;
    whole.grid.x *= clusters;
    detail::KernelLog::note(reinterpret_cast<const void*>(kernel_), whole);
  }

 private:
  template <typename Call>
  void with_config(int clusters, cudaStream_t stream, const Call& call) const {
    cudaLaunchAttribute size{};
    size.id = cudaLaunchAttributeClusterDimension;
    size.val.clusterDim = {cluster_.grid.x, 1, 1};
    const cudaLaunchConfig_t config{
        clusters * cluster_.grid.x, cluster_.block, cluster_.shared_bytes, stream, &size, 1};
    cuda_check(call(&config));
  }

  void (*kernel_)(Parameters...);
  LaunchShape cluster_;
  int at_once_ = 0;
};

}  // namespace warpmark
