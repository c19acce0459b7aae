// Kernels that do nothing but multiply and add, for the ceilings of tensor cores and 16-bit floats. They are written as
// PTX at run time, since the best instruction depends on the card and a program need not have been built for it.
#pragma once

#include <optional>
#include <string>

#include <warpmark/job.hpp>

namespace warpmark {

struct PeakKernel {
  static constexpr const char* kName = "peak";
  static constexpr int kThreads = 256;

  std::string ptx;  ///< Its one argument is where it stores a word.
  double flops_per_block = 0;
  int blocks_per_multiprocessor = 8;  ///< Whole waves, and long enough that the launch does not count.
};

/// `capability` is as in 90 for 9.0. None if the card has no such unit, or its best instruction is not written here.
std::optional<PeakKernel> peak_kernel(Bound bound, int capability);

}  // namespace warpmark
