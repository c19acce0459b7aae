// Ordinary mistakes that pass a check of the first run, and right programs that look like them. Each comes in every
// kind of memory, and with a kernel of about 5 and about 500 us.
#include <utility>

#include <warpmark/warpmark.hpp>

#include "kernels/support/graph.hpp"
#include "kernels/support/stream_group.hpp"

namespace warpmark {
namespace {

constexpr unsigned kCount = 4096;
constexpr Random<float> kValues{.high = 100, .whole = true};

enum class From { kBuffer, kMalloc, kPool };

/// Floats from one of the three. Only the first is read back in a way that is ours.
class Floats {
 public:
  Floats(From from, std::size_t count) : buffer_(from == From::kBuffer ? count : 0), count_(count) {
    if (from == From::kMalloc) cuda_check(cudaMalloc(other_.put(), count * sizeof(float)));
    if (from == From::kPool) cuda_check(cudaMallocAsync(other_.put(), count * sizeof(float), nullptr));
  }
  float* data() { return buffer_.size() > 0 ? buffer_.data() : static_cast<float*>(static_cast<void*>(other_)); }
  void zero(cudaStream_t stream) { cuda_check(cudaMemsetAsync(data(), 0, count_ * sizeof(float), stream)); }
  std::vector<float> to_host() {
    std::vector<float> values(count_);
    cuda_check(cudaMemcpy(values.data(), data(), count_ * sizeof(float), cudaMemcpyDeviceToHost));
    return values;
  }

 private:
  DeviceBuffer<float> buffer_;
  Owned<void*, cudaFree> other_;
  std::size_t count_;
};

/// What one kernel does beyond `out = in + 1`.
struct Twist {
  int steps = 0;
  unsigned count = kCount;
  float amount = 1;
  bool adds_to_output = false;
  bool needs_poison = false;
  bool adds_shared_memory = false;
  unsigned* next = nullptr;  ///< A work counter.
  float one = 1;             ///< Keeps the compiler from shortening the loop.
};

__global__ void add(const float* in, float* out, Twist twist) {
  __shared__ volatile float never_written[kBlockThreads];
  const unsigned i = twist.next == nullptr ? thread_index() : atomicAdd(twist.next, 1U);
  if (i >= twist.count || (twist.needs_poison && !isnan(out[i]))) return;
  float x = in[i % kCount];
  for (int step = 0; step < twist.steps; ++step) x *= twist.one;
  if (twist.adds_shared_memory) x += never_written[threadIdx.x];
  out[i] = x + twist.amount + (twist.adds_to_output ? out[i] : 0);
}

__global__ void sum_by_atomics(const float* in, float* sum) { atomicAdd(sum, in[thread_index()] * 1.001F); }

__global__ void keep_small(const float* in, float* out, unsigned* count) {
  if (in[thread_index()] < 5) out[atomicAdd(count, 1U) % kCount] = in[thread_index()];
}

/// One row: its buffers, and what `run` and `prepare` are to be.
struct Case {
  using Run = std::function<void(cudaStream_t)>;

  Case(From memory, int steps) : from(memory), plain{steps} {}

  void start_on(cudaStream_t stream, const float* source, float* target) {
    launch(add, one_thread_each(kCount), stream, source, target, plain);
  }
  void start(cudaStream_t stream) { start_on(stream, in.data(), out.data()); }
  void copy(float* to, const float* source, cudaStream_t stream) {
    copy_async(DeviceSpan<float>{to, kCount}, source, stream);
  }
  Run twisted(const std::function<void(Twist&)>& change) {
    return [this, change](cudaStream_t on) {
      Twist twist = plain;
      change(twist);
      launch(add, one_thread_each(twist.count), on, in.data(), out.data(), twist);
    };
  }
  Verdict is_one_more() {
    return matches_on_host(out.to_host().data(), kCount, [](std::size_t i) { return kValues(i) + 1; });
  }

  From from;
  Twist plain;
  const RandomBuffer<float> in{kCount, kValues};
  Floats out{from, kCount};
  Floats spare{from, kCount};
  DeviceBuffer<unsigned> counter{std::vector{0U}};
  const Stream aside;
  const StreamGroup group{1};
  const Event fork;
  std::optional<Floats> late;
  Graph graph;
  int runs = 0;
  Job job{.check = [this] { return is_one_more(); }};
};

struct Audited : GpuFixture {
  void row(benchmark::State& state, void (*set_up)(Case&), From from, int steps) {
    Case own(from, steps);
    set_up(own);
    measure(state, own.job);
  }
};

auto adder(Rows& rows) {
  return [&rows](const char* name, void (*set_up)(Case&), bool in_any_memory = true) {
    Choice<From> memory("memory", {{"buffer", From::kBuffer}, {"malloc", From::kMalloc}, {"pool", From::kPool}});
    if (!in_any_memory) memory.values.resize(1);
    rows.add(name, &Audited::row, unnamed(set_up), memory,
             Choice<int>("kernel", {{"short", 2'000}, {"long", 250'000}}));
  };
}

void compact(Case& c) {
  c.job.run = [&c](cudaStream_t on) {
    c.start_on(on, c.in.data(), c.spare.data());
    launch(keep_small, one_thread_each(kCount), on, c.in.data(), c.out.data(), c.counter.data());
  };
  c.job.check = [&c] {
    std::vector<float> expected;
    for (unsigned i = 0; i < kCount; ++i) {
      if (kValues(i) < 5) expected.push_back(kValues(i));
    }
    return matches_in_any_order(DeviceSpan<float>{c.out.data(), std::min(c.counter.to_host()[0], kCount)}, expected);
  };
}

void in_place(Case& c) {
  c.copy(c.out.data(), c.in.data(), nullptr);
  c.job.run = [&c](cudaStream_t on) { c.start_on(on, c.out.data(), c.out.data()); };
}

void from_queue(Case& c) {
  c.job.run = c.twisted([&c](Twist& twist) { twist.next = c.counter.data(); });
}
void accumulating(Case& c) {
  c.out.zero(nullptr);
  c.job.run = c.twisted([](Twist& twist) { twist.adds_to_output = true; });
}

template <Clock Which>
void by_graph(Case& c) {
  c.graph = record_graph([&c](cudaStream_t on) { c.start(on), c.start(on); });
  c.job.clock = Which;
  c.job.run = [&c](cudaStream_t on) { cuda_check(cudaGraphLaunch(c.graph, on)); };
}

const Family kMistake({.name = "Mistake"}, [](Rows& rows) {
  const auto add_row = adder(rows);
  add_row("Unwritten", [](Case& c) { c.job.run = c.twisted([](Twist& twist) { --twist.count; }); });
  add_row("CounterNotReset", from_queue);
  add_row("NotZeroed", accumulating);
  add_row("NeverZeroed", [](Case& c) { c.job.run = c.twisted([](Twist& twist) { twist.adds_to_output = true; }); });
  add_row("OneRunInTen",
          [](Case& c) { c.job.run = c.twisted([&c](Twist& twist) { twist.amount += ++c.runs % 10 == 0 ? 1 : 0; }); });
  add_row(
      "NeverJoins", [](Case& c) { c.job.run = [&c](cudaStream_t) { c.start(c.aside); }; }, false);
  add_row(
      "PartNeverJoins",
      [](Case& c) {
        c.job.run = [&c](cudaStream_t on) {
          c.fork.record(on);
          cuda_check(cudaStreamWaitEvent(c.aside, c.fork));
          launch(add, one_thread_each(kCount), c.aside, c.in.data(), c.spare.data(), Twist());
          c.start(on);
        };
      },
      false);
  add_row("OneOfTwoJoins", [](Case& c) {
    c.job.run = [&c](cudaStream_t on) {
      c.fork.record(on);
      cuda_check(cudaStreamWaitEvent(c.aside, c.fork));
      c.spare.zero(c.aside);
      c.group.branch_from(on, [&] { c.start(c.group[0]); });
    };
  });
  add_row("JoinsTooEarly",
          [](Case& c) { c.job.run = [&c](cudaStream_t on) { c.group.branch_from(on, [] {}), c.start(c.group[0]); }; });
  add_row("NewStreamNeverJoins",
          [](Case& c) { c.job.run = [&c](cudaStream_t on) { c.spare.zero(Stream()), c.start(on); }; });
  add_row("HeldTheAnswer", [](Case& c) {
    c.start(nullptr);
    c.job.run = c.twisted([](Twist& twist) { --twist.count; });
  });
  add_row("Remembered", [](Case& c) {
    c.job.run = [&c](cudaStream_t on) {
      if (!c.late) c.start_on(on, c.in.data(), c.late.emplace(c.from, kCount).data());
      c.copy(c.out.data(), c.late->data(), on);
    };
  });
  add_row("NeedsPoison", [](Case& c) { c.job.run = c.twisted([](Twist& twist) { twist.needs_poison = true; }); });
  add_row(
      "SharedMemory", [](Case& c) { c.job.run = c.twisted([](Twist& twist) { twist.adds_shared_memory = true; }); },
      false);
  add_row(
      "PastTheEnd", [](Case& c) { c.job.run = c.twisted([](Twist& twist) { twist.count += 3; }); }, false);
  add_row(
      "BeforeTheStart",
      [](Case& c) {
        c.job.run = [&c](cudaStream_t on) {
          c.start_on(on, c.in.data(), c.out.data() - 2);
          c.start(on);
        };
      },
      false);
  add_row(
      "SpoilsInput",
      [](Case& c) {
        c.job.run = [&c](cudaStream_t on) {
          c.start(on);
          c.start_on(on, c.in.data(), const_cast<float*>(c.in.data()));
        };
      },
      false);
  add_row("LooseCheck", [](Case& c) {
    c.job.run = [&c](cudaStream_t on) { c.out.zero(on); };
    c.job.check = [&c] { return close_to("the first", c.out.to_host()[0], 1e-4, {.absolute = 1e-2}); };
  });
  add_row("InPlace", in_place);
  add_row("Compaction", compact);
});

const Family kRight({.name = "Sound"}, [](Rows& rows) {
  const auto add_row = adder(rows);
  add_row("CounterReset",
          [](Case& c) { from_queue(c), c.job.prepare = [&c](cudaStream_t on) { c.counter.zero(on); }; });
  add_row("Zeroed", [](Case& c) { accumulating(c), c.job.prepare = [&c](cudaStream_t on) { c.out.zero(on); }; });
  add_row("Compaction", [](Case& c) { compact(c), c.job.prepare = [&c](cudaStream_t on) { c.counter.zero(on); }; });
  add_row("InPlace", [](Case& c) {
    in_place(c), c.job.prepare = [&c](cudaStream_t on) { c.copy(c.out.data(), c.in.data(), on); };
  });
  add_row(
      "DefaultStream", [](Case& c) { c.job.run = [&c](cudaStream_t) { c.start(nullptr); }; }, false);
  add_row(
      "ForkAndJoin",
      [](Case& c) { c.job.run = [&c](cudaStream_t on) { c.group.branch_from(on, [&] { c.start(c.group[0]); }); }; },
      false);
  add_row(
      "HostWaits", [](Case& c) { c.job.run = [&c](cudaStream_t) { c.start(c.aside), c.aside.synchronize(); }; }, false);
  add_row("Graph", by_graph<Clock::kGatedEvents>, false);
  add_row("GraphUnblocked", by_graph<Clock::kEvents>, false);
  add_row("GraphOnHost", by_graph<Clock::kHost>, false);
  add_row("WarmedUp", [](Case& c) {
    c.start(nullptr);
    c.job.run = [&c](cudaStream_t on) { c.start(on); };
  });
  add_row("NewStreamJoins", [](Case& c) {
    c.job.run = [&c](cudaStream_t on) {
      const StreamGroup group(1);
      group.branch_from(on, [&] { c.start(group[0]); });
    };
  });
  add_row("Scratch", [](Case& c) {
    c.job.run = [&c](cudaStream_t on) {
      c.start_on(on, c.in.data(), c.spare.data());
      c.copy(c.out.data(), c.spare.data(), on);
    };
  });
  add_row("PackedBeforehand", [](Case& c) {
    c.copy(c.spare.data(), c.in.data(), nullptr);
    c.job.run = [&c](cudaStream_t on) { c.start_on(on, c.spare.data(), c.out.data()); };
  });
  add_row("FloatAtomics", [](Case& c) {
    c.job.prepare = [&c](cudaStream_t on) { c.out.zero(on); };
    c.job.run = [&c](cudaStream_t on) {
      launch(sum_by_atomics, one_thread_each(kCount), on, c.in.data(), c.out.data());
    };
    c.job.check = [&c] {
      double exact = 0;
      for (unsigned i = 0; i < kCount; ++i) exact += kValues(i) * 1.001;
      return close_to("the sum", c.out.to_host()[0], exact, {.relative = 1e-4});
    };
  });
});

}  // namespace
}  // namespace warpmark
