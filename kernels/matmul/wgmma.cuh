// Hopper's tensor instruction, for a group of four warps: 64 × 256 sums grow by a bᵀ, where each row of a and b is 32
// bytes long. It reads b from shared memory, and runs while the warps go on. Each warp holds 16 rows of the sums, in 32
// pieces that are laid out as `mma`'s.
//
// A file that includes this must be built for sm_90a.
#pragma once

#include <cstdint>

#include <warpmark/detail/card_spec.hpp>
#include <warpmark/error.hpp>

#include "kernels/matmul/mma.cuh"
#include "kernels/support/hopper.cuh"

namespace warpmark::wgmma {

inline void require() {
  if (compute_capability() != 90) throw CannotRun("only compute capability 9.0 has wgmma");
}

inline constexpr int kRows = 64;
inline constexpr int kColumns = 256;

/// A thread's share.
template <typename T>
using Sums = TensorSum<T>[kColumns / 8][4];
/// The same of a product with half as many columns.
using NarrowSums = float[kColumns / 16][4];

/// Says where a matrix lies in shared memory: it starts at `first`, and each 8 rows lie `bytes_of_8_rows` after the
/// last. Swizzled, a row is 128 bytes as a bulk copy with that swizzle leaves it. Otherwise 8 rows are two blocks of
/// 8 × 16 bytes. Where a product reads longer rows, they go on `bytes_to_rest` later.
__device__ inline std::uint64_t describe(const void* first, unsigned bytes_of_8_rows, bool swizzled,
                                         unsigned bytes_to_rest = 128) {
  const auto field = [](std::uint64_t bytes) { return bytes / 16 % (1 << 14); };
  return field(hopper::shared_address(first)) | field(bytes_to_rest) << 16 | field(bytes_of_8_rows) << 32 |
         std::uint64_t{swizzled} << 62;
}

/// The same matrix from so many bytes on.
__device__ inline std::uint64_t advanced(std::uint64_t described, unsigned bytes) { return described + bytes / 16; }

// The instruction names each of its 128 registers.
// clang-format off
#define WARPMARK_64_NAMES \
  "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, %19, %20, %21, %22, %23, " \
  "%24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, " \
  "%46, %47, %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
#define WARPMARK_SUM_NAMES "{" WARPMARK_64_NAMES ", " \
  "%64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79, %80, %81, %82, %83, %84, %85, " \
  "%86, %87, %88, %89, %90, %91, %92, %93, %94, %95, %96, %97, %98, %99, %100, %101, %102, %103, %104, %105, " \
  "%106, %107, %108, %109, %110, %111, %112, %113, %114, %115, %116, %117, %118, %119, %120, %121, %122, %123, " \
  "%124, %125, %126, %127" "}, "
#define WARPMARK_4_SUMS(as, n) as(sums[n][0]), as(sums[n][1]), as(sums[n][2]), as(sums[n][3])
#define WARPMARK_32_SUMS(as, n)                                                                               \
  WARPMARK_4_SUMS(as, n), WARPMARK_4_SUMS(as, n + 1), WARPMARK_4_SUMS(as, n + 2), WARPMARK_4_SUMS(as, n + 3), \
  WARPMARK_4_SUMS(as, n + 4), WARPMARK_4_SUMS(as, n + 5), WARPMARK_4_SUMS(as, n + 6), WARPMARK_4_SUMS(as, n + 7)
#define WARPMARK_64_SUMS(as) WARPMARK_32_SUMS(as, 0), WARPMARK_32_SUMS(as, 8)
#define WARPMARK_SUMS(as) WARPMARK_64_SUMS(as), WARPMARK_32_SUMS(as, 16), WARPMARK_32_SUMS(as, 24)
#define WARPMARK_WGMMA(shape_and_types, options, as)                                                                 \
  asm volatile("wgmma.mma_async.sync.aligned." shape_and_types " " WARPMARK_SUM_NAMES "{%128, %129, %130, %131}, "   \
               "%132, 1" options ";" : WARPMARK_SUMS(as) : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b))
// clang-format on

/// In bf16, with a in shared memory too. Unless it is to `add`, it replaces the sums.
__device__ inline void multiply(Sums<float>& sums, std::uint64_t a, std::uint64_t b, bool add) {
  asm volatile(
      "{ .reg .pred add; setp.ne.u32 add, %130, 0; "
      "wgmma.mma_async.sync.aligned.m64n256k16.f32.bf16.bf16 " WARPMARK_SUM_NAMES "%128, %129, add, 1, 1, 0, 0; }"
      : WARPMARK_SUMS("+f")
      : "l"(a), "l"(b), "r"(unsigned{add}));
}

__device__ inline void multiply(NarrowSums& sums, std::uint64_t a, std::uint64_t b, bool add) {
  asm volatile(
      "{ .reg .pred add; setp.ne.u32 add, %66, 0; "
      "wgmma.mma_async.sync.aligned.m64n128k16.f32.bf16.bf16 {" WARPMARK_64_NAMES "}, %64, %65, add, 1, 1, 0, 0; }"
      : WARPMARK_64_SUMS("+f")
      : "l"(a), "l"(b), "r"(unsigned{add}));
}

/// With a warp's rows of a in registers, as for `mma`.
template <typename T>
__device__ void multiply_add(Sums<T>& sums, const unsigned (&a)[4], std::uint64_t b) {
  if constexpr (std::is_same_v<T, float>) WARPMARK_WGMMA("m64n256k8.f32.tf32.tf32", ", 1, 1", "+f");
  if constexpr (std::is_same_v<T, __half>) WARPMARK_WGMMA("m64n256k16.f32.f16.f16", ", 1, 1, 0", "+f");
  if constexpr (std::is_same_v<T, __nv_bfloat16>) WARPMARK_WGMMA("m64n256k16.f32.bf16.bf16", ", 1, 1, 0", "+f");
  if constexpr (std::is_same_v<T, __nv_fp8_e4m3>) WARPMARK_WGMMA("m64n256k32.f32.e4m3.e4m3", ", 1, 1", "+f");
  if constexpr (std::is_same_v<T, signed char>) WARPMARK_WGMMA("m64n256k32.s32.s8.s8", "", "+r");
}

/// In bf16, adds a b and not a bᵀ: b has 16 rows, which run along those of the sums.
__device__ inline void multiply_add_untransposed(NarrowSums& sums, const unsigned (&a)[4], std::uint64_t b) {
  asm volatile("wgmma.mma_async.sync.aligned.m64n128k16.f32.bf16.bf16 {" WARPMARK_64_NAMES
               "}, {%64, %65, %66, %67}, %68, 1, 1, 1, 1;"
               : WARPMARK_64_SUMS("+f")
               : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b));
}

/// These two enclose a batch of products.
__device__ inline void begin_batch() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }
__device__ inline void end_batch() { asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); }

__device__ inline void wait_for_all_but_one() { asm volatile("wgmma.wait_group.sync.aligned 1;" ::: "memory"); }

/// The sums are an operand so that the compiler does not read them any earlier.
__device__ inline void wait_for(Sums<float>& sums) {
  asm volatile("wgmma.wait_group.sync.aligned 0;" : WARPMARK_SUMS("+f")::"memory");
}
__device__ inline void wait_for(Sums<int>& sums) {
  asm volatile("wgmma.wait_group.sync.aligned 0;" : WARPMARK_SUMS("+r")::"memory");
}
/// So many `LaterBatches` may go on.
template <int LaterBatches = 0>
__device__ void wait_for(NarrowSums& sums) {
  asm volatile("wgmma.wait_group.sync.aligned %64;" : WARPMARK_64_SUMS("+f") : "n"(LaterBatches) : "memory");
}

}  // namespace warpmark::wgmma
