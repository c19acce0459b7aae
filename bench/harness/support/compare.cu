#include <warpmark/detail/scalars.cuh>
#include <warpmark/launch.cuh>
#include <warpmark/verify.hpp>

namespace warpmark::detail {
namespace {

struct Seen {
  bool doubt = false;
  bool expects_more_than_zeros = false;
  bool rejects_zeros = false;
};

// It only ever accepts: the host has the last word on what is wrong, and writes the message.
template <typename Actual, typename Expected>
__global__ void find_doubt(DeviceSpan<const Actual> actual, const Expected* expected, Tolerance tolerance, Seen* all) {
  Seen own;
  for (std::size_t i = thread_index(); i < actual.size; i += thread_count()) {
    const double wanted = as_double(expected[i]);
    if constexpr (WideIntegers<Actual, Expected>) {
      own.doubt |= actual[i] != expected[i];
    } else {
      own.doubt |= !tolerance.accepts(as_double(actual[i]), wanted);
    }
    own.expects_more_than_zeros |= wanted != 0;
    own.rejects_zeros |= !tolerance.accepts(0, wanted);
  }
  if (own.doubt) all->doubt = true;
  if (own.expects_more_than_zeros) all->expects_more_than_zeros = true;
  if (own.rejects_zeros) all->rejects_zeros = true;
}

}  // namespace

template <typename Actual, typename Expected>
bool all_accepted(DeviceSpan<const Actual> actual, const Expected* expected, Tolerance tolerance) {
  if (actual.size == 0) return false;
  ReadLog::note(actual.data, actual.size_bytes(), true);
  DeviceBuffer<Seen> all(std::vector<Seen>(1));
  cuda_check(cudaDeviceSynchronize());
  const auto kernel = find_doubt<Actual, Expected>;
  launch(kernel, one_wave(kernel), nullptr, actual, expected, tolerance, all.data());
  const Seen seen = all.to_host()[0];
  return !seen.doubt && seen.rejects_zeros == seen.expects_more_than_zeros;
}

#define WARPMARK_INSTANTIATE(Scalar) template bool all_accepted(DeviceSpan<const Scalar>, const Scalar*, Tolerance);
WARPMARK_FOR_EACH_SCALAR(WARPMARK_INSTANTIATE)
template bool all_accepted(DeviceSpan<const __half>, const float*, Tolerance);
template bool all_accepted(DeviceSpan<const __nv_bfloat16>, const float*, Tolerance);
template bool all_accepted(DeviceSpan<const __nv_fp8_e4m3>, const float*, Tolerance);
template bool all_accepted(DeviceSpan<const __nv_fp8_e5m2>, const float*, Tolerance);
template bool all_accepted(DeviceSpan<const float>, const double*, Tolerance);

}  // namespace warpmark::detail
