// The rows of a sparse matrix differ in length. Whoever takes a whole row may get far more work than the others, or too
// little for a warp. The cure is to share out the entries, and not the rows.
#include <warpmark/launch.cuh>

#include "kernels/algorithms/sparse_mat_vec.hpp"
#include "kernels/support/block_sum.cuh"
#include "kernels/support/lanes.cuh"

namespace warpmark::sparse_mat_vec {
namespace {

// Neighbouring threads read a row apart, and a warp takes as long as its longest row.
__global__ void thread_per_row(Product p) {
  const std::size_t row = thread_index();
  if (row >= p.rows) return;
  float sum = 0;
  for (int i = p.starts[row]; i < p.starts[row + 1]; ++i) sum += p.values[i] * p.x[p.columns[i]];
  p.y[row] = sum;
}

// The loads coalesce, but a short row leaves lanes idle.
__global__ void warp_per_row(Product p) {
  const std::size_t row = thread_index() / kWarpSize;
  if (row >= p.rows) return;
  float sum = 0;
  for (int i = p.starts[row] + lane(); i < p.starts[row + 1]; i += kWarpSize) sum += p.values[i] * p.x[p.columns[i]];
  sum = warp_sum(sum);
  if (lane() == 0) p.y[row] = sum;
}

// Coalesced with a thread for each row, as long as the rows are alike.
__global__ void ell(Product p) {
  const std::size_t row = thread_index();
  if (row >= p.rows) return;
  float sum = 0;
#pragma unroll 4
  for (std::size_t i = row; i < p.entries; i += p.rows) sum += p.values[i] * p.x[p.columns[i]];
  p.y[row] = sum;
}

// A block multiplies its share with coalesced loads, whatever rows those entries are of. Then a thread sums each short
// row's products, and its whole warp each long one's.
__global__ void __launch_bounds__(kBlockThreads) equal_shares(Product p) {
  __shared__ float padded[kShare + kShare / kWarpSize];  // So that rows of one length start in different banks.
  const auto product = [](unsigned i) -> float& { return padded[i + i / kWarpSize]; };
  const int share = blockIdx.x * kShare;
  const int first_row = p.first_rows[blockIdx.x];
  const int last_row = p.first_rows[blockIdx.x + 1];
  float products[kShare / kBlockThreads];
#pragma unroll
  for (int n = 0; n < kShare / kBlockThreads; ++n) {
    const int i = min(share + n * kBlockThreads + static_cast<int>(threadIdx.x), p.entries - 1);
    products[n] = __ldcs(p.values + i) * __ldg(p.x + __ldcs(p.columns + i));
  }
#pragma unroll
  for (int n = 0; n < kShare / kBlockThreads; ++n) product(n * kBlockThreads + threadIdx.x) = products[n];
  __syncthreads();

  for (int row = first_row + threadIdx.x; row - lane() <= last_row; row += kBlockThreads) {
    const int begin = row <= last_row ? max(p.starts[row] - share, 0) : 0;
    const int end = row <= last_row ? min(p.starts[row + 1] - share, kShare) : 0;
    const bool is_long = end - begin > kWarpSize;
    float sum = 0;
    for (int i = begin; i < end && !is_long; ++i) sum += product(i);
    for (unsigned owners = __ballot_sync(kAllLanes, is_long); owners != 0; owners &= owners - 1) {
      const int owner = __ffs(owners) - 1;
      const int its_end = __shfl_sync(kAllLanes, end, owner);
      float part = 0;
      for (int i = __shfl_sync(kAllLanes, begin, owner) + lane(); i < its_end; i += kWarpSize) part += product(i);
      part = sum_of_lanes<kWarpSize>(part);
      if (lane() == owner) sum = part;
    }
    if (begin < end) atomicAdd(p.y + row, sum);  // The first and the last row may go on in other shares.
  }
}

}  // namespace

Multiply multiplier(Method method, const Product& p) {
  if (method == Method::kCusparse) return by_cusparse(p);
  return [=](cudaStream_t stream) {
    if (method == Method::kThreadPerRow) launch(thread_per_row, one_thread_each(p.rows), stream, p);
    if (method == Method::kWarpPerRow)
      launch(warp_per_row, one_thread_each(std::size_t{kWarpSize} * p.rows), stream, p);
    if (method == Method::kEll) launch(ell, one_thread_each(p.rows), stream, p);
    if (method != Method::kEqualShares) return;
    cuda_check(cudaMemsetAsync(p.y, 0, p.rows * sizeof(float), stream));
    launch(equal_shares, {dim3(ceil_div(p.entries, kShare)), kBlockThreads}, stream, p);
  };
}

}  // namespace warpmark::sparse_mat_vec
