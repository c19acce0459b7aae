// A job's reference, worked out once for all of its variants.
#pragma once

#include <algorithm>
#include <any>
#include <list>
#include <memory>
#include <tuple>
#include <type_traits>

namespace warpmark {
namespace detail {

struct CachedReference {
  std::any call;  ///< The function and its arguments.
  std::shared_ptr<const void> result;
};

/// The harness empties it between rows: when another family starts, or when memory runs short.
std::list<CachedReference>& cached_references();

}  // namespace detail

/// `compute(arguments…)`, unless an earlier row has already asked for just that. It lives until the row ends.
/// `compute` is a plain function, so that its result depends on nothing but its arguments, such as a size and a seed.
template <typename Result, typename... Parameters, typename... Arguments>
const Result& cached_reference(Result (*compute)(Parameters...), Arguments... arguments) {
  static_assert(!(std::is_pointer_v<std::decay_t<Parameters>> || ...),
                "the next row may have other data at that address");
  using Call = std::tuple<decltype(compute), std::decay_t<Parameters>...>;
  const Call call{compute, arguments...};
  std::list<detail::CachedReference>& cache = detail::cached_references();
  auto found = std::find_if(cache.begin(), cache.end(), [&](const detail::CachedReference& entry) {
    const Call* const earlier = std::any_cast<Call>(&entry.call);
    return earlier != nullptr && *earlier == call;
  });
  if (found == cache.end()) found = cache.insert(found, {call, std::make_shared<const Result>(compute(arguments...))});
  return *static_cast<const Result*>(found->result.get());
}

}  // namespace warpmark
