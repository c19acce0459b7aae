#include <warpmark/buffer.hpp>
#include <warpmark/device.hpp>

#include "kernels/support/host_array.hpp"
#include "kernels/support/stream_group.hpp"
#include "tests/helpers/mechanism_test.hpp"

namespace warpmark::test {
namespace {

using TransferOnGpu = MechanismTest;
using testing::HasSubstr;

TEST_F(TransferOnGpu, EachKindOfHostMemoryIsWhatItsNameSays) {
  const auto type_of = [](HostKind kind) {
    const HostArray<float> array(kind, 1000);
    cudaPointerAttributes attributes{};
    cuda_check(cudaPointerGetAttributes(&attributes, array.data()));
    return attributes.type;
  };
  EXPECT_EQ(type_of(HostKind::kPageable), cudaMemoryTypeUnregistered);
  EXPECT_EQ(type_of(HostKind::kRegistered), cudaMemoryTypeHost);
  EXPECT_EQ(type_of(HostKind::kPinned), cudaMemoryTypeHost);
  const HostArray<float> combined(HostKind::kWriteCombined, 1000);
  unsigned flags = 0;
  cuda_check(cudaHostGetFlags(&flags, combined.data()));
  EXPECT_NE(flags & cudaHostAllocWriteCombined, 0);
}

TEST_F(TransferOnGpu, TheTrunkEnclosesEveryBranch) {
  const Stream trunk;
  const StreamGroup group(3);
  DeviceBuffer<char> bytes(3 * kMiB);
  const PinnedBuffer<char> seen(bytes.size());
  const auto queue = [&] {
    for (int n = 0; n < 3; ++n) cuda_check(cudaMemsetAsync(bytes.data() + n * kMiB, n + 1, kMiB, group[n]));
  };
  bytes.zero(trunk);
  group.branch_from(trunk, queue);
  copy_async(seen.view(), bytes.data(), trunk);
  trunk.synchronize();
  EXPECT_EQ(matches_on_host(seen.data(), seen.size(), [](std::size_t i) { return i / kMiB + 1; }).problem(), "");
}

TEST_F(TransferOnGpu, MappedReadsDoNotComeFromDram) {
  if (!count("ZeroCopy<float>", ".*/reads:8/stride:1")) return;
  // Both write their output eight times. Only the copy is also read from DRAM.
  EXPECT_GT(of("CopyThenRun/reads:8/stride:1", "dram_bytes"), 1.7 * of("Mapped/reads:8/stride:1", "dram_bytes"));
}

TEST_F(TransferOnGpu, EveryFamilyDeliversItsDataAndNamesItsClock) {
  const BenchRun run = run_bench("bench", {"--profile",
                                           "--benchmark_filter=^(HostCopy.*4KiB|HostMemory.*read|CopyBatching|"
                                           "Bidirectional|AsyncStreams.*:8|Concurrent|Launch|Residency|ModuleLoad)"});
  EXPECT_EQ(run.exit_code, 0) << run.out;
  EXPECT_EQ(run.json.at("context").at("families").size(), 9);
  for (const auto& row : run.rows()) {
    EXPECT_EQ(row.at("clock") == "host", occurrences(row.value("label", ""), "host clock") == 1) << row.at("name");
  }
}

TEST_F(TransferOnGpu, PeerCopySkipsWithItsReasonOnOneGpu) {
  const char* const visible = std::getenv("CUDA_VISIBLE_DEVICES");
  const std::string list = visible == nullptr ? "0" : visible;
  const BenchRun run =
      run_bench("bench", {"--benchmark_filter=PeerCopy"}, {"CUDA_VISIBLE_DEVICES=" + list.substr(0, list.find(','))});
  EXPECT_THAT(run.row("PeerCopy/MemcpyPeer/size:256MiB").value("skip_message", ""), HasSubstr("needs two GPUs"));
}

TEST_F(TransferOnGpu, ACardWith4GbSkipsWhatDoesNotFit) {
  constexpr std::size_t kLeft = 4'000'000'000;
  const DeviceBuffer<char> held(free_device_bytes() > kLeft ? free_device_bytes() - kLeft : 0);
  const BenchRun run = run_bench("bench", {"--benchmark_filter=Himeno<float>/Fused/size:(M|XL)"});
  EXPECT_EQ(run.exit_code, 0);
  EXPECT_GT(run.value("Himeno<float>/Fused/size:M", "real_time"), 0);
  EXPECT_THAT(run.row("Himeno<float>/Fused/size:XL").value("skip_message", ""),
              HasSubstr("needs 14.0 GiB of device memory"));
}

TEST_F(TransferOnGpu, RowsThatCrossTheLinkSaySo) {
  const BenchRun run = run_bench("bench", {"--benchmark_filter=Pinned/op:to_host/size:4KiB|MappedHost|InTurn"});
  EXPECT_EQ(run.rows().size(), 3);
  for (const auto& row : run.rows()) EXPECT_EQ(row.at("depends_on"), "link") << row.at("name");
}

TEST_F(TransferOnGpu, ASynchronizeBlocksTheHostAndALaunchDoesNot) {
  const BenchRun run = run_bench("bench", {"--benchmark_filter=^HostOverlap"});
  EXPECT_EQ(run.exit_code, 0) << run.out;
  // The kernel that it waits for has a million dependent steps, so this holds at any clock and under any load.
  EXPECT_GT(run.value("HostOverlap/Synchronize", "blocked_us"), 10 * run.value("HostOverlap/Launch", "blocked_us"));
}

TEST_F(TransferOnGpu, RegisteredMemoryIsReadWhereItLies) {
  if (!count("ZeroCopy<float>", "(Mapped|Registered)/reads:1/stride:1")) return;
  EXPECT_NEAR(of("Registered/reads:1/stride:1", "dram_bytes") / of("Mapped/reads:1/stride:1", "dram_bytes"), 1, 0.2);
}

}  // namespace
}  // namespace warpmark::test
