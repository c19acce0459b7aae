// Ordinary mistakes that pass a check of the first run, and right programs that look like them.
#include <utility>

#include <warpmark/warpmark.hpp>

#include "kernels/support/stream_group.hpp"

namespace warpmark {
namespace {

constexpr unsigned kCount = 4096;
constexpr Random<float> kValues{.high = 100, .whole = true};

/// out = in + amount, slowly: `one` keeps the compiler from shortening the loop.
__global__ void add(const float* in, float* out, unsigned count, float amount, float one) {
  if (thread_index() >= count) return;
  float x = in[thread_index() % kCount];
  for (int step = 0; step < 200'000; ++step) x *= one;  // 400 us at 2 GHz: well past where a warning becomes a failure.
  out[thread_index()] = x + amount;
}

__global__ void add_one_from_queue(const float* in, float* out, unsigned* next) {
  for (unsigned i = atomicAdd(next, 1U); i < kCount; i = atomicAdd(next, 1U)) out[i] = in[i] + 1;
}

__global__ void sum_by_atomics(const float* in, float* sum) { atomicAdd(sum, in[thread_index()]); }

void start(const float* in, float* out, cudaStream_t stream, float amount = 1, unsigned count = kCount) {
  launch(add, one_thread_each(count), stream, in, out, count, amount, 1.0F);
}

struct Audited : GpuFixture {
  using Run = std::function<void(cudaStream_t)>;
  const RandomBuffer<float> in{kCount, kValues};
  DeviceBuffer<float> out{kCount};
  DeviceBuffer<unsigned> counter{std::vector{0U}};
  int runs = 0;

  void adding_one(benchmark::State& state, const Run& run, const Run& prepare = {}) {
    const auto check = [&] { return matches(out, [](std::size_t i) { return kValues(i) + 1; }); };
    measure(state, {.prepare = prepare, .run = run, .check = check});
  }

  void own_stream(benchmark::State& state, bool waits) {
    const Stream own;
    adding_one(state, [&](cudaStream_t) {
      start(in.data(), out.data(), own);
      if (waits) own.synchronize();
    });
  }

  void queue(benchmark::State& state, bool resets) {
    adding_one(
        state,
        [&](cudaStream_t on) {
          launch(add_one_from_queue, {1, 64}, on, in.data(), out.data(), counter.data());
        },
        [&](cudaStream_t on) { resets ? counter.zero(on) : void(); });
  }

  void wrong_later(benchmark::State& state) {
    adding_one(state, [&](cudaStream_t on) { start(in.data(), out.data(), on, ++runs > 3 ? 2 : 1); });
  }

  void only_once(benchmark::State& state) {
    adding_one(state, [&](cudaStream_t on) { start(in.data(), out.data(), on, 1, ++runs == 1 ? kCount : 1); });
  }

  void overrun(benchmark::State& state) {
    adding_one(state, [&](cudaStream_t on) { start(in.data(), out.data(), on, 1, kCount + 3); });
  }

  void spoils_input(benchmark::State& state) {
    adding_one(state, [&](cudaStream_t on) {
      start(in.data(), out.data(), on);
      start(in.data(), const_cast<float*>(in.data()), on);
    });
  }

  void in_place(benchmark::State& state) {
    fill_random(out.view(), kValues);
    adding_one(state, [&](cudaStream_t on) { start(out.data(), out.data(), on); });
  }

  void time_steps(benchmark::State& state) {
    fill_random(out.view(), kValues);
    adding_one(state, [&](cudaStream_t on) { start(out.data(), out.data(), on, static_cast<float>(++runs)); });
  }

  void ping_pong(benchmark::State& state) {
    DeviceBuffer<float> other(in.size());
    fill_random(other.view(), kValues);
    std::pair buffers{other.data(), out.data()};
    adding_one(state, [&](cudaStream_t on) {
      start(buffers.first, buffers.second, on);
      std::swap(buffers.first, buffers.second);
    });
  }

  void default_stream(benchmark::State& state) {
    adding_one(state, [&](cudaStream_t) { start(in.data(), out.data(), nullptr); });
  }

  void fork_and_join(benchmark::State& state) {
    const StreamGroup group(1);
    adding_one(state, [&](cudaStream_t on) { group.branch_from(on, [&] { start(in.data(), out.data(), group[0]); }); });
  }

  void float_atomics(benchmark::State& state) {
    const RandomBuffer<float> terms(kCount, {});
    DeviceBuffer<float> sum(1);
    double exact = 0;
    for (unsigned i = 0; i < kCount; ++i) exact += terms[i];
    measure(
        state,
        {.prepare = [&](cudaStream_t on) { sum.zero(on); },
         .run = [&](cudaStream_t on) { launch(sum_by_atomics, one_thread_each(kCount), on, terms.data(), sum.data()); },
         .check = [&] { return close_to("the sum", sum.to_host()[0], exact, {.relative = 1e-4}); }});
  }
};

const Family kMistake({.name = "Mistake"}, [](Rows& rows) {
  rows.add("NeverJoins", &Audited::own_stream, unnamed(false));
  rows.add("HostWaits", &Audited::own_stream, unnamed(true));
  rows.add("CounterNotReset", &Audited::queue, unnamed(false));
  rows.add("WrongLater", &Audited::wrong_later);
  rows.add("OnlyOnce", &Audited::only_once);
  rows.add("Overrun", &Audited::overrun);
  rows.add("SpoilsInput", &Audited::spoils_input);
});

const Family kRight({.name = "Sound"}, [](Rows& rows) {
  rows.add("CounterReset", &Audited::queue, unnamed(true));
  rows.add("InPlace", &Audited::in_place);
  rows.add("PingPong", &Audited::ping_pong);
  rows.add("DefaultStream", &Audited::default_stream);
  rows.add("ForkAndJoin", &Audited::fork_and_join);
  rows.add("FloatAtomics", &Audited::float_atomics);
  rows.add("TimeSteps", &Audited::time_steps);
});

}  // namespace
}  // namespace warpmark
