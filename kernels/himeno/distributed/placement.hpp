// Which GPUs the ranks take, and whether NCCL can join them.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace warpmark::himeno {

/// The GPUs that a process by itself spreads over: `first`, and then the others that the build has code for.
/// `capabilities` has one for each visible GPU. `has_code` starts a context, so it is asked only about other kinds.
std::vector<int> usable_gpus(const std::vector<int>& capabilities, int first, const std::function<bool(int)>& has_code);

/// The same for this machine, from the current GPU. Empty if there is none.
std::vector<int> usable_gpus();

struct GpuIdentity {
  std::string uuid;  ///< Each MIG slice has its own.
  std::string slot;  ///< The host and the PCI address, which the slices of a card share.

  /// The same in every process, whatever CUDA_VISIBLE_DEVICES says.
  static GpuIdentity of(int device);
};

/// From the GPU of each rank.
int count_gpus(const std::vector<GpuIdentity>& ranks);

/// NCCL refuses two ranks at one PCI address.
bool each_has_own_card(const std::vector<GpuIdentity>& ranks);

}  // namespace warpmark::himeno
