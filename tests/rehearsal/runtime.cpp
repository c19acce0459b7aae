// The linker sends the suite's calls of the CUDA runtime here, where the other card answers them, and refuses what it
// would refuse. What it would accept goes on to the real card.
#include <cuda_runtime_api.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <optional>
#include <utility>

#include "tests/rehearsal/other_card.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker chooses these names.
#define WARPMARK_REAL(function) WARPMARK_WITH(__real_, function)
#define WARPMARK_WRAP(function) WARPMARK_WITH(__wrap_, function)
#define WARPMARK_WITH(prefix, function) prefix##function  // After a toolkit's macro has added `_v2`.

extern "C" {
decltype(cudaDeviceGetAttribute) __real_cudaDeviceGetAttribute;
decltype(cudaGetDeviceProperties) WARPMARK_REAL(cudaGetDeviceProperties);
decltype(cudaDeviceSetLimit) __real_cudaDeviceSetLimit;
decltype(cudaGetDevice) __real_cudaGetDevice;
decltype(cudaGetLastError) __real_cudaGetLastError;
decltype(cudaMemGetInfo) __real_cudaMemGetInfo;
decltype(cudaMalloc) __real_cudaMalloc;
decltype(cudaFree) __real_cudaFree;
decltype(cudaEventElapsedTime) __real_cudaEventElapsedTime;
decltype(cudaFuncGetAttributes) __real_cudaFuncGetAttributes;
decltype(cudaFuncSetAttribute) __real_cudaFuncSetAttribute;
decltype(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags)
    __real_cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags;
decltype(cudaLaunchKernel) __real_cudaLaunchKernel;
decltype(cudaLaunchKernelExC) __real_cudaLaunchKernelExC;
[[gnu::weak]] decltype(cudaLaunchKernel) __real___cudaLaunchKernel;  // What `<<<…>>>` calls since CUDA 12.8.
[[gnu::weak]] void __real_acc_set_device_num(int, int);
}

namespace warpmark::rehearsal {
namespace {

cudaError_t last_refusal = cudaSuccess;
std::map<void*, std::size_t> allocated;

cudaError_t refuse(cudaError_t error) { return last_refusal = error; }

std::size_t free_bytes() {
  std::size_t bytes = other_card().memory_bytes;
  for (const auto& [address, size] : allocated) bytes -= size;
  return bytes;
}

std::optional<std::size_t> answer_to(cudaDeviceAttr attribute) {
  const OtherCard& card = other_card();
  const std::map<cudaDeviceAttr, std::size_t> answers{
      {cudaDevAttrComputeCapabilityMajor, card.capability / 10},
      {cudaDevAttrComputeCapabilityMinor, card.capability % 10},
      {cudaDevAttrMultiProcessorCount, card.multiprocessors},
      {cudaDevAttrClockRate, card.clock_khz},
      {cudaDevAttrMaxThreadsPerMultiProcessor, card.spec.threads_per_multiprocessor},
      {cudaDevAttrMaxBlocksPerMultiprocessor, card.spec.blocks_per_multiprocessor},
      {cudaDevAttrMaxSharedMemoryPerMultiprocessor, card.spec.shared_bytes_per_multiprocessor},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, card.shared_bytes_per_block()},
      {cudaDevAttrReservedSharedMemoryPerBlock,
       card.spec.shared_bytes_per_multiprocessor - card.shared_bytes_per_block()},
      {cudaDevAttrL2CacheSize, card.spec.l2_bytes},
      {cudaDevAttrMaxPersistingL2CacheSize, card.persisting_l2_bytes},
      {cudaDevAttrSingleToDoublePrecisionPerfRatio, card.spec.floats_per_double},
      {cudaDevAttrMemoryClockRate, card.spec.memory_khz},
      {cudaDevAttrGlobalMemoryBusWidth, card.spec.memory_bus_bits},
      {cudaDevAttrIntegrated, 0},
      {cudaDevAttrClusterLaunch, card.capability >= 90 ? 1 : 0},
      {cudaDevAttrConcurrentManagedAccess, card.is_under_wsl ? 0 : 1}};
  const auto found = answers.find(attribute);
  return found == answers.end() ? std::nullopt : std::optional(found->second);
}

/// Of a multiprocessor of the other card. Its registers are as many as this one's.
int most_blocks(const cudaFuncAttributes& kernel, int threads, std::size_t dynamic_bytes) {
  const OtherCard& card = other_card();
  const std::size_t reserved = card.spec.shared_bytes_per_multiprocessor - card.shared_bytes_per_block();
  const std::size_t shared_bytes = std::max<std::size_t>(kernel.sharedSizeBytes + dynamic_bytes + reserved, 1);
  return std::min(card.spec.most_resident_blocks(std::max(threads, 1)),
                  static_cast<int>(card.spec.shared_bytes_per_multiprocessor / shared_bytes));
}

/// The attributes of a kernel that the other card has code for.
cudaError_t attributes_of(cudaFuncAttributes* attributes, const void* kernel) {
  const cudaError_t status = __real_cudaFuncGetAttributes(attributes, kernel);
  if (status != cudaSuccess) return status;
  return attributes->ptxVersion > other_card().capability ? refuse(cudaErrorNoKernelImageForDevice) : cudaSuccess;
}

cudaError_t admit(const void* kernel, dim3 block, std::size_t dynamic_bytes) {
  cudaFuncAttributes attributes{};
  if (const cudaError_t status = attributes_of(&attributes, kernel); status != cudaSuccess) return status;
  const bool fits = attributes.sharedSizeBytes + dynamic_bytes <= other_card().shared_bytes_per_block();
  return fits && block.x * block.y * block.z <= 1024 ? cudaSuccess : refuse(cudaErrorInvalidValue);
}

}  // namespace

extern "C" {

cudaError_t __wrap_cudaGetLastError() {
  const cudaError_t real = __real_cudaGetLastError();
  const cudaError_t refusal = std::exchange(last_refusal, cudaSuccess);
  return real == cudaSuccess ? refusal : real;
}

// Questions about the card are answered even where there is none, so some tests of the rehearsal need no GPU.
cudaError_t __wrap_cudaGetDevice(int* device) {
  if (__real_cudaGetDevice(device) != cudaSuccess) *device = 0;
  return cudaSuccess;
}

cudaError_t __wrap_cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  const std::optional<std::size_t> answer = answer_to(attribute);
  if (!answer) return __real_cudaDeviceGetAttribute(value, attribute, device);
  *value = static_cast<int>(*answer);
  return cudaSuccess;
}

cudaError_t WARPMARK_WRAP(cudaGetDeviceProperties)(cudaDeviceProp* card, int device) {
  const cudaError_t status = WARPMARK_REAL(cudaGetDeviceProperties)(card, device);
  const OtherCard& other = other_card();
  std::snprintf(card->name, sizeof(card->name), "%s%s", other.name.c_str(), ails("slice") ? " MIG 7g.40gb" : "");
  card->major = other.capability / 10;
  card->minor = other.capability % 10;
  card->multiProcessorCount = other.multiprocessors;
  card->maxThreadsPerMultiProcessor = other.spec.threads_per_multiprocessor;
  card->maxBlocksPerMultiProcessor = other.spec.blocks_per_multiprocessor;
  card->sharedMemPerMultiprocessor = other.spec.shared_bytes_per_multiprocessor;
  card->sharedMemPerBlockOptin = other.shared_bytes_per_block();
  card->totalGlobalMem = other.memory_bytes;
  card->memoryBusWidth = other.spec.memory_bus_bits;
  card->l2CacheSize = static_cast<int>(other.spec.l2_bytes);
  card->ECCEnabled = other.has_ecc ? 1 : 0;
  return status;
}

// The other card may have more L2 to set aside than the real one, which then gives what it has.
cudaError_t __wrap_cudaDeviceSetLimit(cudaLimit limit, std::size_t value) {
  if (limit != cudaLimitPersistingL2CacheSize) return __real_cudaDeviceSetLimit(limit, value);
  if (value > other_card().persisting_l2_bytes) return refuse(cudaErrorInvalidValue);
  int device = 0;
  int most = 0;
  __real_cudaGetDevice(&device);
  __real_cudaDeviceGetAttribute(&most, cudaDevAttrMaxPersistingL2CacheSize, device);
  return __real_cudaDeviceSetLimit(limit, std::min<std::size_t>(value, most));
}

cudaError_t __wrap_cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  const cudaError_t status = __real_cudaMemGetInfo(free, total);
  *free = std::min(*free, free_bytes());
  *total = other_card().memory_bytes;
  return status;
}

cudaError_t __wrap_cudaMalloc(void** address, std::size_t bytes) {
  if (bytes > free_bytes()) return refuse(cudaErrorMemoryAllocation);
  const cudaError_t status = __real_cudaMalloc(address, bytes);
  if (status == cudaSuccess) allocated[*address] = bytes;
  return status;
}

cudaError_t __wrap_cudaFree(void* address) {
  allocated.erase(address);
  return __real_cudaFree(address);
}

cudaError_t __wrap_cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
  const cudaError_t status = __real_cudaEventElapsedTime(milliseconds, start, stop);
  const double tick = 1e3 * other_card().event_tick_seconds;
  const double phase = std::rand() / (RAND_MAX + 1.0);  // Where in a tick the first event fell.
  *milliseconds = static_cast<float>(tick * std::floor(*milliseconds * (ails("slow") ? 20.0 : 1.0) / tick + phase));
  return status;
}

cudaError_t __wrap_cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  return attributes_of(attributes, kernel);
}

cudaError_t __wrap_cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
    if (const cudaError_t status = admit(kernel, 1, value); status != cudaSuccess) return status;
  }
  return __real_cudaFuncSetAttribute(kernel, attribute, value);
}

cudaError_t __wrap_cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel, int threads,
                                                                          std::size_t bytes, unsigned flags) {
  cudaFuncAttributes attributes{};
  if (const cudaError_t status = attributes_of(&attributes, kernel); status != cudaSuccess) return status;
  const cudaError_t status =
      __real_cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, kernel, threads, bytes, flags);
  *blocks = std::min(*blocks, most_blocks(attributes, threads, bytes));
  return status;
}

cudaError_t __wrap_cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int threads,
                                                                 std::size_t bytes) {
  return __wrap_cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, kernel, threads, bytes, 0);
}

cudaError_t __wrap_cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, std::size_t bytes,
                                    cudaStream_t stream) {
  const cudaError_t status = admit(kernel, block, bytes);
  return status != cudaSuccess ? status : __real_cudaLaunchKernel(kernel, grid, block, arguments, bytes, stream);
}

cudaError_t __wrap___cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, std::size_t bytes,
                                      cudaStream_t stream) {
  const cudaError_t status = admit(kernel, block, bytes);
  return status != cudaSuccess ? status : __real___cudaLaunchKernel(kernel, grid, block, arguments, bytes, stream);
}

cudaError_t __wrap_cudaLaunchKernelExC(const cudaLaunchConfig_t* launch, const void* kernel, void** arguments) {
  for (unsigned n = 0; n < launch->numAttrs; ++n) {
    const cudaLaunchAttributeID id = launch->attrs[n].id;
    const bool needs_hopper =
        id == cudaLaunchAttributeClusterDimension || id == cudaLaunchAttributeProgrammaticStreamSerialization;
    if (needs_hopper && other_card().capability < 90) return refuse(cudaErrorNotSupported);
    if (id == cudaLaunchAttributeAccessPolicyWindow && other_card().persisting_l2_bytes == 0)
      return refuse(cudaErrorInvalidValue);
    if (id != cudaLaunchAttributeCooperative) continue;
    int blocks = 0;
    const auto threads = static_cast<int>(launch->blockDim.x * launch->blockDim.y * launch->blockDim.z);
    __wrap_cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, launch->dynamicSmemBytes);
    if (std::cmp_greater(launch->gridDim.x * launch->gridDim.y * launch->gridDim.z,
                         blocks * other_card().multiprocessors))
      return refuse(cudaErrorCooperativeLaunchTooLarge);
  }
  const cudaError_t status = admit(kernel, launch->blockDim, launch->dynamicSmemBytes);
  return status != cudaSuccess ? status : __real_cudaLaunchKernelExC(launch, kernel, arguments);
}

// GCC's runtime loads all offloaded code at this call, and ends the program if the card is too old for it.
void __wrap_acc_set_device_num(int device, int type) {
  if (other_card().capability >= 80) return __real_acc_set_device_num(device, type);
  std::fputs("libgomp: cuLinkAddData error: the offloaded code is for sm_80\n", stderr);
  std::exit(1);
}

}  // extern "C"
}  // namespace warpmark::rehearsal
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
