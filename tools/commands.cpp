#include "tools/commands.hpp"

#include <future>

#include "tools/print/comparison_output.hpp"
#include "tools/print/ranking_output.hpp"
#include "tools/read/run_reader.hpp"
#include "tools/read/text_file.hpp"

namespace warpmark::tools {

Outcome run_compare(const CompareArguments& arguments) {
  if (arguments.base == "-" && arguments.now == "-") throw InputError("only one side can come from standard input");
  CompareOptions options{
      arguments.metric, {parse_threshold(arguments.threshold)}, Pattern(arguments.filter), arguments.allow_missing};
  if (!arguments.thresholds_file.empty()) {
    options.thresholds.rules = parse_threshold_rules(read_text(arguments.thresholds_file), arguments.thresholds_file);
  }
  auto base = std::async(std::launch::async, read_runs, arguments.base);
  const std::vector<Run> now = read_runs(arguments.now);
  const Comparison comparison = compare(base.get(), now, options);
  return {to_document(comparison, arguments.all), comparison.fails()};
}

Outcome run_rank(const RankArguments& arguments) {
  const Pattern filter(arguments.filter);
  return {to_document(rank(read_run(arguments.run), filter, arguments.baseline))};
}

}  // namespace warpmark::tools
