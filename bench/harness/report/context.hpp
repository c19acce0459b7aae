#pragma once

#include <benchmark/benchmark.h>

#include "bench/harness/measure/session.hpp"
#include "bench/harness/report/results.hpp"

namespace warpmark {

/// The machine, the build and the time of this run.
RunContext describe_run(const benchmark::BenchmarkReporter::Context& library_context, const Session& session);

}  // namespace warpmark
