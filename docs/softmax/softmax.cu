#include <cub/block/block_reduce.cuh>
#include <cuda_bf16.h>

#include <warpmark/warpmark.hpp>
using namespace warpmark;
using bf16 = __nv_bfloat16;
enum Way { kThreePasses, kOnline, kOneRead };

// Combines a value from each thread of the block, and gives all of them the result.
template <int Tile, typename Combine>
__device__ float over_block(float value, Combine combine) {
  __shared__ typename cub::BlockReduce<float, Tile>::TempStorage scratch;
  __shared__ float result;
  value = cub::BlockReduce<float, Tile>(scratch).Reduce(value, combine);
  if (threadIdx.x == 0) result = value;
  __syncthreads();
  return result;
}

// A block a row, in place. kOnline sums while it seeks the maximum, and kOneRead keeps the row in shared memory.
template <typename T, Way How, int Tile>
__global__ void softmax(T* matrix, int columns) {
  extern __shared__ float4 shared[];
  T* const row = matrix + std::size_t{blockIdx.x} * columns;
  T* const again = How == kOneRead ? reinterpret_cast<T*>(shared) : row;
  float max = -1e30F, sum = 0;
  for (int i = threadIdx.x; i < columns; i += Tile) {
    const float x = row[i], new_max = fmaxf(max, x);
    if (How == kOneRead) again[i] = x;
    if (How == kOnline) sum = sum * expf(max - new_max) + expf(x - new_max);
    max = new_max;
  }
  for (int i = threadIdx.x; How != kOnline && i < columns; i += Tile) sum += expf(float(again[i]) - max);
  const float top = over_block<Tile>(max, [](float a, float b) { return fmaxf(a, b); });
  const float total = over_block<Tile>(sum * expf(max - top), [](float a, float b) { return a + b; });
  for (int i = threadIdx.x; i < columns; i += Tile) row[i] = expf(float(again[i]) - top) / total;
}

// The reference: a thread a row, as the formula reads.
template <typename T>
__global__ void plain_softmax(Random<T> logit, std::size_t columns, float* out) {
  const std::size_t first = blockIdx.x * columns;
  double total = 0;
  for (std::size_t i = first; i < first + columns; ++i) total += out[i] = expf(logit(i));
  for (std::size_t i = first; i < first + columns; ++i) out[i] /= total;
}

template <typename T, Way How>
struct Softmax : GpuFixture {
  static constexpr Random<T> kLogits{.low = -6, .high = 6, .distribution = RandomDistribution::kNormal};
  static DeviceBuffer<float> expected(unsigned rows, unsigned columns) {
    DeviceBuffer<float> out(std::size_t{rows} * columns);
    launch(plain_softmax<T>, {rows, 1}, nullptr, kLogits, columns, out.data());
    return out;
  }
  void in_place(benchmark::State& state, unsigned rows, unsigned columns, std::pair<void (*)(T*, int), int> tile) {
    const RandomBuffer<T> logits(std::size_t{rows} * columns, kLogits);
    DeviceBuffer<T> matrix(logits.size());
    const LaunchShape shape{rows, dim3(tile.second), How == kOneRead ? columns * sizeof(T) : 0};
    Job job{.work = Work::moving(2 * matrix.size_bytes()), .bound = Bound::kDramCopy};
    job.prepare = [&](cudaStream_t on) { copy_async(matrix.view(), logits.data(), on); };
    job.run = [&](cudaStream_t on) { launch(tile.first, shape, on, matrix.data(), columns); };
    job.check = [&] { return matches(matrix, cached_reference(expected, rows, columns), tolerance_of<T>()); };
    measure(state, job);
  }
};

template <typename T, Way How>
void add(Rows& rows) {
  rows.add(std::array{"ThreePasses", "Online", "OneRead"}[How], &Softmax<T, How>::in_place,
           Axis("rows", {4096}, {.low = 1}), Axis("columns", {1024, 2048, 4096, 8192, 16384}, {.high = 1 << 30}),
           template_axis<128, 256, 512>("tile", [](auto tile) { return std::pair(&softmax<T, How, tile>, tile()); }));
}
const Family kSoftmax({.name = "Softmax", .tuning_axes = {"tile"}}, add<bf16, kThreePasses>, add<bf16, kOnline>,
                      add<bf16, kOneRead>);
