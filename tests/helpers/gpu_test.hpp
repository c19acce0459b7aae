#pragma once

#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

#include "kernels/support/device_code.hpp"

namespace warpmark::test {

inline bool has_gpu() { return device_code_status() == cudaSuccess; }

/// A test that needs a GPU, and is reported as skipped without one.
class GpuTest : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_gpu()) GTEST_SKIP() << "no usable GPU";
  }
};

}  // namespace warpmark::test
