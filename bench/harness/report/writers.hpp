// The output formats. They replace Google Benchmark's own, whose JSON is not always JSON, whose CSV aborts when rows
// have different counters, and whose table is too wide to read with this many.
#pragma once

#include <memory>
#include <ostream>

#include "bench/harness/report/results.hpp"
#include "bench/harness/report/screen.hpp"

namespace warpmark {

/// Google Benchmark's fields, and ours beside them: see docs/results.md.
std::unique_ptr<Writer> json_writer(std::ostream& out);

/// Google Benchmark's columns, then one for each counter that any row has.
std::unique_ptr<Writer> csv_writer(std::ostream& out);

/// Tables for the rows that measured a job, with a lesson after each family's, and the library's own table for the
/// rest. `rows` are the families' rows that are to run, in order. Under `options.interleaved` nothing is printed until
/// the end.
std::unique_ptr<Writer> console_writer(std::ostream& out, ConsoleStyle style, const std::vector<const RowSpec*>& rows,
                                       const Options& options);

/// With as many decimals as `digits` significant ones need, and no exponent.
std::string rounded_text(double value, int digits);

/// As in `3172 GB/s`.
std::string ceiling_text(Bound bound, double per_second);

}  // namespace warpmark
