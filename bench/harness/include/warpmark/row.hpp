// Rows as plain functions, for programs written against release 1.0. A `Row` stands for the `benchmark::State`.
#pragma once

#include <functional>
#include <string>

#include <warpmark/fixture.hpp>

namespace warpmark {

class Row {
 public:
  Row() = default;
  Row(const Row&) = delete;
  Row& operator=(const Row&) = delete;
  virtual ~Row() = default;

  /// As those of `GpuFixture`.
  virtual double measure(const Job& job) = 0;
  virtual double relative_time(const Job& job, const std::function<void(cudaStream_t)>& other) = 0;

  /// As `state.counters[name] = value`.
  virtual void counter(const std::string& name, double value) = 0;
};

namespace detail {

class StateRow final : public Row {
 public:
  explicit StateRow(benchmark::State& state) : state_(state) {}

  double measure(const Job& job) override;
  double relative_time(const Job& job, const std::function<void(cudaStream_t)>& other) override;
  void counter(const std::string& name, double value) override { state_.counters[name] = value; }

 private:
  benchmark::State& state_;
};

}  // namespace detail
}  // namespace warpmark
