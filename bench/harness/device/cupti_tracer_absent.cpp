// Takes the place of cupti_tracer.cpp where the toolkit has no CUPTI.
#include "bench/harness/device/tracer.hpp"

namespace warpmark {

Tracer::Tracer() { attach(); }
void Tracer::Unsubscribe::operator()(void* /*subscriber*/) const {}
void Tracer::detach() { subscriber_.reset(); }

// NOLINTNEXTLINE(readability-convert-member-functions-to-static)
void Tracer::attach() { throw TracingUnavailable("this build has no CUPTI: install cuda-cupti-dev, and build again"); }

// NOLINTNEXTLINE(readability-convert-member-functions-to-static)
std::optional<std::uint32_t> Tracer::id_of(CUstream /*stream*/) const { return std::nullopt; }

std::vector<Activity> Tracer::trace(const std::function<void()>& /*work*/) {
  attach();
  return {};
}

}  // namespace warpmark
