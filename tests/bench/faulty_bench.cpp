// A suite of rows that misbehave, for the harness's tests.
#include <csignal>
#include <stdexcept>
#include <thread>

#include <warpmark/warpmark.hpp>

#include "tests/bench/faulty_kernel.hpp"

namespace warpmark {
namespace {

using test::Fault;

void on_gpu(Row& row, Fault fault) {
  const RandomBuffer<float> in(fault == Fault::kTooLarge ? std::size_t{1} << 50U : 4096, {});
  DeviceBuffer<float> out(in.size());
  float* const target = fault == Fault::kBadAddress ? nullptr : out.data();
  row.measure({.work = Work::moving(fault == Fault::kClaimsTooMuch ? 1024 * kGiB : 2 * in.size_bytes()),
               .bound = Bound::kDramCopy,
               .run =
                   [&](cudaStream_t stream) {
                     test::double_each(in.view(), target, fault, stream);
                     if (fault == Fault::kWaits) cuda_check(cudaStreamSynchronize(stream));
                   },
               .check = [&] { return matches(out, [&](std::size_t i) { return 2 * in[i]; }); }});
}

Job napping(double answer = 42) {
  return {.work = {.bytes = 1000, .flops = 10},
          .run = [](cudaStream_t) { std::this_thread::sleep_for(std::chrono::milliseconds(5)); },
          .check = [answer] { return close_to("the answer", answer, 42); }};
}

void counts_its_checks(Row& row) {
  static int checks = 0;
  Job job = napping();
  job.note = "=1+1, \"quoted\"\n\xff";
  job.check = [] { return close_to("the number of checks", ++checks, 1); };
  row.measure(job);
  row.counter("always_zero", 0);
}

/// Throws when it is entered for the `Entry`th time.
template <int Entry>
void fails_once(Row& row) {
  static int entries = 0;
  if (++entries == Entry) throw std::runtime_error("a passing fault");
  row.measure(napping());
}

void add_cpu_rows(Rows& rows) {
  rows.add_cpu("Right", [](Row& row) { row.measure(napping()); });
  rows.add_cpu("Wrong", [](Row& row) { row.measure(napping(41)); });
  rows.add_cpu("NotFinite", [](Row& row) { row.measure(napping(std::nan(""))); });
  rows.add_cpu("Unchecked", [](Row& row) { row.measure({.run = napping().run}); });
  rows.add_cpu("Idle", [](Row&) {});
  rows.add_cpu("Skips", [](Row&) { throw CannotRun("needs two moons"); });
  rows.add_cpu("Odd", counts_its_checks);
  rows.add_cpu("FailsFirst", fails_once<1>);
  rows.add_cpu("FailsThird", fails_once<3>);
  rows.add_cpu("Interrupted", [](Row& row) {
    std::raise(SIGINT);
    std::raise(SIGINT);  // As `timeout` sends it.
    row.measure(napping());
  });
  rows.add_cpu("Last", [](Row& row) { row.measure(napping()); });
}

const Family kCpu({.name = "Cpu", .claims = {{.taught = "Naps <take> time.", .row = "Cpu/Right", .low = 1}}},
                  add_cpu_rows);

void in_batches(Row& row, int batch, bool prepares) {
  Job job = napping();
  job.batch = batch;
  if (prepares) job.prepare = [](cudaStream_t) {};
  row.measure(job);
}

const Family kBatch({.name = "Batch"}, [](Rows& rows) {
  rows.add_cpu("Plain", in_batches, Axis("of", {0, 1, 3}), unnamed(false));
  rows.add_cpu("Prepared", in_batches, Axis("of", {1, 3}), unnamed(true));
});

void under_own_ceiling(Row& row, Work ceiling, Bound bound) {
  Job job = napping();
  job.ceiling = ceiling;
  job.bound = bound;
  row.measure(job);
}

const Family kCeiling({.name = "Ceiling"}, [](Rows& rows) {
  rows.add_cpu("Own", under_own_ceiling, unnamed(Work::of(1e6, 1e6)), unnamed(Bound::kNone));
  rows.add_cpu("Both", under_own_ceiling, unnamed(Work::moving(1e6)), unnamed(Bound::kHostRead));
  rows.add_cpu("Negative", under_own_ceiling, unnamed(Work::moving(-1)), unnamed(Bound::kNone));
});

void napping_for(Row& row, int milliseconds, int /*size*/) {
  Job job = napping();
  job.run = [=](cudaStream_t) { std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds)); };
  job.note = "a note that is far too long to stand on the line of its row, even on a wide screen \033[2J";
  row.measure(job);
  row.counter("active_lanes", milliseconds);
  row.counter("l2_hit_pct", 50);
}

const Family kLadder(
    {.name = "Ladder",
     .explanation = "Naps for less and less. That is all.",
     .claims = {{.taught = "A long nap is long.",
                 .row = "Ladder/Long/size:1",
                 .over = "Ladder/Short/size:1",
                 .metric = "active_lanes",
                 .low = 4,
                 .era = "Spain",
                 .range_is_taught = true},
                {.taught = "A nap is short.", .row = "Ladder/Long/size:2", .metric = "active_lanes", .high = 3}},
     .order = 1,
     .counter = "active_lanes",
     .code = {"naps.cu", {{"Slow", "void slow() {\n  nap();\n}\n"}, {"Fast", "void fast() {}\n"}}}},
    [](Rows& rows) {
      for (const int size : {1, 2}) {
        for (const auto& [variant, milliseconds] : {std::pair{"Long", 20}, {"Medium", 5}, {"Short", 1}})
          rows.add_cpu(variant, napping_for, unnamed(milliseconds), Axis("size", {size}));
      }
    });

int references_computed = 0;

std::vector<int> reference_of_size(std::size_t size) {
  std::vector<int> reference(size, ++references_computed);
  return reference;
}

void with_reference(Row& row, int size) {
  row.counter("computed_as", cached_reference(reference_of_size, size).at(size - 1));
  row.measure(napping());
}

void add_reference_rows(Rows& rows) {
  for (const char* variant : {"Slow", "Fast"}) rows.add_cpu(variant, with_reference, Axis("size", {1, 2}));
}

const Family kReferenceA({.name = "ReferenceA"}, add_reference_rows);
const Family kReferenceB({.name = "ReferenceB"}, add_reference_rows);

const Family kGpu({.name = "Gpu"}, [](Rows& rows) {
  rows.add<float>("Double", on_gpu,
                  Choice<Fault>("fault", {{"none", Fault::kNone},
                                          {"off_by_one", Fault::kOffByOne},
                                          {"skips_last", Fault::kSkipsLast},
                                          {"waits", Fault::kWaits},
                                          {"claims_too_much", Fault::kClaimsTooMuch},
                                          {"too_large", Fault::kTooLarge},
                                          {"bad_address", Fault::kBadAddress},
                                          {"none_again", Fault::kNone}}));
});

}  // namespace
}  // namespace warpmark
