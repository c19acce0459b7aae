// The two copy engines and the multiprocessors can all work at once, each on another chunk, if the chunks are on
// different streams. Anything that makes one stream wait for all the others puts them back in line.
#include "kernels/transfer/async_streams.hpp"

#include <warpmark/buffer.hpp>

namespace warpmark::async_streams {

template <typename T>
void queue_chunks(const Pipeline<T>& pipeline, Schedule schedule, const StreamGroup& streams) {
  const std::size_t size = pipeline.device.size / streams.size();
  const auto on_device = [&](std::size_t chunk) { return pipeline.device.subspan(chunk * size, size); };
  const auto copy_in = [&](std::size_t chunk) {
    copy_async(on_device(chunk), pipeline.host_in + chunk * size, streams[chunk]);
  };
  const auto compute = [&](std::size_t chunk) {
    run_busy_work(on_device(chunk).data, on_device(chunk), pipeline.work,
                  schedule == Schedule::kDefaultStream ? nullptr : streams[chunk]);
  };
  const auto copy_out = [&](std::size_t chunk) {
    copy_async(pipeline.host_out.subspan(chunk * size, size), on_device(chunk).data, streams[chunk]);
  };

  if (schedule == Schedule::kBreadthFirst) {
    for (std::size_t chunk = 0; chunk < streams.size(); ++chunk) copy_in(chunk);
    for (std::size_t chunk = 0; chunk < streams.size(); ++chunk) compute(chunk);
    for (std::size_t chunk = 0; chunk < streams.size(); ++chunk) copy_out(chunk);
    return;
  }
  for (std::size_t chunk = 0; chunk < streams.size(); ++chunk) {
    Owned<void*, cudaFree> temporary;  // cudaFree waits for the whole card.
    if (schedule == Schedule::kImplicitSync) cuda_check(cudaMalloc(temporary.put(), kKiB));
    copy_in(chunk);
    compute(chunk);
    copy_out(chunk);
  }
}

template void queue_chunks(const Pipeline<float>&, Schedule, const StreamGroup&);
template void queue_chunks(const Pipeline<double>&, Schedule, const StreamGroup&);

}  // namespace warpmark::async_streams
