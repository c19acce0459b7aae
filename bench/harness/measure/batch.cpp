#include "bench/harness/measure/batch.hpp"

#include <algorithm>
#include <stdexcept>

namespace warpmark {

int batch_for(const Job& job, const Options& options, double run_seconds) {
  if (job.batch < 1 || job.batch > kLargestBatch)
    throw std::logic_error(concat("a job's batch is from 1 to ", kLargestBatch, " runs, not ", job.batch));
  if (job.batch > 1 && job.prepare)
    throw std::logic_error("a job with a batch cannot have a `prepare` before each run");
  // On the host's clock a run may end before its work does, and the next would then time the wait.
  if (job.prepare || job.clock == Clock::kHost || options.profile) return options.profile ? 1 : job.batch;
  if (options.sustained_seconds == 0) return options.batch.value_or(job.batch);
  constexpr double kSampleSeconds = 0.02;  // The card idles for a thousandth of that between two samples.
  return static_cast<int>(std::clamp(kSampleSeconds / run_seconds, 1.0, 1e5));
}

Job batched(const Job& job, int count) {
  Job batch = job;
  if (count == 1) return batch;
  batch.run = [&job, count](cudaStream_t stream) {
    for (int n = 0; n < count; ++n) job.run(stream);
  };
  batch.operations *= count;
  batch.cache = Cache::kWarm;
  batch.reuses_on_chip = true;
  batch.note += concat(job.note.empty() ? "" : "; ", count, " runs back to back");
  return batch;
}

}  // namespace warpmark
