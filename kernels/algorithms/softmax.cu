// A softmax needs a row's largest value, and then a sum, before it can write anything. So the plain way reads the row
// three times. The online way finds both at once. And a row that fits in registers need be read only once.
#include <cuda_bf16.h>

#include <algorithm>

#include <warpmark/detail/device_code.hpp>
#include <warpmark/detail/pack.cuh>
#include <warpmark/text.hpp>

#include "kernels/algorithms/softmax.cuh"
#include "kernels/algorithms/softmax.hpp"
#include "kernels/support/launch_attributes.cuh"
#include "kernels/support/prefetch.cuh"

namespace warpmark::softmax {
namespace {

namespace cg = cooperative_groups;

constexpr int kMostThreads = 1024;
constexpr int kHeld = 8;  // Packs: up to half the registers that a thread of the largest block has.

template <typename P>
__global__ void __launch_bounds__(kMostThreads) three_passes(Rows<P> rows) {
  if (own_row() >= rows.count) return;
  const P* const in = rows.in + own_row() * rows.packs;
  Partial row;
  for (int i = threadIdx.x; i < rows.packs; i += blockDim.x) {
    for (const P pack = in[i]; const float x : pack.values) row.largest = fmaxf(row.largest, x);
  }
  row.largest = across_row(row.largest, -FLT_MAX, cg::greater<float>());
  for (int i = threadIdx.x; i < rows.packs; i += blockDim.x) {
    for (const P pack = in[i]; const float x : pack.values) row.sum += __expf(x - row.largest);
  }
  row.sum = across_row(row.sum, 0.0F, cg::plus<float>());
  for (int i = threadIdx.x; i < rows.packs; i += blockDim.x)
    rows.out[own_row() * rows.packs + i] = normalised(in[i], row);
}

template <typename P>
__global__ void __launch_bounds__(kMostThreads) online(Rows<P> rows) {
  if (own_row() >= rows.count) return;
  const P* const in = rows.in + own_row() * rows.packs;
  Partial row;
  for (int i = threadIdx.x; i < rows.packs; i += blockDim.x) row = row + partial_of(in[i]);
  row = across_row(row);
  for (int i = threadIdx.x; i < rows.packs; i += blockDim.x)
    rows.out[own_row() * rows.packs + i] = normalised(in[i], row);
}

template <typename P, int Count>
__global__ void __launch_bounds__(kMostThreads) one_read(Rows<P> rows) {
  if (own_row() >= rows.count) return;
  const Held<P, Count> held(rows, own_row(), 0);
  held.store_normalised(rows, across_row(held.partial()));
}

/// A cluster that waits for its slowest block has no loads in flight. So each first asks for what a later one will
/// want.
template <typename P, int Count>
__device__ void prefetch_ahead(const Rows<P>& rows, std::size_t row, int part) {
  constexpr std::size_t kAhead = 2 * kMiB / sizeof(P);  // Four times as far, and the gain is gone.
  const std::size_t i = row * rows.packs + (part * blockDim.x + threadIdx.x) * Count + kAhead;
  if (i < rows.count * rows.packs) prefetch_to_l2(rows.in + i);
}

// The blocks of a cluster hold a part of the row each, and read each other's results from shared memory.
template <typename P, int Count>
__global__ void __launch_bounds__(kMostThreads) one_read_by_cluster(Rows<P> rows) {
#if __CUDA_ARCH__ >= 900
  __shared__ float2 of_block;
  const cg::cluster_group cluster = cg::this_cluster();
  prefetch_ahead<P, Count>(rows, own_row(cluster.num_blocks()), cluster.block_rank());
  const Held<P, Count> held(rows, own_row(cluster.num_blocks()), cluster.block_rank());
  const Partial part = across_row(held.partial());
  if (threadIdx.x == 0) of_block = {part.largest, part.sum};
  cluster.sync();
  const float2 other =
      lane() < cluster.num_blocks() ? *cluster.map_shared_rank(&of_block, lane()) : float2{-FLT_MAX, 0};
  const Partial row = across_warp(Partial{other.x, other.y}, cg::plus<Partial>());
  cluster.barrier_arrive();
  held.store_normalised(rows, row);
  cluster.barrier_wait();  // No block may end while another still reads from it.
#endif
}

template <typename T>
__global__ void by_definition(const T* in, float* out, int columns) {
  const std::size_t first = std::size_t{blockIdx.x} * columns;
  double sum = 0;
  for (int i = threadIdx.x; i < columns; i += blockDim.x) sum += exp(double{float(in[first + i])});
  sum = across_row(sum, 0.0, cg::plus<double>());
  for (int i = threadIdx.x; i < columns; i += blockDim.x) out[first + i] = exp(double{float(in[first + i])}) / sum;
}

template <typename P>
void normalise_rows(Method method, const Rows<P>& rows, cudaStream_t stream) {
  const int threads = round_up(ceil_div(rows.packs, kHeld), kWarpSize);
  const int blocks = method == Method::kCluster ? std::min(ceil_div(threads, kBlockThreads), kMostClusterBlocks) : 1;
  if ((method == Method::kOneRead || method == Method::kCluster) && threads > blocks * kMostThreads) {
    throw CannotRun(
        concat("the registers hold rows of up to ", blocks * kMostThreads * kHeld * P::kSize, " such values"));
  }

  if (method == Method::kCluster) {
    require_capability(90, "clusters");
    const LaunchShape shape{dim3(rows.count * blocks), dim3(round_up(ceil_div(threads, blocks), kWarpSize))};
    return launch_with(clusters_of(blocks), one_read_by_cluster<P, kHeld>, shape, stream, rows);
  }
  const dim3 block(std::min(threads, kMostThreads), threads == kWarpSize ? 4 : 1);
  const LaunchShape shape{dim3(ceil_div<std::size_t>(rows.count, block.y)), block};
  if (method == Method::kThreePasses) return launch(three_passes<P>, shape, stream, rows);
  if (method == Method::kOnline) return launch(online<P>, shape, stream, rows);
  launch(rows.packs <= kWarpSize * kHeld / 2 ? one_read<P, kHeld / 2> : one_read<P, kHeld>, shape, stream, rows);
}

template <typename P, typename T>
Rows<P> rows_of(DeviceSpan<const T> in, T* out, int columns) {
  return {reinterpret_cast<const P*>(in.data), reinterpret_cast<P*>(out), in.size / columns, columns / P::kSize};
}

}  // namespace

template <typename T>
void normalise(Method method, DeviceSpan<const T> in, T* out, int columns, cudaStream_t stream) {
  if (columns % Pack<T>::kSize == 0) return normalise_rows(method, rows_of<Pack<T>>(in, out, columns), stream);
  normalise_rows(method, rows_of<Pack<T, sizeof(T)>>(in, out, columns), stream);
}

template <typename T>
DeviceBuffer<float> reference(DeviceSpan<const T> in, int columns) {
  DeviceBuffer<float> out(in.size);
  launch(by_definition<T>, {dim3(in.size / columns), kBlockThreads}, nullptr, in.data, out.data(), columns);
  return out;
}

template void normalise(Method, DeviceSpan<const float>, float*, int, cudaStream_t);
template void normalise(Method, DeviceSpan<const __nv_bfloat16>, __nv_bfloat16*, int, cudaStream_t);
template DeviceBuffer<float> reference(DeviceSpan<const float>, int);
template DeviceBuffer<float> reference(DeviceSpan<const __nv_bfloat16>, int);

}  // namespace warpmark::softmax
