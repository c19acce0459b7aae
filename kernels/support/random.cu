#include <warpmark/launch.cuh>
#include <warpmark/random.hpp>

namespace warpmark {
namespace {

template <typename T>
__global__ void fill(DeviceSpan<T> out, Random<T> random) {
  for (std::size_t i = thread_index(); i < out.size; i += thread_count()) out[i] = random(i);
}

}  // namespace

template <typename T>
void fill_random(DeviceSpan<T> out, Random<T> random) {
  launch(fill<T>, one_wave(fill<T>), nullptr, out, random);
}

template void fill_random(DeviceSpan<float>, Random<float>);
template void fill_random(DeviceSpan<double>, Random<double>);
template void fill_random(DeviceSpan<int>, Random<int>);
template void fill_random(DeviceSpan<unsigned>, Random<unsigned>);

}  // namespace warpmark
