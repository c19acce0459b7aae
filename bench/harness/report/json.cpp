#include "bench/harness/measure/ceilings.hpp"
#include "bench/harness/report/family_fields.hpp"
#include "bench/harness/report/writers.hpp"

namespace warpmark {
namespace {

class JsonWriter final : public Writer {
 public:
  explicit JsonWriter(std::ostream& out) : out_(out) {}

  void row(const ResultRow& row) override {
    Json& json = rows_.emplace_back(library_fields(row.run));
    if (row.status == Status::kFailed) json.update({{"error_occurred", true}, {"error_message", row.message}});
    if (row.status == Status::kSkipped) json.update({{"skipped", true}, {"skip_message", row.message}});
    if (!row.clock.empty()) json.update({{"clock", row.clock}, {"depends_on", row.depends_on}});
    if (!row.bound.empty()) json["bound"] = row.bound;
    if (const auto& found = row.limiter)
      json.update({{"limiter", found->name}, {"busiest_unit", found->busiest_unit}, {"main_stall", found->main_stall}});
    if (!row.warning.empty()) json["warning"] = row.warning;
  }

  void finish(const RunContext& run) override {
    Json context = run.fields;
    context.update({{"ceilings", Json::object()}, {"families", Json::array()}});
    for (const auto& [bound, rate] : run.ceilings) context["ceilings"][name_of(bound).key] = rate;
    for (const About& family : run.families) context["families"].push_back(family_json(family));
    const Json document{{"context", context}, {"benchmarks", rows_}};
    out_ << document.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
  }

 private:
  std::ostream& out_;
  Json rows_ = Json::array();
};

}  // namespace

std::unique_ptr<Writer> json_writer(std::ostream& out) { return std::make_unique<JsonWriter>(out); }

}  // namespace warpmark
