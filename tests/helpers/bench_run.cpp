#include "tests/helpers/bench_run.hpp"

#include <stdexcept>

namespace warpmark::test {

const nlohmann::json& BenchRun::row(const std::string& name) const {
  for (const nlohmann::json& each : rows()) {
    if (each.at("name") == name + "/manual_time") return each;
  }
  throw std::runtime_error("no row " + name + " in:\n" + out + err);
}

BenchRun run_bench(const std::string& name, const Words& flags, const Words& before) {
  const Scratch scratch;
  Words command{program(name), "--benchmark_out=" + scratch.path("run.json")};
  command.insert(command.end(), flags.begin(), flags.end());
  BenchRun run{run_program(command, before), {}};
  const std::string text = read_file(scratch.path("run.json"));
  if (!text.empty()) run.json = nlohmann::json::parse(text);
  return run;
}

}  // namespace warpmark::test
