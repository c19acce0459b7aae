#pragma once

#include "tools/judge/occupancy.hpp"
#include "tools/judge/resources.hpp"
#include "tools/print/document.hpp"

namespace warpmark::tools {

/// Unless `all` is set, the table leaves out the kernels that are the same, and all that are new if every one is.
Document to_document(const std::vector<KernelChange>& changes, int threads, bool all);

Document occupancy_document(const Architecture& architecture, const Demand& demand);

}  // namespace warpmark::tools
