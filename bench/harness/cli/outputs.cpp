#include "bench/harness/cli/outputs.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "bench/harness/process/terminal.hpp"
#include "results/file.hpp"
#include "results/text.hpp"

namespace warpmark {
namespace {

void add_to_journal(const Json& entry) {
  warpmark::add_to_journal(entry.dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace

ConsoleStyle style_of_stdout(const LibraryFlags& flags) {
  constexpr std::size_t kNarrowest = 40;
  const char* const asked = std::getenv("COLUMNS");
  const auto columns = asked == nullptr ? terminal_columns(STDOUT_FILENO) : to_number<std::size_t>(asked);
  return {flags.color.value_or(stdout_wants_color()), flags.counters_tabular,
          std::clamp(columns.value_or(ConsoleStyle().width), kNarrowest, ConsoleStyle().width)};
}

Outputs::Outputs(const LibraryFlags& flags, Run plan, const Json& context, const std::vector<std::string>& journal)
    : flags_(flags),
      context_(journal.empty() ? context : Json::parse(journal[0])),
      plan_(std::move(plan)),
      screen_(out_, style_of_stdout(flags)) {
  take_context(context_, plan_);
  for (std::size_t place = 0; place < plan_.rows.size(); ++place) places_.emplace(plan_.rows[place].name, place);
  if (flags.display_format == Format::kConsole) console_.emplace(screen_, plan_, flags.repetitions > 1);
  for (std::size_t n = 1; n < journal.size(); ++n) take(Json::parse(journal[n]));
  out_.rdbuf(std::cout.rdbuf());
  if (!journal.empty()) return;
  add_to_journal(context_);
  if (console_) console_->start();
}

void Outputs::add(RowFields row, const Figures& ceilings) {
  for (std::vector<Json>* reports : {&row.shown, &row.saved}) {
    for (Json& fields : *reports) {
      const auto place = places_.find(fields.at("run_name"));
      if (place == places_.end() || plan_.rows[place->second].parts.family.empty()) continue;
      const Json more = json_of(plan_.rows[place->second].parts);
      for (const auto& [key, value] : more.items()) fields.emplace(key, Json(value));  // A counter of that name stays.
    }
  }
  const Json entry{{"shown", row.shown},
                   {"saved", row.saved},
                   {"remark", row.remark},
                   {"printed", row.printed},
                   {"ceilings", ceilings}};
  add_to_journal(entry);
  clear_progress();
  take(entry);
}

void Outputs::take(const Json& entry) {
  const auto message_of = [](const Json& of) { return report_of(of.at("saved")[0]).message; };
  const Json& fields = entry.at("saved")[0];
  ended_.insert(fields.at("run_name").get<std::string>());
  next_family_index_ = std::max(next_family_index_, fields.at("family_index").get<int>() + 1);
  if (nameless_ && message_of(*nameless_) == message_of(entry)) nameless_.reset();
  if (fields.at("run_name") == kUnknownRow) {
    nameless_ = entry;
  } else if (flags_.interleaved) {
    held_back_.emplace(place_of(fields), entry);
  } else {
    keep(entry);
  }
}

// By the plan, since the library numbers its families anew in each worker. A fitted curve follows its family.
Outputs::Place Outputs::place_of(const Json& fields) {
  const int family = fields.at("family_index");
  const auto planned = places_.find(fields.at("run_name"));
  if (planned == places_.end()) return {last_places_[family], family};
  last_places_[family] = std::max(last_places_[family], planned->second);
  return {planned->second, family};
}

void Outputs::keep(const Json& entry) {
  EndedRow row{{}, {}, entry.at("remark"), entry.at("printed")};
  for (const Json& fields : entry.at("shown")) row.shown.push_back(report_of(shown_.emplace_back(fields)));
  for (const Json& fields : entry.at("saved")) row.saved.push_back(report_of(saved_.emplace_back(fields)));
  for (const Json& kernel : entry.at("saved")[0].value("kernels", Json::array())) {
    row.kernels.push_back(fmt::format("{:>9} {:>5} x {}",
                                      time_text(kernel.at("time").get<double>() * seconds_in(row.saved[0].time_unit)),
                                      number_text(kernel.at("calls")), kernel.at("name").get<std::string>()));
  }
  ceilings_.merge(entry.at("ceilings").get<Figures>());
  families_.insert(row.saved[0].parts.family);
  if (console_) console_->add(row);
  rows_.push_back(std::move(row));
}

std::string Outputs::text_in(Format format, const std::vector<Json>& reports) const {
  if (format == Format::kCsv) return csv_file(reports);
  if (format == Format::kConsole) {
    std::ostringstream text;
    Screen screen(text, {false, flags_.counters_tabular});
    Console console(screen, plan_, flags_.repetitions > 1);
    console.start();
    for (const EndedRow& row : rows_) console.add(row);
    console.finish(ceilings_);
    return text.str();
  }
  Json context = context_;
  context.update({{"ceilings", ceilings_}, {"families", Json::array()}});
  if (stop_signal() != 0) context["interrupted"] = true;
  for (const StatedFamily& family : plan_.families) {
    if (families_.contains(family.name)) context["families"].push_back(json_of(family));
  }
  return json_file(context, reports);
}

void Outputs::finish() {
  for (const auto& [place, entry] : held_back_) keep(entry);
  if (nameless_) keep(*nameless_);
  if (console_) console_->finish(ceilings_);
  if (!console_) out_ << text_in(flags_.display_format, shown_);
  const bool printed = static_cast<bool>(out_.flush());
  const std::string results = flags_.out_path.empty() ? "" : text_in(flags_.out_format, saved_);
  try {
    if (!flags_.out_path.empty()) write_text(flags_.out_path, results);
  } catch (const InputError& error) {
    out_ << results << std::flush;
    throw UsageError(fmt::format("{}; the results were printed instead", error.what()));
  }
  if (!printed) throw UsageError("cannot write to standard output");
}

int Outputs::exit_code() const {
  const auto rows_that_are = [&](Status status) {
    return std::ranges::count_if(
        rows_, [&](const EndedRow& row) { return std::ranges::count(row.saved, status, &Report::status) > 0; });
  };
  if (stop_signal() != 0) say("interrupted; the rows so far are reported");
  if (const auto failed = rows_that_are(Status::kFailed); failed > 0) {
    say(fmt::format("{} {} failed", failed, failed == 1 ? "row" : "rows"));
    return kExitWrong;
  }
  if (stop_signal() != 0) return 128 + stop_signal();  // As a shell reports a process that the signal ended.
  if (rows_that_are(Status::kMeasured) > 0) return kExitRight;
  const std::string why = rows_.empty() ? "" : ". The first: " + rows_.front().saved.front().message;
  say("nothing was measured: every selected row was skipped" + why);
  return kExitUsage;
}

}  // namespace warpmark
