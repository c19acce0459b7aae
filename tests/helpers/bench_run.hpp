#pragma once

#include <nlohmann/json.hpp>

#include <string>

#include "tests/helpers/process.hpp"

namespace warpmark::test {

inline const Words kNoGpu{"CUDA_VISIBLE_DEVICES="};

/// One run of a benchmark program, with its JSON file read by a strict parser.
struct BenchRun : Finished {
  nlohmann::json json;

  /// The first row of this name, given without `/manual_time`. Throws if there is none.
  [[nodiscard]] const nlohmann::json& row(const std::string& name) const;
  /// Throws if the row lacks the field.
  [[nodiscard]] double value(const std::string& name, const std::string& field) const { return row(name).at(field); }
  [[nodiscard]] const nlohmann::json& rows() const { return json.at("benchmarks"); }
};

/// `before` is what stands before the program: `NAME=value` settings, and then a launcher if there is one.
BenchRun run_bench(const std::string& name, const Words& flags, const Words& before = {});

}  // namespace warpmark::test
