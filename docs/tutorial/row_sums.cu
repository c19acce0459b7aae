#include <warpmark/warpmark.hpp>

using namespace warpmark;

constexpr std::size_t kSide = 8192;

// Slow: a thread a row, so the 32 loads of a warp lie a row apart.
__global__ void thread_a_row(const int* matrix, int* sums) {
  int sum = 0;
  for (std::size_t k = 0; k < kSide; ++k) sum += matrix[thread_index() * kSide + k];
  sums[thread_index()] = sum;
}

// Fast: a warp a row, so they lie side by side.
__global__ void warp_a_row(const int* matrix, int* sums) {
  int sum = 0;
  for (std::size_t k = lane(); k < kSide; k += 32) sum += matrix[thread_index() / 32 * kSide + k];
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(kAllLanes, sum, distance);
  if (lane() == 0) sums[thread_index() / 32] = sum;
}

template <typename T>
struct Sums : GpuFixture {
  void summing(benchmark::State& state, void (*kernel)(const T*, T*), std::size_t threads) {
    const RandomBuffer<T> matrix(kSide * kSide, {.seed = 1});
    DeviceBuffer<T> sums(kSide);
    const auto run = [&](cudaStream_t on) { launch(kernel, one_thread_each(threads), on, matrix.data(), sums.data()); };
    const auto expected = [&](std::size_t i) {
      T sum = 0;
      for (std::size_t k = 0; k < kSide; ++k) sum += matrix[i * kSide + k];
      return sum;
    };
    const auto check = [&] { return matches(sums, expected); };
    measure(state, {.work = Work::moving(matrix.size_bytes()), .bound = Bound::kDramRead, .run = run, .check = check});
  }
};

void add_rows(Rows& rows) {
  rows.add("Thread", &Sums<int>::summing, unnamed(&thread_a_row), unnamed(kSide));
  rows.add("Warp", &Sums<int>::summing, unnamed(&warp_a_row), unnamed(32 * kSide));
}

const Claim kTwice{.taught = "Coalescing gains 2x.", .row = "Sums<int>/Thread", .over = "Sums<int>/Warp", .low = 2};
const Family kSums({.name = "Sums", .explanation = "Sums each row of a matrix.", .claims = {kTwice}}, add_rows);
