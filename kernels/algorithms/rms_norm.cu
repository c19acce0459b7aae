// A norm needs a whole row before it can write any of it. With many rows the time is that of the bytes. With one, it is
// that of the loads that wait for each other.
#include <warpmark/detail/pack.cuh>
#include <warpmark/launch.cuh>

#include "kernels/algorithms/rms_norm.hpp"
#include "kernels/support/lanes.cuh"
#include "kernels/support/prefetch.cuh"

namespace warpmark::rms_norm {
namespace {

/// For all threads of the block, from each one's sum of squares.
__device__ float factor_from(float squares, int columns) {
  __shared__ float of_warp[kWarpSize];
  squares = sum_of_lanes<kWarpSize>(squares);
  if (lane() == 0) of_warp[threadIdx.x / kWarpSize] = squares;
  __syncthreads();
  squares = sum_of_lanes<kWarpSize>(lane() < blockDim.x / kWarpSize ? of_warp[lane()] : 0);
  return rsqrtf(__fdividef(squares, columns) + kEpsilon);
}

template <typename Values>
__device__ float squares_of(Values x) {
  float squares = 0;
#pragma unroll
  for (int n = 0; n < x.kSize; ++n) squares += float(x[n]) * float(x[n]);
  return squares;
}

template <typename Values>
__device__ Values scaled(Values x, float factor, Values weights) {
#pragma unroll
  for (int n = 0; n < x.kSize; ++n) x[n] = float(x[n]) * factor * float(weights[n]);
  return x;
}

__device__ Pack<Bf16> added(Pack<Bf16> x, Pack<Bf16> y) {
#pragma unroll
  for (int n = 0; n < x.kSize; ++n) x[n] = float(x[n]) + float(y[n]);
  return x;
}

__device__ Pack<Bf16> pack_at(const Bf16* first) { return *reinterpret_cast<const Pack<Bf16>*>(first); }

// A load takes 2 bytes or 16.
template <int Bytes>
__global__ void two_reads(Norm norm) {
  using Values = Pack<Bf16, Bytes>;
  const int count = norm.columns / Values::kSize;
  const auto* const in = reinterpret_cast<const Values*>(norm.in) + std::size_t{blockIdx.x} * count;
  auto* const out = reinterpret_cast<Values*>(norm.out) + std::size_t{blockIdx.x} * count;
  float squares = 0;
  for (int i = threadIdx.x; i < count; i += blockDim.x) squares += squares_of(in[i]);
  const float factor = factor_from(squares, norm.columns);
  for (int i = threadIdx.x; i < count; i += blockDim.x)
    out[i] = scaled(in[i], factor, reinterpret_cast<const Values*>(norm.weights)[i]);
}

constexpr int kPacks = 4;  // Of a thread. Fewer keep too few bytes on their way.
constexpr int kMostThreads = kMostColumns / Pack<Bf16>::kSize / kPacks;

/// Where a thread's pack `n` starts.
__device__ int column(int n) { return (n * blockDim.x + threadIdx.x) * Pack<Bf16>::kSize; }

/// A thread past the row's end loads all the same, since a branch would make each load wait for the one before.
__device__ int inside(int column, const Norm& norm) { return min(column, norm.columns - Pack<Bf16>::kSize); }

// All loads of the row start at once, and it stays in registers until it is written.
template <bool AddsResidual>
__global__ void __launch_bounds__(kMostThreads) one_read(Norm norm, const Bf16* residual, Bf16* sum) {
  const std::size_t row = std::size_t{blockIdx.x} * norm.columns;
  Pack<Bf16> x[kPacks];
  Pack<Bf16> weights[kPacks];
#pragma unroll
  for (int n = 0; n < kPacks; ++n) {
    const int from = inside(column(n), norm);
    x[n] = pack_at(norm.in + row + from);
    weights[n] = pack_at(norm.weights + from);
    if (AddsResidual) x[n] = added(x[n], pack_at(residual + row + from));
  }
  float squares = 0;
#pragma unroll
  for (int n = 0; n < kPacks; ++n) squares += column(n) < norm.columns ? squares_of(x[n]) : 0;
  const float factor = factor_from(squares, norm.columns);
#pragma unroll
  for (int n = 0; n < kPacks; ++n) {
    if (column(n) >= norm.columns) break;
    if (AddsResidual) *reinterpret_cast<Pack<Bf16>*>(sum + row + column(n)) = x[n];
    *reinterpret_cast<Pack<Bf16>*>(norm.out + row + column(n)) = scaled(x[n], factor, weights[n]);
  }
}

// A few rows leave most multiprocessors idle, so several blocks take one row. Each sums all of it, which is quicker
// than hearing from the others, and scales only its own part.
__global__ void __launch_bounds__(kMostThreads) several_blocks(Norm norm) {
  const std::size_t row = std::size_t{blockIdx.x} * norm.columns;
  const auto from_own = [](int n) { return column((blockIdx.y + n) % kPacks); };
  const Bf16* const weights = norm.weights + inside(from_own(0), norm);
  prefetch_to_l2(weights);  // The compiler would put off a load until the sum is known.
  Pack<Bf16> x[kPacks];
#pragma unroll
  for (int n = 0; n < kPacks; ++n) x[n] = pack_at(norm.in + row + inside(from_own(n), norm));
  float squares = 0;
#pragma unroll
  for (int n = 0; n < kPacks; ++n) squares += squares_of(x[n]) * (from_own(n) < norm.columns);
  const Pack<Bf16> own_weights = pack_at(weights);
  const Pack<Bf16> result = scaled(x[0], factor_from(squares, norm.columns), own_weights);
  if (from_own(0) < norm.columns) *reinterpret_cast<Pack<Bf16>*>(norm.out + row + from_own(0)) = result;
}

__global__ void add(const Bf16* a, const Bf16* b, DeviceSpan<Bf16> sum) {
  const std::size_t i = thread_index() * Pack<Bf16>::kSize;
  if (i < sum.size) *reinterpret_cast<Pack<Bf16>*>(&sum[i]) = added(pack_at(a + i), pack_at(b + i));
}

LaunchShape shape_for(const Norm& norm, int blocks_of_a_row = 1) {
  return {dim3(norm.rows, blocks_of_a_row),
          dim3(round_up(ceil_div(norm.columns, kPacks * Pack<Bf16>::kSize), kWarpSize))};
}

}  // namespace

void normalise(Method method, const Norm& norm, cudaStream_t stream) {
  if (method == Method::kRegisters) return launch(one_read<false>, shape_for(norm), stream, norm, nullptr, nullptr);
  if (method == Method::kSeveralBlocks) return launch(several_blocks, shape_for(norm, kPacks), stream, norm);
  launch(method == Method::kScalar ? two_reads<2> : two_reads<16>, {dim3(norm.rows), kBlockThreads}, stream, norm);
}

void add_and_normalise(bool fused, const Norm& norm, const Bf16* residual, Bf16* sum, cudaStream_t stream) {
  if (fused) return launch(one_read<true>, shape_for(norm), stream, norm, residual, sum);
  const DeviceSpan<Bf16> all{sum, std::size_t{1} * norm.rows * norm.columns};
  launch(add, one_thread_each(all.size / Pack<Bf16>::kSize), stream, norm.in, residual, all);
  normalise(Method::kRegisters, {sum, norm.weights, norm.out, norm.rows, norm.columns}, stream);
}

}  // namespace warpmark::rms_norm
