// A multiply-add needs two operands, and no memory can deliver them as fast as the card can use them. Each step here
// uses a loaded value more often: once, then 32 times from shared memory, then 8 or 16 more times from a register.
#include <utility>

#include <warpmark/detail/pack.cuh>
#include <warpmark/launch.cuh>

#include "kernels/matmul/mat_mul.hpp"
#include "kernels/support/blas.hpp"

namespace warpmark::mat_mul {
namespace {

constexpr int kTile = 32;

template <typename T>
__global__ void naive(const T* a, const T* b, T* c, std::size_t n) {
  const std::size_t row = blockIdx.y * kTile + threadIdx.y;
  const std::size_t column = blockIdx.x * kTile + threadIdx.x;
  T sum = 0;
  for (std::size_t k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

template <typename T>
__global__ void shared_tiles(const T* a, const T* b, T* c, std::size_t n) {
  __shared__ T a_tile[kTile][kTile];
  __shared__ T b_tile[kTile][kTile];
  const std::size_t row = blockIdx.y * kTile + threadIdx.y;
  const std::size_t column = blockIdx.x * kTile + threadIdx.x;
  T sum = 0;
  for (std::size_t first = 0; first < n; first += kTile) {
    a_tile[threadIdx.y][threadIdx.x] = a[row * n + first + threadIdx.x];
    b_tile[threadIdx.y][threadIdx.x] = b[(first + threadIdx.y) * n + column];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < kTile; ++k) sum += a_tile[threadIdx.y][k] * b_tile[k][threadIdx.x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

/// A block makes 128 × 128 results, and each thread 8 rows of them: up to half of its registers. Its rows and columns
/// come in packs that lie far apart, so that neighbouring threads read neighbouring packs of shared memory.
template <typename T, int Columns>
struct Shape {
  static constexpr int kPack = Pack<T>::kSize;
  static constexpr int kRows = 8;
  static constexpr int kColumns = Columns;
  static constexpr int kDown = kBlockTile / kRows;
  static constexpr int kAcross = kBlockTile / kColumns;
  static constexpr int kThreads = kDown * kAcross;
  static constexpr int kDepth = 8;                                         // Of a slice.
  static constexpr int kFetched = kDepth * kBlockTile / kPack / kThreads;  // A thread's packs of each matrix.
};

/// That of a is transposed, and its spare pack keeps those stores free of bank conflicts.
template <typename T, typename S>
struct Slices {
  Pack<T> a[S::kDepth][kBlockTile / S::kPack + 1];
  Pack<T> b[S::kDepth][kBlockTile / S::kPack];
};

/// A thread's part in bringing the next slices.
template <typename T, typename S>
class Fetcher {
 public:
  __device__ Fetcher(const T* a, const T* b, int n)
      : a_(a + std::size_t{blockIdx.y * kBlockTile + a_row_} * n + a_k_),
        b_(b + std::size_t{b_k_} * n + blockIdx.x * kBlockTile + b_pack_ * S::kPack),
        n_(n) {}

  __device__ void load_next() {
    a_ += S::kDepth;
    b_ += S::kDepth * n_;
    load();
  }

  __device__ void load() {
#pragma unroll
    for (int i = 0; i < S::kFetched; ++i) {
      from_a_[i] = *reinterpret_cast<const Pack<T>*>(a_ + i * kRowsApart * n_);
      from_b_[i] = *reinterpret_cast<const Pack<T>*>(b_ + i * kDepthApart * n_);
    }
  }

  __device__ void store(Slices<T, S>& to) const {
#pragma unroll
    for (int i = 0; i < S::kFetched; ++i) {
#pragma unroll
      for (int m = 0; m < S::kPack; ++m) (&to.a[a_k_ + m][0][0])[a_row_ + i * kRowsApart] = from_a_[i][m];
      to.b[b_k_ + i * kDepthApart][b_pack_] = from_b_[i];
    }
    __syncthreads();
  }

 private:
  static constexpr int kRowsApart = kBlockTile / S::kFetched;
  static constexpr int kDepthApart = S::kDepth / S::kFetched;

  unsigned a_row_ = threadIdx.x / (S::kDepth / S::kPack);
  unsigned a_k_ = threadIdx.x % (S::kDepth / S::kPack) * S::kPack;
  unsigned b_k_ = threadIdx.x / (kBlockTile / S::kPack);
  unsigned b_pack_ = threadIdx.x % (kBlockTile / S::kPack);
  const T* a_;
  const T* b_;
  std::size_t n_;
  Pack<T> from_a_[S::kFetched];
  Pack<T> from_b_[S::kFetched];
};

/// What a thread needs of one k.
template <typename T, typename S>
struct Operands {
  Pack<T> a[S::kRows / S::kPack];
  Pack<T> b[S::kColumns / S::kPack];

  __device__ void read(const Slices<T, S>& slices, int k, int y, int x) {
#pragma unroll
    for (int m = 0; m < S::kRows / S::kPack; ++m) a[m] = slices.a[k][m * S::kDown + y];
#pragma unroll
    for (int m = 0; m < S::kColumns / S::kPack; ++m) b[m] = slices.b[k][m * S::kAcross + x];
  }

  // Down one column and up the next, so that each multiply-add shares an operand with the last, and need not read it.
  __device__ void add_to(T (&sums)[S::kRows][S::kColumns]) const {
#pragma unroll
    for (int n = 0; n < S::kRows * S::kColumns; ++n) {
      const int j = n / S::kRows;
      const int i = j % 2 == 0 ? n % S::kRows : S::kRows - 1 - n % S::kRows;
      sums[i][j] += a[i / S::kPack][i % S::kPack] * b[j / S::kPack][j % S::kPack];
    }
  }
};

// There are two of each, so that the next slices and the next operands arrive while these are multiplied.
template <typename T, typename S>
__global__ void __launch_bounds__(S::kThreads, kBlockThreads / S::kThreads)
    register_tiles(const T* __restrict__ a, const T* __restrict__ b, T* __restrict__ c, int n) {
  __shared__ Slices<T, S> slices[2];
  Operands<T, S> operands[2];
  // A warp is a patch of 4 × 8 threads, which needs fewer different packs than a strip would.
  const int warp = threadIdx.x / kWarpSize;
  const int y = warp / (S::kAcross / 8) * 4 + lane() / 16 * 2 + lane() % 2;
  const int x = warp % (S::kAcross / 8) * 8 + lane() / 2 % 8;

  Fetcher<T, S> fetcher(a, b, n);
  fetcher.load();
  fetcher.store(slices[0]);
  operands[0].read(slices[0], 0, y, x);
  T sums[S::kRows][S::kColumns] = {};
  int current = 0;
#pragma unroll 1
  for (int left = n / S::kDepth - 1; left >= 0; --left) {
    if (left > 0) fetcher.load_next();
#pragma unroll
    for (int k = 0; k < S::kDepth; ++k) {
      if (k == S::kDepth - 1) fetcher.store(slices[current ^= 1]);
      operands[(k + 1) % 2].read(slices[current], (k + 1) % S::kDepth, y, x);
      operands[k % 2].add_to(sums);
    }
  }

  // One by one: wide stores would tie the sums to registers whose banks collide with the operands'.
  const auto place = [](int own, int threads, int thread) {
    return (own / S::kPack * threads + thread) * S::kPack + own % S::kPack;
  };
#pragma unroll
  for (int i = 0; i < S::kRows; ++i) {
    T* const row = c + std::size_t{blockIdx.y * kBlockTile + place(i, S::kDown, y)} * n + blockIdx.x * kBlockTile;
#pragma unroll
    for (int j = 0; j < S::kColumns; ++j) row[place(j, S::kAcross, x)] = sums[i][j];
  }
}

}  // namespace

template <typename T>
void multiply(Method method, const T* a, const T* b, T* c, int n, cudaStream_t stream) {
  if (method == Method::kCublas) return blas::gemm(a, b, c, n, stream);
  if (method == Method::kRegisterTiles) {
    using Large = Shape<T, 64 / sizeof(T)>;
    using Small = Shape<T, 8>;  // For a block that has a multiprocessor to itself, and so needs more warps.
    const dim3 blocks(n / kBlockTile, n / kBlockTile);
    if (std::cmp_less_equal(blocks.x * blocks.y, multiprocessors()))
      return launch(register_tiles<T, Small>, {blocks, Small::kThreads}, stream, a, b, c, n);
    return launch(register_tiles<T, Large>, {blocks, Large::kThreads}, stream, a, b, c, n);
  }
  launch(method == Method::kNaive ? naive<T> : shared_tiles<T>, {dim3(n / kTile, n / kTile), dim3(kTile, kTile)},
         stream, a, b, c, n);
}

template void multiply(Method, const float*, const float*, float*, int, cudaStream_t);
template void multiply(Method, const double*, const double*, double*, int, cudaStream_t);

}  // namespace warpmark::mat_mul
