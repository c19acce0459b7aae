// A norm needs a whole row before it can write any of it. With many rows the time is that of the bytes. With one, it is
// that of the loads that wait for each other. A block takes a row.
#include <warpmark/detail/pack.cuh>
#include <warpmark/launch.cuh>

#include "kernels/algorithms/rms_norm.hpp"
#include "kernels/support/lanes.cuh"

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

// All loads of the row start at once, and it stays in registers until it is written.
template <int Packs, bool AddsResidual>
__global__ void __launch_bounds__(kMostColumns / Pack<Bf16>::kSize / Packs)
    one_read(Norm norm, const Bf16* residual, Bf16* sum) {
  const std::size_t row = std::size_t{blockIdx.x} * norm.columns;
  const auto column = [](int n) -> int { return (n * blockDim.x + threadIdx.x) * Pack<Bf16>::kSize; };
  Pack<Bf16> x[Packs];
  Pack<Bf16> weights[Packs];
#pragma unroll
  for (int n = 0; n < Packs; ++n) {
    const int from = min(column(n), norm.columns - Pack<Bf16>::kSize);  // A branch would make each load wait.
    x[n] = pack_at(norm.in + row + from);
    weights[n] = pack_at(norm.weights + from);
    if (AddsResidual) x[n] = added(x[n], pack_at(residual + row + from));
  }
  float squares = 0;
#pragma unroll
  for (int n = 0; n < Packs; ++n) squares += column(n) < norm.columns ? squares_of(x[n]) : 0;
  const float factor = factor_from(squares, norm.columns);
#pragma unroll
  for (int n = 0; n < Packs; ++n) {
    if (column(n) >= norm.columns) break;
    if (AddsResidual) *reinterpret_cast<Pack<Bf16>*>(sum + row + column(n)) = x[n];
    *reinterpret_cast<Pack<Bf16>*>(norm.out + row + column(n)) = scaled(x[n], factor, weights[n]);
  }
}

__global__ void add(const Bf16* a, const Bf16* b, DeviceSpan<Bf16> sum) {
  const std::size_t i = thread_index() * Pack<Bf16>::kSize;
  if (i < sum.size) *reinterpret_cast<Pack<Bf16>*>(&sum[i]) = added(pack_at(a + i), pack_at(b + i));
}

// A row alone is done soonest by many threads. Many rows need many bytes in flight, and so more for each thread.
template <bool AddsResidual>
void in_one_read(const Norm& norm, const Bf16* residual, Bf16* sum, cudaStream_t stream) {
  const int packs = norm.rows <= multiprocessors() ? 2 : 4;
  const int threads = round_up(ceil_div(norm.columns, packs * Pack<Bf16>::kSize), kWarpSize);
  launch(packs == 2 ? one_read<2, AddsResidual> : one_read<4, AddsResidual>, {dim3(norm.rows), dim3(threads)}, stream,
         norm, residual, sum);
}

}  // namespace

void normalise(Method method, const Norm& norm, cudaStream_t stream) {
  if (method == Method::kRegisters) return in_one_read<false>(norm, nullptr, nullptr, stream);
  launch(method == Method::kScalar ? two_reads<2> : two_reads<16>, {dim3(norm.rows), kBlockThreads}, stream, norm);
}

void add_and_normalise(bool fused, const Norm& norm, const Bf16* residual, Bf16* sum, cudaStream_t stream) {
  if (fused) return in_one_read<true>(norm, residual, sum, stream);
  const DeviceSpan<Bf16> all{sum, std::size_t{1} * norm.rows * norm.columns};
  launch(add, one_thread_each(all.size / Pack<Bf16>::kSize), stream, norm.in, residual, all);
  normalise(Method::kRegisters, {sum, norm.weights, norm.out, norm.rows, norm.columns}, stream);
}

}  // namespace warpmark::rms_norm
