// Small result files, written for the tests, and running `warpmark` on them.
#pragma once

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <filesystem>
#include <string>
#include <vector>

#include "tests/helpers/process.hpp"
#include "tools/read/run_reader.hpp"

namespace warpmark::tools {

/// One repetition, in nanoseconds unless `more` says otherwise.
inline nlohmann::json row(const std::string& name, double time, const nlohmann::json& more = nlohmann::json::object()) {
  nlohmann::json fields{{"name", name},      {"run_name", name}, {"run_type", "iteration"}, {"iterations", 100},
                        {"real_time", time}, {"cpu_time", time}, {"time_unit", "ns"}};
  fields.update(more);
  return fields;
}

using Rows = std::vector<nlohmann::json>;

/// Five repetitions of each row, with a spread of 0.2% around its time.
inline Rows repeated(const Rows& rows) {
  Rows all;
  for (const nlohmann::json& each : rows) {
    for (const double factor : {1.0, 0.998, 1.002, 0.999, 1.001}) {
      all.push_back(each);
      all.back()["real_time"] = each.at("real_time").get<double>() * factor;
    }
  }
  return all;
}

inline std::string run_text(const Rows& rows, const nlohmann::json& context = nlohmann::json::object()) {
  return nlohmann::ordered_json{{"context", context}, {"benchmarks", nlohmann::json(rows)}}.dump(2) + "\n";
}

/// Makes a script executable, and returns its path.
inline std::string executable(std::string path) {
  std::filesystem::permissions(path, std::filesystem::perms::owner_all);
  return path;
}

inline test::Finished warpmark(test::Words arguments, const std::string& input = "") {
  arguments.insert(arguments.begin(), test::program("warpmark"));
  return test::run_program(arguments, {}, input);
}

/// One field of each item of a list in the JSON output, with a space after each.
inline std::string column(const test::Finished& run, const char* field, const char* list = "rows") {
  std::string values;
  const auto output = nlohmann::json::parse(run.out);
  for (const auto& each : output.at(list)) {
    values += (each.at(field).is_string() ? each.at(field).get<std::string>() : each.at(field).dump()) + " ";
  }
  return values;
}

}  // namespace warpmark::tools
