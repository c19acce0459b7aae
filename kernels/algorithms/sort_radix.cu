// A radix sort makes four passes whatever the number of keys. Each moves every key to its place by one byte, and keeps
// the order of those that share that byte. A tile learns its places from the tiles before it while they still run, so a
// pass reads the keys only once. The idea is Onesweep's (Adinets and Merrill, 2022).
#include "kernels/algorithms/block_scan.cuh"
#include "kernels/algorithms/sort.hpp"
#include "kernels/support/deadline.cuh"

namespace warpmark::sort {
namespace {

constexpr int kPasses = 4;
constexpr int kDigitBits = 32 / kPasses;
constexpr int kDigits = 1 << kDigitBits;
constexpr int kWarps = kBlockThreads / kWarpSize;
constexpr int kKeys = 36;  // For each thread. Larger tiles write longer runs, and these fill 48 KiB.
constexpr unsigned kTileKeys = kKeys * kBlockThreads;
static_assert(kDigits == kBlockThreads, "each thread looks after a digit");

using PerDigit = unsigned[kDigits];

__device__ unsigned digit_of(unsigned key, int pass) { return key >> kDigitBits * pass & (kDigits - 1); }

/// A warp's keys follow each other. Past the end they are the largest, and so stay at the end. Returns how
/// far the end is from the thread's first key.
__device__ int load_keys(unsigned (&keys)[kKeys], DeviceSpan<const unsigned> in, unsigned tile) {
  const unsigned first = tile * kTileKeys + threadIdx.x / kWarpSize * kKeys * kWarpSize + lane();
  const unsigned* const own = in.data + first;
  const int left = in.size - first;
#pragma unroll
  for (int n = 0; n < kKeys; ++n) keys[n] = n * kWarpSize < left ? own[n * kWarpSize] : ~0U;
  return left;
}

/// The sum of the counts of all smaller digits than the thread's. Put a barrier between two calls.
__device__ unsigned of_smaller_digits(unsigned count) {
  const unsigned up_to_own = warp_scan(count);
  return scan_warps(up_to_own).before + up_to_own - count;
}

// Where each digit's keys start does not depend on their order, so one read serves all passes.
__global__ void __launch_bounds__(kBlockThreads) count_digits(DeviceSpan<const unsigned> in, PerDigit* starts) {
  __shared__ PerDigit counts[kPasses];
  for (PerDigit& of_pass : counts) of_pass[threadIdx.x] = 0;
  __syncthreads();
  for (unsigned tile = blockIdx.x; tile * kTileKeys < in.size; tile += gridDim.x) {
    unsigned keys[kKeys];
    load_keys(keys, in, tile);
#pragma unroll
    for (int n = 0; n < kKeys * kPasses; ++n)
      atomicAdd(&counts[n % kPasses][digit_of(keys[n / kPasses], n % kPasses)], 1);
  }
  for (int pass = 0; pass < kPasses; ++pass) {
    __syncthreads();
    atomicAdd(&starts[pass][threadIdx.x], of_smaller_digits(counts[pass][threadIdx.x]));
  }
}

/// Takes from `lanes` those whose `bit` is not as this lane's. Written in C++, it comes to twice the instructions.
__device__ void keep_those_that_agree(unsigned& lanes, unsigned bit) {
  asm volatile(
      "{ .reg .pred set; .reg .b32 votes; setp.ne.u32 set, %1, 0; vote.sync.ballot.b32 votes, set, -1; "
      "@!set not.b32 votes, votes; and.b32 %0, %0, votes; }"
      : "+r"(lanes)
      : "r"(bit));
}

/// As `atomicAdd(&next[digit], 1)`, but with the lanes in their order.
__device__ unsigned take_place_in_order(PerDigit& next, unsigned digit) {
  unsigned peers = kAllLanes;  // A vote on each bit, since __match_any_sync takes a turn for each distinct value.
#pragma unroll
  for (int bit = 0; bit < kDigitBits; ++bit) keep_those_that_agree(peers, digit & 1U << bit);
  const unsigned place = next[digit] + __popc(peers & ((1U << lane()) - 1));
  __syncwarp();
  if (peers >> lane() == 1) next[digit] = place + 1;
  __syncwarp();
  return place;
}

/// What the tiles of a pass tell each other. For each digit a tile says first how many it has, and then where they end.
struct Board {
  static constexpr unsigned kIsCount = 1U << 30;
  static constexpr unsigned kIsEnd = 1U << 31;

  const unsigned* starts;
  unsigned* next_tile;  ///< Tiles are handed out in order, so none waits for one that has not started.
  volatile PerDigit* said;

  /// Where the tile's keys of the thread's digit start in the output.
  [[nodiscard]] __device__ unsigned look_back(int tile) const {
    constexpr int kInFlight = 4;
    const Deadline deadline;
    for (unsigned sum = 0;; deadline.check()) {
      unsigned words[kInFlight];
#pragma unroll
      for (int n = 0; n < kInFlight; ++n)
        words[n] = n < tile ? said[tile - 1 - n][threadIdx.x] : kIsEnd + starts[threadIdx.x];
#pragma unroll
      for (const unsigned word : words) {
        if (word >= kIsEnd) return sum + word - kIsEnd;
        if (word < kIsCount) break;
        sum += word - kIsCount;
        --tile;
      }
    }
  }
};

// The tile is sorted by the digit in shared memory first, so that neighbouring lanes write neighbouring words.
template <int Pass>
__global__ void __launch_bounds__(kBlockThreads, 3)
    move_keys(DeviceSpan<const unsigned> in, Board board, unsigned* out) {
  __shared__ PerDigit of_warp[kWarps];  // First how many it has of each digit, and then where the next one goes.
  __shared__ PerDigit offset;           // From a key's place in the sorted tile to its place in `out`.
  __shared__ unsigned sorted[kTileKeys];
  __shared__ unsigned tile;
  PerDigit& own = of_warp[threadIdx.x / kWarpSize];
  if (threadIdx.x == 0) tile = atomicAdd(board.next_tile, 1);
  for (PerDigit& counts : of_warp) counts[threadIdx.x] = 0;
  __syncthreads();
  unsigned keys[kKeys];
  const int own_left = load_keys(keys, in, tile);
  // The digit, spelled otherwise than below. Or the compiler would keep all of them in registers, and spill.
#pragma unroll
  for (const unsigned key : keys) atomicAdd(&own[__byte_perm(key, 0, 0x4440 + Pass)], 1);
  __syncthreads();

  unsigned count = 0;
  for (const PerDigit& counts : of_warp) count += counts[threadIdx.x];
  board.said[tile][threadIdx.x] = Board::kIsCount + count;
  const unsigned start_in_tile = of_smaller_digits(count);
  unsigned start = start_in_tile;
  for (PerDigit& counts : of_warp) {
    const unsigned of_this_warp = counts[threadIdx.x];
    counts[threadIdx.x] = start;
    start += of_this_warp;
  }
  __syncthreads();

#pragma unroll
  for (int n = 0; n < kKeys; ++n) {
    const unsigned digit = digit_of(keys[n], Pass);
    if (Pass > 0) sorted[take_place_in_order(own, digit)] = keys[n];
    if (Pass == 0 && n * kWarpSize < own_left) sorted[atomicAdd(&own[digit], 1)] = keys[n];  // There is no order yet.
  }
  const unsigned start_in_out = board.look_back(tile);
  board.said[tile][threadIdx.x] = Board::kIsEnd + start_in_out + count;
  offset[threadIdx.x] = start_in_out - start_in_tile;
  __syncthreads();

  const unsigned left = in.size - tile * kTileKeys;
#pragma unroll
  for (int n = 0; n < kKeys; ++n) {
    const unsigned i = n * kBlockThreads + threadIdx.x;
    if (i < left) out[offset[digit_of(sorted[i], Pass)] + i] = sorted[i];
  }
}

}  // namespace

void radix_sort(DeviceSpan<const unsigned> in, unsigned* out, Workspaces& workspaces, cudaStream_t stream) {
  const unsigned tiles = ceil_div<std::size_t>(in.size, kTileKeys);
  const DeviceSpan<unsigned> counts = workspaces.counts.room_for<unsigned>(kDigits * (kPasses * (1 + tiles) + 1));
  auto* const starts = reinterpret_cast<PerDigit*>(counts.data);
  unsigned* const next_tiles = starts[kPasses];
  PerDigit* const said = starts + kPasses + 1;
  unsigned* const spare = workspaces.keys.room_for<unsigned>(in.size).data;

  cuda_check(cudaMemsetAsync(counts.data, 0, counts.size_bytes(), stream));
  launch(count_digits, {min(tiles, one_wave(count_digits).grid.x), kBlockThreads}, stream, in, starts);
  int pass = 0;
  for (const auto kernel : {move_keys<0>, move_keys<1>, move_keys<2>, move_keys<3>}) {
    unsigned* const to = pass % 2 == 0 ? spare : out;
    launch(kernel, {tiles, kBlockThreads}, stream, in, Board{starts[pass], next_tiles + pass, said + pass * tiles}, to);
    in = {to, in.size};
    ++pass;
  }
}

}  // namespace warpmark::sort
