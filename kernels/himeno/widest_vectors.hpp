// Compiles a piece of host code for several generations of x86, and runs the newest that the CPU has.
#pragma once

namespace warpmark {

#ifdef __x86_64__

// `flatten` inlines what `code` calls, and so has it compiled for the target. With Clang that goes only one level
// deep, so loops further down must be in functions that are always inlined.
template <typename Code>
__attribute__((flatten, target("avx512f,avx512vl,avx512dq,fma"))) auto with_avx512(const Code& code) {
  return code();
}

template <typename Code>
__attribute__((flatten, target("avx2,fma"))) auto with_avx2(const Code& code) {
  return code();
}

template <typename Code>
auto with_widest_vectors(const Code& code) {
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq")) return with_avx512(code);
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return with_avx2(code);
  return code();
}

#else

template <typename Code>
auto with_widest_vectors(const Code& code) {
  return code();
}

#endif

}  // namespace warpmark
