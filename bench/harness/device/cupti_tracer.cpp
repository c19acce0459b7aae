#include <cupti.h>

#include <array>
#include <bit>
#include <cstdlib>
#include <utility>

#include <warpmark/detail/cuda_tool.hpp>
#include <warpmark/detail/read_log.hpp>
#include <warpmark/error.hpp>
#include <warpmark/units.hpp>

#include "bench/harness/device/cupti_library.hpp"
#include "bench/harness/device/tracer.hpp"

// Names a CUPTI function once, for its type and for dlsym.
#define WARPMARK_TRACING(function) (Call<decltype(function)>{#function})

namespace warpmark {
namespace {

template <typename Function>
struct Call;

template <typename... Parameters>
struct Call<CUptiResult(Parameters...)> {
  const char* name;

  [[nodiscard]] CUptiResult result_of(Parameters... arguments) const {
    auto* const function = cupti().find<CUptiResult(Parameters...)>(name);
    return function == nullptr ? CUPTI_ERROR_API_NOT_IMPLEMENTED : function(arguments...);
  }

  void attempt(Parameters... arguments) const { static_cast<void>(result_of(arguments...)); }

  void operator()(Parameters... arguments) const {
    const CUptiResult result = result_of(arguments...);
    if (result == CUPTI_ERROR_API_NOT_IMPLEMENTED)
      throw TracingUnavailable("CUPTI was not found: install cuda-cupti, or put it on LD_LIBRARY_PATH");
    if (result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED)
      throw TracingUnavailable("another profiler is attached: run without it");
    if (result != CUPTI_SUCCESS) throw TracingUnavailable(concat(name, " gave ", text_of(result)));
  }
};

template <typename Parameters>
const Parameters& as(const CUpti_CallbackData& call) {
  return *static_cast<const Parameters*>(call.functionParams);
}

/// In the calls that end in `_ptsz`, no stream means the thread's own.
template <typename Parameters, bool PerThread>
void on_async_allocation(Ledger& ledger, const CUpti_CallbackData& call) {
  const auto& given = as<Parameters>(call);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver's own constant.
  ledger.allocated_on(PerThread && given.hStream == nullptr ? CU_STREAM_PER_THREAD : given.hStream, *given.dptr,
                      given.bytesize);
}

template <typename Parameters>
void on_free(Ledger& ledger, const CUpti_CallbackData& call) {
  ledger.freed(as<Parameters>(call).dptr);
}

template <typename Parameters>
void on_new_stream(Ledger& ledger, const CUpti_CallbackData& call) {
  ledger.created(*as<Parameters>(call).phStream);
}

template <typename Parameters>
void on_event(Ledger& ledger, const CUpti_CallbackData& call) {
  ledger.delay().recorded_on(as<Parameters>(call).hStream);
}

template <typename Parameters, auto Source>
void on_copy(Ledger& /*ledger*/, const CUpti_CallbackData& call) {
  const auto& copy = as<Parameters>(call);
  detail::ReadLog::note(std::bit_cast<const void*>(copy.*Source), copy.ByteCount, false);
}

template <typename Parameters>
void on_graph_launch(Ledger& ledger, const CUpti_CallbackData& call) {
  ledger.launched(as<Parameters>(call).hGraph);
}

struct Hook {
  CUpti_CallbackId call;
  void (*after)(Ledger&, const CUpti_CallbackData&);
  bool ends_something = false;  ///< That counts whichever context is current.
};

// The runtime and every library come down to these calls of the driver.
constexpr std::array kHooks{
    Hook{CUPTI_DRIVER_TRACE_CBID_cuMemAlloc_v2,
         [](Ledger& ledger, const CUpti_CallbackData& call) {
           const auto& given = as<cuMemAlloc_v2_params>(call);
           ledger.allocated(*given.dptr, given.bytesize);
         }},
    Hook{CUPTI_DRIVER_TRACE_CBID_cuMemAllocPitch_v2,
         [](Ledger& ledger, const CUpti_CallbackData& call) {
           const auto& given = as<cuMemAllocPitch_v2_params>(call);
           ledger.allocated(*given.dptr, *given.pPitch * given.Height);
         }},
    Hook{CUPTI_DRIVER_TRACE_CBID_cuMemAllocAsync, on_async_allocation<cuMemAllocAsync_params, false>},
    Hook{CUPTI_DRIVER_TRACE_CBID_cuMemAllocAsync_ptsz, on_async_allocation<cuMemAllocAsync_ptsz_params, true>},
    Hook{CUPTI_DRIVER_TRACE_CBID_cuMemAllocFromPoolAsync, on_async_allocation<cuMemAllocFromPoolAsync_params, false>},
    Hook{CUPTI_DRIVER_TRACE_CBID_cuMemAllocFromPoolAsync_ptsz,
         on_async_allocation<cuMemAllocFromPoolAsync_ptsz_params, true>},
    Hook{CUPTI_DRIVER_TRACE_CBID_cuMemFree_v2, on_free<cuMemFree_v2_params>, true},
    Hook{CUPTI_DRIVER_TRACE_CBID_cuMemFreeAsync, on_free<cuMemFreeAsync_params>, true},
    Hook{CUPTI_DRIVER_TRACE_CBID_cuMemFreeAsync_ptsz, on_free<cuMemFreeAsync_ptsz_params>, true},
    Hook{CUPTI_DRIVER_TRACE_CBID_cuStreamCreate, on_new_stream<cuStreamCreate_params>},
    Hook{CUPTI_DRIVER_TRACE_CBID_cuStreamCreateWithPriority, on_new_stream<cuStreamCreateWithPriority_params>},
    Hook{CUPTI_DRIVER_TRACE_CBID_cuStreamDestroy_v2,
         [](Ledger& ledger, const CUpti_CallbackData& call) {
           ledger.destroyed(as<cuStreamDestroy_v2_params>(call).hStream);
         },
         true},
    Hook{CUPTI_DRIVER_TRACE_CBID_cuEventRecord, on_event<cuEventRecord_params>},
    Hook{CUPTI_DRIVER_TRACE_CBID_cuEventRecordWithFlags, on_event<cuEventRecordWithFlags_params>},
    Hook{CUPTI_DRIVER_TRACE_CBID_cuGraphLaunch, on_graph_launch<cuGraphLaunch_params>},
    Hook{CUPTI_DRIVER_TRACE_CBID_cuGraphLaunch_ptsz,
         [](Ledger& ledger, const CUpti_CallbackData& call) {
           ledger.launched(as<cuGraphLaunch_ptsz_params>(call).hGraphExec);
         }},
    Hook{CUPTI_DRIVER_TRACE_CBID_cuGraphExecDestroy,
         [](Ledger& ledger, const CUpti_CallbackData& call) {
           ledger.destroyed(as<cuGraphExecDestroy_params>(call).hGraphExec);
         },
         true},
    Hook{CUPTI_DRIVER_TRACE_CBID_cuMemcpy, on_copy<cuMemcpy_params, &cuMemcpy_params::src>},
    Hook{CUPTI_DRIVER_TRACE_CBID_cuMemcpyAsync, on_copy<cuMemcpyAsync_params, &cuMemcpyAsync_params::src>},
    Hook{CUPTI_DRIVER_TRACE_CBID_cuMemcpyDtoH_v2, on_copy<cuMemcpyDtoH_v2_params, &cuMemcpyDtoH_v2_params::srcDevice>},
    Hook{CUPTI_DRIVER_TRACE_CBID_cuMemcpyDtoHAsync_v2,
         on_copy<cuMemcpyDtoHAsync_v2_params, &cuMemcpyDtoHAsync_v2_params::srcDevice>}};

void on_driver_call(void* user, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) {
  if (domain != CUPTI_CB_DOMAIN_DRIVER_API) return;
  const auto& call = *static_cast<const CUpti_CallbackData*>(data);
  if (call.callbackSite != CUPTI_API_EXIT || *static_cast<const CUresult*>(call.functionReturnValue) != CUDA_SUCCESS)
    return;
  Ledger& ledger = *static_cast<Ledger*>(user);
  for (const Hook& hook : kHooks) {
    if (hook.call == id && (call.context == ledger.context() || hook.ends_something)) hook.after(ledger, call);
  }
}

/// CUPTI hands full buffers to a plain function, perhaps on a thread of its own.
struct Inbox {
  std::mutex mutex;
  std::vector<Activity> activities;
};

Inbox& inbox() {
  static Inbox only;
  return only;
}

// Each later version of a record only adds to the end of the one before.
template <typename Record>
Activity activity_of(const CUpti_Activity* record, const char* name) {
  const auto& fields = *reinterpret_cast<const Record*>(record);
  return {name == nullptr ? "" : name, fields.correlationId, fields.streamId, static_cast<std::int64_t>(fields.start),
          static_cast<std::int64_t>(fields.end)};
}

void lend_buffer(std::uint8_t** buffer, std::size_t* size, std::size_t* most_records) {
  *size = kMiB;
  *buffer = static_cast<std::uint8_t*>(std::calloc(*size, 1));
  *most_records = 0;
}

void take_buffer(CUcontext /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer, std::size_t /*size*/,
                 std::size_t filled) {
  auto* const next = cupti().find<decltype(cuptiActivityGetNextRecord)>("cuptiActivityGetNextRecord");
  const std::lock_guard lock(inbox().mutex);
  std::vector<Activity>& all = inbox().activities;
  for (CUpti_Activity* record = nullptr; next(buffer, filled, &record) == CUPTI_SUCCESS;) {
    if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL)
      all.push_back(activity_of<CUpti_ActivityKernel9>(record, reinterpret_cast<CUpti_ActivityKernel9*>(record)->name));
    if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY) all.push_back(activity_of<CUpti_ActivityMemcpy5>(record, "a copy"));
    if (record->kind == CUPTI_ACTIVITY_KIND_MEMSET)
      all.push_back(activity_of<CUpti_ActivityMemset4>(record, "a memset"));
  }
  std::free(buffer);
}

// Nobody reads the records of the last two. But only a call that is traced numbers its work, and libraries launch
// through the driver. No timestamp callback is registered: doing that more than once spoils the first records.
constexpr std::array kKinds{CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
                            CUPTI_ACTIVITY_KIND_MEMSET, CUPTI_ACTIVITY_KIND_RUNTIME, CUPTI_ACTIVITY_KIND_DRIVER};

std::vector<Activity> stop_tracing(Ledger& ledger) {
  ledger.note_graphs(false);
  ledger.delay().stop();
  static_cast<void>(cudaDeviceSynchronize());
  for (const CUpti_ActivityKind kind : kKinds) WARPMARK_TRACING(cuptiActivityDisable).attempt(kind);
  WARPMARK_TRACING(cuptiActivityFlushAll).attempt(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  const std::lock_guard lock(inbox().mutex);
  return std::exchange(inbox().activities, {});
}

}  // namespace

Tracer::Tracer() {
  if (under_cuda_tool()) throw TracingUnavailable("another profiler or a sanitizer is attached");
  attach();
}

void Tracer::Unsubscribe::operator()(void* subscriber) const {
  WARPMARK_TRACING(cuptiUnsubscribe).attempt(static_cast<CUpti_SubscriberHandle>(subscriber));
}

void Tracer::attach() {
  if (is_attached()) return;
  ledger_.forget_what_may_be_gone();
  CUpti_SubscriberHandle subscriber = nullptr;
  WARPMARK_TRACING(cuptiSubscribe)(&subscriber, on_driver_call, &ledger_);
  subscriber_.reset(subscriber);
  for (const Hook& hook : kHooks)
    WARPMARK_TRACING(cuptiEnableCallback)(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, hook.call);
  WARPMARK_TRACING(cuptiActivityRegisterCallbacks)(lend_buffer, take_buffer);
}

void Tracer::detach() {
  if (!is_attached() || ledger_.has_traced_graphs()) return;
  static_cast<void>(cudaDeviceSynchronize());
  subscriber_.reset();
  WARPMARK_TRACING(cuptiFinalize).attempt();
}

std::optional<std::uint32_t> Tracer::id_of(CUstream stream) const {
  std::uint32_t id = 0;
  const CUptiResult result = WARPMARK_TRACING(cuptiGetStreamIdEx).result_of(ledger_.context(), stream, 0, &id);
  return result == CUPTI_SUCCESS ? std::optional(id) : std::nullopt;
}

std::vector<Activity> Tracer::trace(const std::function<void()>& work) {
  attach();
  cuda_check(cudaDeviceSynchronize());
  ledger_.note_graphs(true);
  ledger_.delay().start({}, nullptr, nullptr);
  try {
    for (const CUpti_ActivityKind kind : kKinds) WARPMARK_TRACING(cuptiActivityEnable)(kind);
    work();
  } catch (...) {
    stop_tracing(ledger_);
    throw;
  }
  return stop_tracing(ledger_);
}

}  // namespace warpmark
