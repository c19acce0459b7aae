#include "kernels/himeno/distributed/distributed.hpp"

#include <algorithm>
#include <utility>

namespace warpmark::himeno {

template <typename T>
Distributed<T>::Distributed(const Problem& problem, Scheme<T> scheme, Ranks& ranks)
    : grid_(problem.grid), scheme_(std::move(scheme)), ranks_(ranks), first_slab_(ranks.team().rank()) {
  ranks_.team().together([&] {
    const std::vector<Slab> slabs = cut_into_slabs(grid_, std::max(ranks_.count(), 2), scheme_.depth);
    const auto is_here = [&](int slab) { return ranks_.is_here(rank_of(slab)); };
    for (int n = first_slab_; std::cmp_less(n, slabs.size()) && is_here(n); ++n) {
      ranks_.on(rank_of(n), [&](cudaStream_t) {
        parts_.push_back({rank_of(n), slabs[n], scheme_.make(problem.part(slabs[n].stored))});
      });
    }
    halos_ = halos_of(slabs);
    std::erase_if(halos_, [&](const Halo& halo) { return !is_here(halo.from_slab) && !is_here(halo.to_slab); });
  });
}

template <typename T>
void Distributed<T>::advance(int sweeps, cudaStream_t /*stream*/) {
  run(sweeps, true);
}

template <typename T>
void Distributed<T>::run(int sweeps, bool with_halos) {
  try {
    for_each_part([&](const Part& part, cudaStream_t stream) { part.solver->begin(sweeps, stream); });
    for (int done = 0; done < sweeps; done += scheme_.depth) {
      pass(done, std::min(scheme_.depth, sweeps - done), with_halos ? messages() : std::vector<Message>{});
    }
    ranks_.finish();
  } catch (const std::exception& error) {
    ranks_.team().abort_unless_known_to_all(error);  // NCCL can be aborted only by all of its ranks together.
    ranks_.cancel();
    throw;
  }
  gosa_.assign(sweeps, 0);
  for_each_part([&](const Part& part, cudaStream_t) {
    const std::vector<double> of_part = part.solver->gosa();
    std::transform(gosa_.begin(), gosa_.end(), of_part.begin(), gosa_.begin(), std::plus());
  });
  ranks_.team().sum(gosa_);
}

template <typename T>
void Distributed<T>::pass(int done, int sweeps, const std::vector<Message>& messages) {
  const auto sweep = [&](bool is_second) {
    for_each_part([&](const Part& part, cudaStream_t stream) {
      const Planes inner = scheme_.overlap ? part.slab.local(part.slab.inner(grid_, scheme_.depth)) : Planes{};
      part.solver->pass({part.slab.local(part.slab.own), inner, is_second}, done, sweeps, stream);
    });
  };
  sweep(false);
  ranks_.send(messages);
  sweep(true);
  ranks_.receive(messages);
  for (const Part& part : parts_) part.solver->swap_fields();
}

template <typename T>
std::vector<Message> Distributed<T>::messages() const {
  const auto address = [&](int slab, Planes planes) -> T* {
    if (!ranks_.is_here(rank_of(slab))) return nullptr;
    const Part& part = parts_[slab - first_slab_];
    const Fields<T> fields = part.solver->fields();
    return fields.out + fields.layout.at(part.slab.local(planes).first, 0, 0);
  };
  const std::size_t plane_bytes = Layout::of<T>(grid_).plane * sizeof(T);
  std::vector<Message> messages;
  for (const auto& [from, to, planes] : halos_) {
    messages.push_back(
        {rank_of(from), rank_of(to), address(from, planes), address(to, planes), planes.count() * plane_bytes});
  }
  return messages;
}

template <typename T>
std::vector<T> Distributed<T>::pressure() const {
  std::vector<T> own;
  own.reserve(own_planes().count() * grid_.plane_points());
  for_each_part([&](const Part& part, cudaStream_t) {
    const std::vector<T> stored = part.solver->pressure();
    const Planes planes = part.slab.local(part.slab.own);
    own.insert(own.end(), stored.begin() + planes.first * grid_.plane_points(),
               stored.begin() + planes.end * grid_.plane_points());
  });
  return own;
}

template <typename T>
auto Distributed<T>::own_slabs() const -> std::vector<OwnSlab> {
  std::vector<OwnSlab> slabs;
  slabs.reserve(parts_.size());
  for (const Part& part : parts_) slabs.push_back({part.rank, part.slab.own});
  return slabs;
}

template <typename T>
void Distributed<T>::for_each_part(const std::function<void(const Part&, cudaStream_t)>& work) const {
  for (const Part& part : parts_) ranks_.on(part.rank, [&](cudaStream_t stream) { work(part, stream); });
}

template class Distributed<float>;
template class Distributed<double>;

}  // namespace warpmark::himeno
