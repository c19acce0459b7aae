#pragma once

#include <benchmark/benchmark.h>

#include <memory>
#include <utility>
#include <vector>

#include "bench/harness/measure/session.hpp"
#include "bench/harness/report/results.hpp"

namespace warpmark {

/// Takes Google Benchmark's reports, adds what the session knows about each row, and passes them to a writer.
class Reporter final : public benchmark::BenchmarkReporter {
 public:
  Reporter(const Session& session, std::unique_ptr<Writer> writer) : session_(session), writer_(std::move(writer)) {}

  bool ReportContext(const Context& context) override;
  void ReportRuns(const std::vector<Run>& runs) override;
  void Finalize() override;

 private:
  const Session& session_;
  std::unique_ptr<Writer> writer_;
  RunContext context_;
  std::vector<ResultRow> rows_;
};

}  // namespace warpmark
