#include "bench/harness/check/job_memory.hpp"

#include <algorithm>

#include <warpmark/allocation.hpp>

namespace warpmark {
namespace {

std::optional<Contents> contents_of(const Region& region, const Fingerprint& print, Watch& watch) {
  if (print.is_uniform()) return Contents{.byte = static_cast<unsigned char>(print.first_byte)};
  const auto copy = watch.copy_of(region);
  return copy ? std::optional(Contents{copy}) : std::nullopt;
}

}  // namespace

JobMemory::JobMemory(Watch& watch, bool keeps_start) : watch_(watch) {
  for (Region& region : watch.regions()) all_.push_back({std::move(region)});
  std::ranges::stable_sort(all_, {}, [](const Watched& each) { return each.region.bytes.size; });  // Room may run out.
  look(true);
  for (Watched& each : all_) {
    each.first = each.accepted = each.now;
    each.is_changed = false;
    if (keeps_start && !each.region.is_drawn) each.start = contents_of(each.region, each.first, watch);
  }
}

JobMemory::~JobMemory() {
  std::erase_if(all_, [](const Watched& each) { return !each.is_changed || !each.start; });
  if (all_.empty()) return;
  watch_.after_row([&watch = watch_, changed = std::move(all_)] {
    for (const Watched& each : changed) {
      if (!each.region.owner.expired()) watch.put_back(each.region, *each.start);
    }
  });
}

void JobMemory::forget_freed() {
  std::erase_if(all_, [](const Watched& each) { return each.region.owner.expired(); });
}

void JobMemory::look(bool everywhere) {
  forget_freed();
  std::vector<Watched*> wanted;
  std::vector<DeviceSpan<unsigned char>> pieces;
  for (Watched& each : all_) {
    if (!everywhere && !each.is_changed) continue;
    wanted.push_back(&each);
    pieces.push_back(each.region.bytes);
  }
  if (pieces.empty()) return;
  const std::vector<Fingerprint> prints = watch_.fingerprints(pieces);
  for (std::size_t n = 0; n < wanted.size(); ++n) {
    wanted[n]->now = prints[n];
    wanted[n]->is_changed = wanted[n]->is_changed || wanted[n]->is_new();
  }
}

void JobMemory::accept(bool is_first) {
  for (Watched& each : all_) {
    each.varies = each.varies || (!is_first && each.is_new());
    each.accepted = each.now;
  }
}

void JobMemory::note_result(const void* address, std::size_t bytes) {
  constexpr std::size_t kMostPieces = 16;  // Each costs a kernel before every sample.
  const auto found = std::ranges::find_if(all_, [&](const Watched& each) { return each.region.holds(address); });
  if (found == all_.end()) return;
  auto& pieces = found->results;
  const std::size_t first = static_cast<const unsigned char*>(address) - found->region.bytes.data;
  const std::size_t end = std::min(first + bytes, found->region.bytes.size);
  const auto touches = [&](const auto& piece) { return piece.first <= first && first <= piece.second; };
  if (const auto piece = std::ranges::find_if(pieces, touches); piece != pieces.end()) {
    piece->second = std::max(piece->second, end);
  } else if (pieces.size() < kMostPieces && first % sizeof(unsigned) == 0) {
    pieces[first] = end;
  }
}

void JobMemory::settle_unchanged() {
  forget_freed();
  for (Watched& each : all_) {
    if (each.is_changed || each.region.is_drawn) continue;
    each.accepted = each.now = watch_.fingerprints({each.region.bytes})[0];
    each.start.reset();
  }
}

bool JobMemory::is_restorable() const {
  return std::ranges::all_of(all_, [](const Watched& each) { return each.start || each.region.is_drawn; });
}

void JobMemory::put_back(bool zeroed) {
  forget_freed();
  for (Watched& each : all_) {
    if (!each.start) continue;
    const bool was_new = !each.start->copy && each.start->byte == detail::kPoison;
    if (each.is_changed || was_new) watch_.put_back(each.region, zeroed && was_new ? Contents() : *each.start);
    each.now = each.accepted = each.first;
    each.is_changed = false;
  }
}

void JobMemory::spoil(unsigned char byte) {
  forget_freed();
  for (const Watched& each : all_) {
    if (!each.is_changed || !each.start) continue;
    const decltype(each.results) whole{{0, each.region.bytes.size}};
    for (const auto& [first, end] : each.varies ? each.results : whole) {
      Contents start = *each.start;
      if (start.copy) start.copy = {start.copy, start.copy.get() + first};
      watch_.overwrite_changes({each.region.bytes.subspan(first, end - first), {}}, start, byte);
    }
  }
}

bool JobMemory::while_overwritten(unsigned char byte, const std::function<void()>& function) {
  look(false);
  std::vector<std::pair<const Watched*, Contents>> saved;
  for (const Watched& each : all_) {
    if (!each.is_changed) continue;
    const std::optional<Contents> contents = each.start ? contents_of(each.region, each.now, watch_) : std::nullopt;
    if (!contents) return false;
    saved.emplace_back(&each, *contents);
  }
  bool differs = false;
  for (const auto& [each, contents] : saved) {
    watch_.overwrite_changes(each->region, *each->start, byte);
    differs = differs || watch_.fingerprints({each->region.bytes})[0] != each->now;
  }
  if (differs) function();
  for (const auto& [each, contents] : saved) watch_.put_back(each->region, contents);
  return differs;
}

}  // namespace warpmark
