// The end of a kernel is a barrier for its whole grid, but starting the next one leaves the card idle for a moment. A
// graph shortens that gap, a dependent launch overlaps it, and a kernel whose blocks can wait for each other has none.
#include <cooperative_groups.h>

#include <memory>

#include <warpmark/detail/device_code.hpp>
#include <warpmark/text.hpp>

#include "kernels/scheduling/grid_sync.hpp"
#include "kernels/support/graph.hpp"
#include "kernels/support/launch_attributes.cuh"

namespace warpmark::grid_sync {
namespace {

__device__ void take_step(const Steps& steps, int step) {
  const unsigned* const from = step == 0 ? steps.start : steps.halves + (step - 1) % 2 * steps.size();
  const unsigned next_block = blockIdx.x + 1 == gridDim.x ? 0 : blockIdx.x + 1;
  steps.halves[step % 2 * steps.size() + thread_index()] = from[next_block * kBlockThreads + threadIdx.x] + 1;
}

__global__ void one_step(Steps steps, int step) { take_step(steps, step); }

__global__ void one_dependent_step(Steps steps, int step) {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();  // The next kernel may start,
  cudaGridDependencySynchronize();            // but this one must wait for the results of the last.
  take_step(steps, step);
#endif
}

__global__ void all_steps_in_a_grid(Steps steps) {
  for (int step = 0; step < steps.count; ++step) {
    take_step(steps, step);
    cooperative_groups::this_grid().sync();
  }
}

__global__ void all_steps_in_a_cluster(Steps steps) {
#if __CUDA_ARCH__ >= 900
  for (int step = 0; step < steps.count; ++step) {
    take_step(steps, step);
    cooperative_groups::this_cluster().sync();
  }
#endif
}

LaunchShape shape_of(const Steps& steps) { return {dim3(steps.blocks), kBlockThreads}; }

void launch_each(const Steps& steps, cudaStream_t stream) {
  for (int step = 0; step < steps.count; ++step) launch(one_step, shape_of(steps), stream, steps, step);
}

void launch_each_early(const Steps& steps, cudaStream_t stream) {
  for (int step = 0; step < steps.count; ++step)
    launch_with(dependent(), one_dependent_step, shape_of(steps), stream, steps, step);
}

std::function<void(cudaStream_t)> as_graph(void (*queue)(const Steps&, cudaStream_t), const Steps& steps) {
  const auto graph = std::make_shared<Graph>(record_graph([&](cudaStream_t stream) { queue(steps, stream); }));
  return [graph](cudaStream_t stream) { cuda_check(cudaGraphLaunch(*graph, stream)); };
}

void require_at_most(int blocks, const Steps& steps, const char* holder) {
  if (steps.blocks > blocks) throw CannotRun(concat(holder, " holds up to ", blocks, " such blocks at once"));
}

}  // namespace

std::function<void(cudaStream_t)> stepper(Method method, const Steps& steps) {
  switch (method) {
    case Method::kLaunches:
      return [steps](cudaStream_t stream) { launch_each(steps, stream); };
    case Method::kGraph:
      return as_graph(launch_each, steps);
    case Method::kDependentLaunch:
      require_capability(90, "dependent launches");
      if (CUDART_VERSION < 12030) throw CannotRun("dependent launches in a graph need CUDA 12.3");
      return as_graph(launch_each_early, steps);
    case Method::kCooperative:
      require_at_most(one_wave(all_steps_in_a_grid).grid.x, steps, "this card");
      return [steps](cudaStream_t stream) {
        launch_with(cooperative(), all_steps_in_a_grid, shape_of(steps), stream, steps);
      };
    default:
      require_capability(90, "clusters");
      require_at_most(kMostClusterBlocks, steps, "a cluster");
      return [steps](cudaStream_t stream) {
        launch_with(clusters_of(steps.blocks), all_steps_in_a_cluster, shape_of(steps), stream, steps);
      };
  }
}

}  // namespace warpmark::grid_sync
