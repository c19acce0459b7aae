// Built in place of nccl.cpp where there is no NCCL.
#include "kernels/himeno/distributed/halo_exchange.hpp"

namespace warpmark::himeno {

std::string why_no_nccl() { return "built without libnccl-dev"; }

std::unique_ptr<HaloExchange> nccl_exchange(Team& /*team*/, const Ports& /*ports*/, int /*count*/) {
  throw CannotRun(why_no_nccl());
}

}  // namespace warpmark::himeno
