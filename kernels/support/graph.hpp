#pragma once

#include <warpmark/handles.hpp>

namespace warpmark {

using Graph = Owned<cudaGraphExec_t, cudaGraphExecDestroy>;

/// Records what `queue_work` puts on the stream that it is given, and runs none of it.
template <typename QueueWork>
Graph record_graph(const QueueWork& queue_work) {
  const Stream stream;
  Owned<cudaGraph_t, cudaGraphDestroy> graph;
  cuda_check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
  try {
    queue_work(stream);
  } catch (...) {
    static_cast<void>(cudaStreamEndCapture(stream, graph.put()));  // Or this thread could allocate nothing any more.
    throw;
  }
  cuda_check(cudaStreamEndCapture(stream, graph.put()));
  Graph executable;
  cuda_check(cudaGraphInstantiate(executable.put(), graph, 0));
  return executable;
}

}  // namespace warpmark
