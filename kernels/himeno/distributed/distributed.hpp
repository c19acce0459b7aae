// Himeno in slabs. After each pass, a slab sends its outermost planes to its neighbours: as many as the pass made
// sweeps. With overlap it sweeps those planes first, and they travel while it sweeps the rest:
//
//   without:   [ all planes            ][ halos ]
//   with:      [ edges ][ inner planes ]
//                       [ halos ]
#pragma once

#include <functional>

#include "kernels/himeno/distributed/ranks.hpp"
#include "kernels/himeno/distributed/slabs.hpp"
#include "kernels/himeno/solver.hpp"

namespace warpmark::himeno {

template <typename T>
struct Scheme {
  /// The variant that sweeps each slab.
  std::function<PassSolverPtr<T>(const Problem&)> make;
  /// Its sweeps a pass, and so the depth of the halos.
  int depth = 1;
  bool overlap = true;
};

template <typename T>
Scheme<T> tiled_scheme(TiledKernel kernel) {
  return {[kernel](const Problem& problem) { return time_tiled_by<T>(kernel, problem); }, depth_of<T>(kernel)};
}

/// The whole team must make it and advance it. A rank has one slab, but a single rank has two, or it would have
/// nothing to exchange.
template <typename T>
class Distributed final : public Solver<T> {
 public:
  Distributed(const Problem& problem, Scheme<T> scheme, Ranks& ranks);

  /// Ignores the stream, and returns when the sweeps are done and every rank has their gosa.
  void advance(int sweeps, cudaStream_t stream) override;
  /// The same work with no halo sent. It shows what they cost, and leaves a wrong field.
  void advance_without_halos(int sweeps) { run(sweeps, false); }

  [[nodiscard]] std::vector<double> gosa() const override { return gosa_; }
  /// Of `own_planes()` only.
  [[nodiscard]] std::vector<T> pressure() const override;
  [[nodiscard]] int sweeps_per_pass() const override { return scheme_.depth; }
  [[nodiscard]] std::string kernel() const override { return parts_.front().solver->kernel(); }

  /// The planes of this process's slabs.
  [[nodiscard]] Planes own_planes() const { return {parts_.front().slab.own.first, parts_.back().slab.own.end}; }

  struct OwnSlab {
    int rank;
    Planes own;
  };
  [[nodiscard]] std::vector<OwnSlab> own_slabs() const;

 private:
  /// A slab of this process.
  struct Part {
    int rank;
    Slab slab;
    PassSolverPtr<T> solver;
  };

  void run(int sweeps, bool with_halos);
  void pass(int done, int sweeps, const std::vector<Message>& messages);
  [[nodiscard]] std::vector<Message> messages() const;
  [[nodiscard]] int rank_of(int slab) const { return slab % ranks_.count(); }
  void for_each_part(const std::function<void(const Part&, cudaStream_t)>& work) const;

  Grid grid_;
  Scheme<T> scheme_;
  Ranks& ranks_;
  std::vector<Part> parts_;
  int first_slab_ = 0;       // The number of `parts_[0]` among all slabs.
  std::vector<Halo> halos_;  // Those from or to this process.
  std::vector<double> gosa_;
};

}  // namespace warpmark::himeno
