// Ways to start the same one-thread kernel, *value = work(*value), `launches` times.
#pragma once

#include <cuda_runtime_api.h>

#include <warpmark/handles.hpp>

#include "kernels/support/busy_work.hpp"

namespace warpmark::launch_cost {

struct Launches {
  float* value;
  BusyWork work;
  int count;
};

void launch_and_wait_for_each(const Launches& launches, cudaStream_t stream);
void launch_queued(const Launches& launches, cudaStream_t stream);
void launch_by_driver(const Launches& launches, cudaStream_t stream);

/// The queued launches, recorded for `cudaGraphLaunch`.
Owned<cudaGraphExec_t, cudaGraphExecDestroy> record_graph(const Launches& launches);

}  // namespace warpmark::launch_cost
