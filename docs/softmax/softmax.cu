// A softmax over each row of a matrix, in place, in three variants. Each is tuned for each shape.
#include <cub/block/block_reduce.cuh>
#include <cuda_bf16.h>

#include <warpmark/warpmark.hpp>

using namespace warpmark;
using bf16 = __nv_bfloat16;

// ---- The kernels. A block of `Tile` threads takes one row.

constexpr float kLowest = -1e30F;

// Combines a value from each thread of the block, and gives all of them the result.
template <int Tile, typename Combine>
__device__ float over_block(float value, Combine combine) {
  using Reduce = cub::BlockReduce<float, Tile>;
  __shared__ typename Reduce::TempStorage scratch;
  __shared__ float result;
  value = Reduce(scratch).Reduce(value, combine);
  if (threadIdx.x == 0) result = value;
  __syncthreads();
  return result;
}

template <int Tile>
__device__ float block_max(float value) {
  return over_block<Tile>(value, [](float a, float b) { return fmaxf(a, b); });
}

template <int Tile>
__device__ float block_sum(float value) {
  return over_block<Tile>(value, [](float a, float b) { return a + b; });
}

// Reads the row three times: for its maximum, for the sum, and to divide.
template <int Tile>
__global__ void three_passes(bf16* matrix, int columns) {
  bf16* const row = matrix + std::size_t{blockIdx.x} * columns;

  float max = kLowest;
  for (int i = threadIdx.x; i < columns; i += Tile) max = fmaxf(max, row[i]);
  max = block_max<Tile>(max);

  float sum = 0;
  for (int i = threadIdx.x; i < columns; i += Tile) sum += expf(float(row[i]) - max);
  sum = block_sum<Tile>(sum);

  for (int i = threadIdx.x; i < columns; i += Tile) row[i] = expf(float(row[i]) - max) / sum;
}

// Reads it twice: the sum is rescaled whenever the maximum rises, so one pass finds both.
template <int Tile>
__global__ void online(bf16* matrix, int columns) {
  bf16* const row = matrix + std::size_t{blockIdx.x} * columns;

  float own_max = kLowest;
  float sum = 0;
  for (int i = threadIdx.x; i < columns; i += Tile) {
    const float x = row[i];
    const float new_max = fmaxf(own_max, x);
    sum = sum * expf(own_max - new_max) + expf(x - new_max);
    own_max = new_max;
  }
  const float max = block_max<Tile>(own_max);
  sum = block_sum<Tile>(sum * expf(own_max - max));

  for (int i = threadIdx.x; i < columns; i += Tile) row[i] = expf(float(row[i]) - max) / sum;
}

// Reads it once: each thread keeps `Items` values in registers.
template <int Tile, int Items>
__global__ void one_read(bf16* matrix, int columns) {
  bf16* const row = matrix + std::size_t{blockIdx.x} * columns;
  float values[Items];

  float max = kLowest;
#pragma unroll
  for (int n = 0; n < Items; ++n) {
    const int i = n * Tile + threadIdx.x;
    values[n] = i < columns ? float(row[i]) : kLowest;
    max = fmaxf(max, values[n]);
  }
  max = block_max<Tile>(max);

  float sum = 0;
#pragma unroll
  for (int n = 0; n < Items; ++n) {
    values[n] = expf(values[n] - max);
    sum += values[n];
  }
  sum = block_sum<Tile>(sum);

#pragma unroll
  for (int n = 0; n < Items; ++n) {
    const int i = n * Tile + threadIdx.x;
    if (i < columns) row[i] = values[n] / sum;
  }
}

// ---- The reference: a thread a row, as the formula reads.

constexpr Random<bf16> kLogits{.low = -6, .high = 6, .distribution = RandomDistribution::kNormal};

__global__ void plain_softmax(Random<bf16> logit, std::size_t columns, float* out) {
  const std::size_t first = blockIdx.x * columns;
  double sum = 0;
  for (std::size_t i = first; i < first + columns; ++i) sum += expf(logit(i));
  for (std::size_t i = first; i < first + columns; ++i) out[i] = expf(logit(i)) / sum;
}

DeviceBuffer<float> expected(unsigned rows, unsigned columns) {
  DeviceBuffer<float> out(std::size_t{rows} * columns);
  launch(plain_softmax, {rows, 1}, nullptr, kLogits, columns, out.data());
  return out;
}

// ---- The fixture.

// One compiled kernel, and what is needed to launch it.
struct Kernel {
  void (*function)(bf16*, int);
  unsigned threads;
  unsigned most_columns = 1 << 30;
};

// A shape that is only checked. Partial warps and last pieces are where kernels go wrong.
Verdict is_right_on(const Kernel& kernel, unsigned rows, unsigned columns) {
  DeviceBuffer<bf16> matrix(std::size_t{rows} * columns);
  fill_random(matrix.view(), kLogits);
  launch(kernel.function, {rows, kernel.threads}, nullptr, matrix.data(), columns);
  return matches(matrix, expected(rows, columns), tolerance_of<bf16>());
}

template <typename T>
struct Softmax : GpuFixture {
  void in_place(benchmark::State& state, unsigned rows, unsigned columns, const Kernel& kernel) {
    if (columns > kernel.most_columns) throw CannotRun("the row does not fit into this many registers");
    for (const unsigned awkward : {1, 31, 1001}) require_right(is_right_on(kernel, 3, awkward));

    const RandomBuffer<T> logits(std::size_t{rows} * columns, kLogits);
    DeviceBuffer<T> matrix(logits.size());
    Job job{.work = Work::moving(2 * matrix.size_bytes()), .bound = Bound::kDramCopy};
    job.prepare = [&](cudaStream_t stream) { copy_async(matrix.view(), logits.data(), stream); };
    job.run = [&](cudaStream_t stream) {
      launch(kernel.function, {rows, kernel.threads}, stream, matrix.data(), columns);
    };
    job.check = [&] { return matches(matrix, cached_reference(expected, rows, columns), tolerance_of<T>()); };
    measure(state, job);
  }
};

// ---- The rows: every variant at every tuning point, on every shape.

void add(Rows& rows, const char* variant, const auto& points) {
  rows.add(variant, &Softmax<bf16>::in_place, Axis("rows", {4096}, {.low = 1}),
           Axis("columns", {1024, 2048, 4096, 8192, 16384}, {.high = 1 << 30}), points);
}

void add_rows(Rows& rows) {
  add(rows, "ThreePasses", template_axis<128, 256, 512>("tile", [](auto tile) {
        return Kernel{three_passes<tile>, tile};
      }));
  add(rows, "Online", template_axis<128, 256, 512>("tile", [](auto tile) { return Kernel{online<tile>, tile}; }));

  // A point that holds less than the shortest row is not even compiled.
  const auto in_registers = [](auto tile, auto items) {
    if constexpr (tile * items >= 1024) return Kernel{one_read<tile, items>, tile, tile * items};
  };
  add(rows, "OneRead",
      template_axes<Kernel>(in_registers, template_values<128, 256, 512>("tile"), template_values<4, 16, 32>("items")));
}

const Family kSoftmax({.name = "Softmax", .tuning_axes = {"tile", "items"}}, add_rows);
