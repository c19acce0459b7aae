#include <warpmark/device.hpp>
#include <warpmark/text.hpp>

#include "tests/helpers/mechanism_test.hpp"

namespace warpmark::test {
namespace {

using ExecutionOnGpu = MechanismTest;

TEST_F(ExecutionOnGpu, VectorAddByOneThreadUsesOneLane) {
  if (!count("VectorAdd<float>", "(OneThread|FullGrid)/size:256KiB")) return;
  EXPECT_LE(of("OneThread/size:256KiB", "active_lanes"), 1.01);
  EXPECT_GT(of("FullGrid/size:256KiB", "active_lanes"), 31);
}

TEST_F(ExecutionOnGpu, BlockSizeLeavesLanesIdleAndShapeSplitsSectors) {
  if (!count("BlockSize<float>", "Threads/op:compute/block:(33|64)|Shape/op:copy/block:(4x8x8|32x8x1)")) return;
  EXPECT_NEAR(of("Threads/op:compute/block:33", "active_lanes"), 16.5, 0.1);
  EXPECT_NEAR(of("Threads/op:compute/block:64", "active_lanes"), 32, 0.1);
  EXPECT_NEAR(of("Shape/op:copy/block:4x8x8", "sectors_per_request"), 8, 0.01);
  EXPECT_NEAR(of("Shape/op:copy/block:32x8x1", "sectors_per_request"), 4, 0.01);
}

TEST_F(ExecutionOnGpu, OccupancyIsReallyThrottled) {
  if (!count("Occupancy<float>", ".*/ilp:4")) return;
  const double full = of("Unlimited/op:fma/ilp:4", "occupancy_pct");
  const double one_block = of("SharedLimited/op:fma/blocks:1/ilp:4", "occupancy_pct");
  EXPECT_LE(one_block, full / 8);
  EXPECT_NEAR(of("SharedLimited/op:fma/blocks:1/ilp:4", "achieved_occupancy_pct"), one_block, 0.5);
  EXPECT_EQ(of("SharedLimited/op:fma/blocks:4/ilp:4", "occupancy_pct"), 4 * one_block);
  EXPECT_EQ(of("RegisterLimited/op:fma/ilp:4", "occupancy_pct"), 2 * one_block);
  EXPECT_EQ(of("RegisterLimited/op:fma/ilp:4", "stack_bytes"), 0);
}

TEST_F(ExecutionOnGpu, DivergenceSwitchesLanesOff) {
  if (!count("Divergence<float>", ".*paths:32|ByLane/arms:short/paths:2")) return;
  EXPECT_LT(of("ByLane/paths:32", "active_lanes"), 3);
  EXPECT_GT(of("ByWarp/paths:32", "active_lanes"), 30);
  EXPECT_GT(of("Table/paths:32", "active_lanes"), 30);
  EXPECT_GT(of("ByLane/arms:short/paths:2", "active_lanes"), 30);
}

TEST_F(ExecutionOnGpu, BarrierIsOneMoreInstructionInEachRound) {
  if (!count("Barrier<float>", ".*/block:128/resident:1")) return;
  // Each warp's round has 16 multiply-adds, and up to 4 instructions of loop.
  const double ratio =
      of("With/block:128/resident:1", "instructions") / of("Without/block:128/resident:1", "instructions");
  EXPECT_GT(ratio, 1.045);
  EXPECT_LT(ratio, 1.2);
}

TEST_F(ExecutionOnGpu, ArithmeticRunsAnInstructionForEveryStep) {
  for (const std::string type : {"float", "double", "int"}) {
    const std::string ops = type == "int" ? "add|multiply|fma|mul24|divide" : "add|multiply|fma|minimum|divide";
    if (!count("Arithmetic<" + type + ">", "Throughput/op:(" + ops + ")")) return;
    const auto per_step = [&](const std::string& op) {
      const std::string row = "Throughput/op:" + op;
      return 32 * of(row, "instructions") / (of(row, "steps_per_second") * of(row, "real_time") * 1e-6);
    };
    for (const char* op : {"add", "multiply", "fma"}) EXPECT_NEAR(per_step(op), 1, 0.05) << type << " " << op;
    EXPECT_GT(per_step(type == "int" ? "mul24" : "minimum"), 0.99) << type;
    EXPECT_GT(per_step("divide"), 5) << type;
  }
}

TEST_F(ExecutionOnGpu, FastMathIntrinsicsAreFewerInstructions) {
  if (!count("FastMath<float>", ".*")) return;
  for (const std::string op : {"sin", "exp", "log", "pow", "divide"}) {
    EXPECT_GT(of("Accurate/op:" + op, "instructions"), 1.2 * of("Intrinsic/op:" + op, "instructions")) << op;
    EXPECT_LE(of("UseFastMath/op:" + op, "instructions"), of("Intrinsic/op:" + op, "instructions")) << op;
  }
}

TEST_F(ExecutionOnGpu, ReductionByShufflesNeedsLessSharedMemory) {
  if (!count("Reduction<float>", "(SharedTree|WarpShuffle)/size:1GiB/packs:1")) return;
  EXPECT_GT(of("SharedTree/size:1GiB/packs:1", "shared_requests"),
            3 * of("WarpShuffle/size:1GiB/packs:1", "shared_requests"));
  EXPECT_EQ(of("WarpShuffle/size:1GiB/packs:1", "atomic_requests"), 0);
}

TEST_F(ExecutionOnGpu, ReductionInOneLaunchTakesTwoAtomicsABlock) {
  if (!count("Reduction<float>", "OneLaunch/size:1GiB/packs:16")) return;
  EXPECT_EQ(of("OneLaunch/size:1GiB/packs:16", "atomic_requests"), 2 * 16384);
}

TEST_F(ExecutionOnGpu, AtomicsAreNotMergedByTheCompiler) {
  if (!count("Atomics<int>", ".*/op:add/addresses:(1|256)")) return;
  for (const std::string space : {"Global", "Shared"}) {
    const std::string row = space + "/op:add/addresses:1";
    const double atomics = of(row, "atomics_per_second") * of(row, "real_time") * 1e-6;
    EXPECT_NEAR(of(row, "atomic_requests") * 32 / atomics, 1, 0.01);
    EXPECT_GT(of(row, "active_lanes"), 31);
    EXPECT_EQ(of(row, "instructions"), of(space + "/op:add/addresses:256", "instructions"));
  }
}

TEST_F(ExecutionOnGpu, MatMulTilesSaveLoads) {
  if (!count("MatMul<float>", "(Naive|.*Tiles)/size:512")) return;
  EXPECT_NEAR(of("Naive/size:512", "load_requests") / of("SharedTiles/size:512", "load_requests"), 32, 0.1);
  EXPECT_GT(of("SharedTiles/size:512", "shared_requests"), 8 * of("RegisterTiles/size:512", "shared_requests"));
}

TEST_F(ExecutionOnGpu, DynamicParallelismChildrenDoTheWork) {
  if (!count("DynamicParallelism<float>", "(From.*|Recursive)/segments:256")) return;
  // The parent is one block, so loads in these numbers can come only from kernels that it launched.
  EXPECT_GT(of("FromDevice/segments:256", "load_requests"), 0.9 * of("FromHost/segments:256", "load_requests"));
  EXPECT_GT(of("Recursive/segments:256", "load_requests"), 0.9 * of("FromHost/segments:256", "load_requests"));
  EXPECT_GT(of("FromHost/segments:256", "load_requests"), 50000);
}

TEST_F(ExecutionOnGpu, WarpsWaitAtABarrierOnlyForALateOne) {
  if (!count("Barrier<float>", ".*/arrival:uneven/resident:1")) return;
  EXPECT_EQ(field_of("With/arrival:uneven/resident:1", "main_stall"), "barrier");
  EXPECT_NE(field_of("Without/arrival:uneven/resident:1", "main_stall"), "barrier");
}

TEST_F(ExecutionOnGpu, BlockSumsAloneAreNotBoundByDram) {
  if (!count("Reduction<float>", ".*/op:block_sums")) return;
  for (const char* row : {"SharedTree/op:block_sums", "WarpShuffle/op:block_sums"})
    EXPECT_NE(field_of(row, "busiest_unit"), "DRAM");
  EXPECT_GT(of("SharedTree/op:block_sums", "shared_requests"), 3 * of("WarpShuffle/op:block_sums", "shared_requests"));
}

TEST_F(ExecutionOnGpu, ApproximationsRunOnTheSpecialFunctionUnit) {
  if (!count("Arithmetic<float>", "Throughput/op:(fast_log|fast_divide)")) return;
  for (const char* row : {"Throughput/op:fast_log", "Throughput/op:fast_divide"})
    EXPECT_EQ(field_of(row, "busiest_unit"), "the special-function unit");
}

TEST_F(ExecutionOnGpu, EveryKindOfAtomicReachesMemoryAsOftenAsAnAdd) {
  if (!count("Atomics<int>", ".*/op:(add|subtract|increment|and|or|xor)/addresses:256")) return;
  for (const std::string op : {"subtract", "increment", "and", "or", "xor"}) {
    for (const std::string space : {"Global/op:", "Shared/op:"})
      EXPECT_EQ(of(concat(space, op, "/addresses:256"), "atomic_requests"),
                of(space + "add/addresses:256", "atomic_requests"))
          << op;
  }
}

TEST_F(ExecutionOnGpu, AmdahlDoesTheSameWorkOnMoreProcessorsAndThenHitsL1) {
  if (!count("Amdahl<float>", "(Split/serial_pct:5|Cached/op:table)/processors:(1|4|16)")) return;
  EXPECT_NEAR(
      of("Split/serial_pct:5/processors:4", "instructions") / of("Split/serial_pct:5/processors:1", "instructions"), 1,
      0.01);
  EXPECT_LT(of("Cached/op:table/processors:1", "l1_hit_pct"), 50);
  if (multiprocessors() >= 16) {
    EXPECT_GT(of("Cached/op:table/processors:16", "l1_hit_pct"), 95);
  }
}

TEST_F(ExecutionOnGpu, IntensityMovesTheLimitFromDramToArithmetic) {
  if (!count("Intensity<float>", "Kernel/flops_per_byte:(1|256)")) return;
  EXPECT_EQ(limiter_of("Kernel/flops_per_byte:1"), "DRAM");
  EXPECT_EQ(limiter_of("Kernel/flops_per_byte:256"), "arithmetic");
  EXPECT_NEAR(of("Kernel/flops_per_byte:256", "dram_bytes") / of("Kernel/flops_per_byte:1", "dram_bytes"), 1, 0.1);
}

}  // namespace
}  // namespace warpmark::test
